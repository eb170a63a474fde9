"""What the tests and the benchmarks share."""

import contextlib
import ctypes
import fcntl
import functools
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
WORK = ROOT / "target" / "tests"
CONFORMANCE = ROOT.parent / "shared" / "conformance"
VERSIONS = os.environ.get("CORE_VERSIONS", "2.16 2.19 2.22").split()


def lacking(reason):
    """CI must have everything; elsewhere the test is skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def sh(*words, check=True, **options):
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, errors="replace", **options)
    assert not check or done.returncode == 0, f"{words} exited with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@contextlib.contextmanager
def turn(name):
    """Keeps the other processes from what has this name. It gives the lock's file."""
    WORK.mkdir(parents=True, exist_ok=True)
    with open(WORK / f"{name}.lock", "a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock


def once(name, work):
    """Does the work once in a test run, however many processes share the run."""
    run = os.environ.get("PYTEST_XDIST_TESTRUNUID", str(os.getpid()))
    with turn(name) as lock:
        lock.seek(0)
        if lock.read() != run:
            work()
            lock.truncate(0)
            lock.write(run)


@functools.cache
def installed(script, name):
    """The folder that one of the set-up scripts prints."""
    once(f"{script}-{name}", lambda: sh(ROOT / "scripts" / script, name, check=False))
    done = sh(ROOT / "scripts" / script, name, check=False)
    if done.returncode == 3:
        lacking(done.stderr.strip())
    assert done.returncode == 0, done.stderr
    return Path(done.stdout.strip())


def venv(name):
    return installed("venv", name)


def conda_program(name):
    """The machine's own, or else conda-forge's."""
    return shutil.which(name) or installed("conda", name) / "bin" / name


def require(*programs):
    for program in programs:
        # An ordinary user's PATH lacks the sbin folders.
        if shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin:/sbin") is None:
            lacking(f"needs {program}")


def require_success(ability, *words):
    """For what a program may be unable to do here: a container withholds some rights even from root."""
    require(words[0])
    done = sh(*words, check=False)
    if done.returncode != 0:
        lacking(f"needs {ability}: {done.stderr.strip()}")


def require_root(*programs):
    if os.geteuid() != 0:
        lacking("needs root")
    require(*programs)


def require_private_mounts():
    require_root("mount")
    require_success("a private mount namespace", "unshare", "--mount", "true")


def require_name_service(name):
    """A source that nsswitch.conf can name, and the program through which a static executable reaches it."""
    require("/usr/bin/getent")
    try:
        ctypes.CDLL(f"libnss_{name}.so.2")
    except OSError:
        lacking(f"needs libnss-{name}")
