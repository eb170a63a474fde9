"""Whether the Python modules are as the maintainer accepted them, and the Rust sources as they were built."""

from __future__ import annotations

import hashlib
import json
import os

from .build import BUILD, FOLDER

ROOT = os.path.normpath(os.path.join(FOLDER, "..", "..", ".."))


def _checksum(path: str) -> str | None:
    """As the tool takes it: git may have changed the line ends."""
    try:
        with open(os.path.join(ROOT, path), "rb") as file:
            return hashlib.sha256(file.read().replace(b"\r\n", b"\n")).hexdigest()
    except OSError:
        return None


def why_not_accepted(name: str) -> str | None:
    try:
        with open(os.path.join(FOLDER, "accepted.json"), encoding="utf-8") as file:
            checksums = json.load(file)["twins"][name]
    except (OSError, ValueError, KeyError):
        return "the maintainer has not accepted the Rust twin"
    for path, checksum in checksums.items():
        if _checksum(path) != checksum:
            return f"{path} has changed since the Rust twin was accepted"
    return None


def _why_stale() -> str | None:
    for path, checksum in BUILD.get("sources", {}).items():
        # A tarball need not have the crate.
        if _checksum(path) not in (checksum, None):
            return f"the executables are older than {path}; run `cargo ansible build`"
    return None


STALE_EXECUTABLES = _why_stale()
IS_PUBLISHED_DEBUG_BUILD = BUILD.get("is_debug") and os.path.exists(os.path.join(ROOT, "MANIFEST.json"))
