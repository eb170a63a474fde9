"""The tool, and the collections that it builds from this checkout."""

import contextlib
import functools
import json
import os
import shutil
import subprocess

from . import ROOT, TARGET, WORK, once, sh

CRATES = {"larkspur": ROOT / "examples/larkspur-web", "probe": ROOT / "tests/probe"}
# Every crate shares the checkout's target folder, so that the dependencies compile once. To optimise them would take
# minutes, so the release profile is turned down.
QUICK = {
    "CARGO_TARGET_DIR": str(TARGET),
    "CARGO_PROFILE_DEV_DEBUG": "false",
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
}
# The benchmarks and the checks before a release build the checkout's own collections as a user would.
IS_OPTIMISED = bool(os.environ.get("OPTIMISED"))
# The end of a shell wrapper for a host that pretends to be another platform, in a mount namespace of its own:
# only uname can be made to lie.
ASK_UNAME = """{ mount --bind /dev/null /proc/sys/kernel/arch 2>/dev/null; exec /bin/sh -c "$2"; }"""


@functools.cache
def debug_programs():
    """Copies, since any later Cargo command may replace the originals."""

    def build():
        # With the features of `cargo test`, whose dependencies are compiled already.
        programs = ["--bin=cargo-ansible", "--bin=release-server", "--example=validate"]
        sh("cargo", "build", "--workspace", "--all-features", *programs, cwd=ROOT)
        shutil.rmtree(WORK / "bin", ignore_errors=True)
        (WORK / "bin").mkdir()
        for program in ("cargo-ansible", "release-server", "examples/validate"):
            shutil.copy(TARGET / "debug" / program, WORK / "bin")

    once("debug", build)
    return WORK / "bin"


def cargo_ansible(*words, env=None, program=None, **options):
    """Runs this checkout's tool, unless `program` names another."""
    program = program or debug_programs() / "cargo-ansible"
    profile = {} if IS_OPTIMISED and "cwd" not in options else QUICK
    return sh(program, "ansible", *words, env={**os.environ, **profile, **(env or {})}, **options)


@functools.cache
def built(layout):
    """The folder that holds both collections in a layout."""

    def build():
        for crate in CRATES.values():
            cargo_ansible("build", "--manifest-path", crate / "Cargo.toml", "--layout", layout, "--out", WORK / layout)

    once(f"layout-{layout}", build)
    return WORK / layout


def run_module(module, prefix=(), env=None, **arguments):
    """Runs a static executable by hand, and gives its result."""
    done = sh(*prefix, built("plain") / "library" / module, "-", input=json.dumps(arguments), check=False, env=env)
    assert done.stderr == ""
    return json.loads(done.stdout)


@contextlib.contextmanager
def release_server(token):
    program = debug_programs() / "release-server"
    with subprocess.Popen([program, "0"], env={"RELEASE_TOKEN": token}, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
