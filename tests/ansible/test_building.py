"""`cargo ansible build` under the author's Cargo configuration, on a machine that lacks tools, and after a crash."""

import os
import platform
import shlex

import pytest
from support import require, sh
from support.builds import OUTSIDE, debug_programs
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


def test_a_foreign_default_target_is_not_run_here(tmp_path):
    crate = BareCrate(tmp_path)
    crate.write(".cargo/config.toml", '[build]\ntarget = "s390x-unknown-linux-gnu"')
    assert "the crate has no plugin `absent`" in crate.error("doc", "absent")
    assert "Wrote" in crate.tool("build").stderr


def test_a_debug_build_shows_its_progress_only_on_a_terminal(tmp_path):
    require("script")
    crate = BareCrate(tmp_path)
    doc = shlex.join([str(debug_programs() / "cargo-ansible"), "doc", "absent"])
    on_terminal = sh("script", "-qc", doc, "/dev/null", cwd=crate.folder, env={**os.environ, **OUTSIDE})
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
    crate.write("target/ansible/.tmpMINE00", "mine")
    crate.tool("build", "--layout", layout)
    clean = contents(out)

    # The first rename is the record's, and the third that of one of the generated files.
    kill = ["strace", "--output=/dev/null", "--inject=/^rename:signal=KILL:when=3"]
    tool = [debug_programs() / "cargo-ansible", "build", "--layout", layout]
    sh(*kill, *tool, cwd=crate.folder, env={**os.environ, **OUTSIDE}, check=False)
    assert contents(out).keys() > clean.keys()

    crate.tool("build", "--layout", layout)
    assert contents(out) == clean
