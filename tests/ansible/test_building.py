"""`cargo ansible build` under the author's Cargo configuration, on a machine that lacks tools, and after a crash."""

import os
import platform
import shlex
import shutil

import pytest
from support import require, sh
from support.builds import debug_programs
from support.crate import BareCrate, Crate, contents

NEEDS_FLAG = '#[cfg(not(x))]\ncompile_error!("the flag is lost");\n'


@pytest.mark.parametrize(
    ("files", "env"),
    [
        ({".cargo/config.toml": '[build]\nrustflags = "--cfg x"'}, {}),
        ({".cargo/config": '[build]\nrustflags = ["--cfg", "x"]'}, {}),
        ({"../.cargo/config.toml": '\ufeff[build]\r\nrustflags = ["--cfg", "x"]\r\n'}, {}),
        ({".cargo/config.toml": '[build]\nrustflags = "--cfg y"\n[target."cfg(unix)"]\nrustflags = "--cfg x"'}, {}),
        ({}, {"CARGO_BUILD_RUSTFLAGS": "--cfg x"}),
        ({}, {"RUSTFLAGS": "--cfg x"}),
    ],
)
def test_the_authors_flags_join_ours(tmp_path, files, env):
    crate = BareCrate(tmp_path)
    crate.edit("src/main.rs", "fn main", f"{NEEDS_FLAG}fn main")
    for name, text in files.items():
        crate.write(name, text)
    assert "static, " in crate.tool("build", env=env).stderr.partition("Built")[2]


def test_the_authors_release_profile_wins(tmp_path):
    crate = BareCrate(tmp_path)

    def size():
        crate.tool("build")
        (executable,) = crate.output.glob("plugins/plugin_utils/*/bin/*")
        return executable.stat().st_size

    stripped = size()
    crate.write(".cargo/config", "[profile.release]\nstrip = false")
    assert size() > stripped * 1.2


def test_a_release_is_optimised_unless_the_author_says_otherwise(tmp_path):
    crate = BareCrate(tmp_path)
    crate.write("build.rs", 'fn main() { println!("cargo::warning=level {}", std::env::var("OPT_LEVEL").unwrap()) }')
    assert "level s" in sh(debug_programs() / "cargo-ansible", "build", cwd=crate.folder).stderr
    assert "level 0" in crate.tool("build").stderr


def test_a_foreign_default_target_is_not_run_here(tmp_path):
    crate = BareCrate(tmp_path)
    crate.write(".cargo/config.toml", '[build]\ntarget = "s390x-unknown-linux-gnu"')
    assert "the crate has no plugin `absent`" in crate.error("doc", "absent")
    assert "Wrote" in crate.tool("build").stderr


def test_a_debug_build_shows_its_progress_only_on_a_terminal(tmp_path):
    require("script")
    crate = BareCrate(tmp_path)
    doc = shlex.join([str(debug_programs() / "cargo-ansible"), "doc", "absent"])
    on_terminal = sh("script", "-qc", doc, "/dev/null", cwd=crate.folder, env={**os.environ, **crate.env})
    assert "Compiling" in on_terminal.stdout
    crate.edit("src/main.rs", "fn main", "\nfn main")
    assert "Compiling" not in crate.error("doc", "absent")


def test_a_dynamic_executable_is_rejected(tmp_path):
    crate = BareCrate(tmp_path)
    wrapper = crate.write("wrapper", '#!/usr/bin/env bash\nexec "${@/+crt-static/-crt-static}"\n')
    wrapper.chmod(0o755)
    target = f"{platform.machine()}-unknown-linux-gnu"
    assert "is not static" in crate.error("build", "--target", target, env={"RUSTC_WRAPPER": str(wrapper)})


def test_all_that_is_missing_is_said_before_compiling(tmp_path):
    require("apt-get")
    crate = Crate(tmp_path, "acme.lacking")
    crate.edit("Cargo.toml", '"command", "files"', '"http"')
    # A compiler that finds no libc.a answers with the bare name.
    for name, script in {"cc": "echo libc.a", "cargo-zigbuild": "exit 1"}.items():
        crate.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    triples = [f"{platform.machine()}-unknown-linux-gnu", "s390x-unknown-linux-gnu", "riscv64gc-unknown-linux-musl"]
    targets = [f"--target={triple}" for triple in triples]
    report = crate.error("build", *targets, env={"PATH": f"{crate.folder / 'bin'}:{os.environ['PATH']}"})
    assert [line.strip() for line in report.splitlines() if line.startswith("    ")] == [
        "rustup target add s390x-unknown-linux-gnu riscv64gc-unknown-linux-musl",
        "python3 -m pip install cargo-zigbuild",
        "sudo apt-get install libc6-dev",
        "sudo apt-get install gcc-s390x-linux-gnu",
    ]
    assert "the C code in ring" in report


@pytest.mark.parametrize("layout", ["collection", "playbook"])
def test_what_a_killed_build_left_is_swept_up(tmp_path, layout):
    require("strace")
    crate = BareCrate(tmp_path)
    out = crate.folder / "target/ansible"
    crate.tool("build", "--layout", layout)
    clean = {**contents(out), ".tmpMINE00": b"mine"}
    shutil.rmtree(out)
    crate.write("target/ansible/.tmpMINE00", "mine")

    # The first rename is the record's, and the third that of one of the generated files.
    kill = ["strace", "--output=/dev/null", "--inject=/^rename:signal=KILL:when=3"]
    tool = [debug_programs() / "cargo-ansible", "build", "--layout", layout]
    sh(*kill, *tool, cwd=crate.folder, env={**os.environ, **crate.env}, check=False)
    assert contents(out).keys() - clean.keys()

    crate.tool("build", "--layout", layout)
    assert contents(out) == clean


def test_a_debug_build_is_static_for_this_machine_and_has_no_tarball(tmp_path):
    crate = BareCrate(tmp_path)
    crate.configure(repository=None)
    crate.edit("src/main.rs", "fn main() {", 'fn main() { eprint!("{}", cfg!(debug_assertions));')
    assert "Galaxy would refuse" in crate.tool("build").stderr
    assert list(crate.folder.glob("target/ansible/*.tar.gz"))

    crate.edit("Cargo.toml", 'name = "bare"', 'name = "bare"\ntargets = ["s390x-unknown-linux-gnu"]')
    assert "warning" not in crate.tool("build", "--debug").stderr
    assert not list(crate.folder.glob("target/ansible/*.tar.gz"))
    (executable,) = crate.output.glob("plugins/plugin_utils/*/bin/*")
    assert sh(executable).stderr == "true"
    assert "=>" not in sh("ldd", executable, check=False).stdout
    assert "rustup target add s390x" in crate.error("build", "--debug", "--target", "s390x-unknown-linux-gnu")


@pytest.mark.parametrize("flags", [[], ["--debug"]])
def test_a_build_with_nothing_to_do_replaces_no_file(tmp_path, flags):
    crate = BareCrate(tmp_path)

    def inodes():
        return {path: path.stat().st_ino for path in (crate.folder / "target/ansible").rglob("[!.]*")}

    assert "Wrote" in crate.tool("build", *flags).stderr
    first = inodes()
    again = crate.tool("build", *flags).stderr
    assert "Fresh" in again
    assert "Compiling" not in again
    assert inodes() == first

    (executable,) = crate.output.glob("plugins/plugin_utils/*/bin/*")
    executable.chmod(0o644)
    (crate.output / "galaxy.yml").unlink()
    assert "Wrote" in crate.tool("build", *flags).stderr
    assert os.access(executable, os.X_OK)
    assert inodes().keys() == first.keys()
