"""What `cargo ansible build` recorded about the executables."""

from __future__ import annotations

import json
import os
from typing import Any, TypedDict

from ansible.errors import AnsibleError

FOLDER = os.path.dirname(os.path.abspath(__file__))


class Executable(TypedDict):
    # As `uname -sm` names them.
    platforms: list[str]
    file: str
    cksum: str


class NoExecutable(AnsibleError):
    """There is none for a platform."""


# The files of this package that this copy lacks. A twin must still get as far as its Python module.
_missing: list[str] = []


def read(name: str) -> str:
    """A file of this package, or nothing if it is missing."""
    try:
        with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
            return file.read()
    except FileNotFoundError:
        _missing.append(name)
        return ""


def _load() -> dict[str, Any]:
    build = {"collection": os.path.basename(FOLDER), "deprecated_returns": {}, "executables": [], "plugins": []}
    build.update(json.loads(read("build.json") or "{}"))
    # A checkout of an existing collection has none until it is built.
    if os.path.exists(os.path.join(FOLDER, "executables.json")):
        build.update(json.loads(read("executables.json")))
    return build


BUILD = _load()


def damage() -> str | None:
    return f"this copy of the collection lacks {os.path.join(FOLDER, _missing[0])}" if _missing else None


def require_whole() -> None:
    if _missing:
        raise NoExecutable(f"Rust cannot run, as {damage()}.")


def executable_for(platform: str) -> tuple[str, Executable]:
    """The path and the record of the executable for a platform, as `uname -sm` names it."""
    if not BUILD["executables"]:
        raise NoExecutable(f"{BUILD['collection']} has no executables. Run `cargo ansible build` in its source.")
    if not platform:
        raise NoExecutable("The host's platform cannot be told, as it lacks the program uname.")
    for record in BUILD["executables"]:
        if platform in record["platforms"]:
            path = os.path.join(FOLDER, "bin", record["file"])
            if not os.path.exists(path):
                raise NoExecutable(f"This copy of {BUILD['collection']} lacks {path}.")
            return path, record
    built = ", ".join(record["platforms"][0] for record in BUILD["executables"])
    raise NoExecutable(
        f"{BUILD['collection']} has no executable for {platform}. It was built for: {built}. "
        "Add the platform with `cargo ansible build --target`."
    )
