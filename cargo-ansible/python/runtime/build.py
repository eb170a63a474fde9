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


def _load(name: str) -> dict[str, Any]:
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        content: dict[str, Any] = json.load(file)
    return content


BUILD = _load("build.json")
try:
    BUILD.update(_load("executables.json"))
except FileNotFoundError:  # A checkout of an existing collection has none until it is built.
    BUILD.update(executables=[], plugins=[])


def executable_for(platform: str) -> tuple[str, Executable]:
    """The path and the record of the executable for a platform, as `uname -sm` names it."""
    if not BUILD["executables"]:
        raise NoExecutable(f"{BUILD['collection']} has no executables. Run `cargo ansible build` in its source.")
    if not platform:
        raise NoExecutable("The host's platform cannot be told, as it lacks the program uname.")
    for record in BUILD["executables"]:
        if platform in record["platforms"]:
            return os.path.join(FOLDER, "bin", record["file"]), record
    built = ", ".join(record["platforms"][0] for record in BUILD["executables"])
    raise NoExecutable(
        f"{BUILD['collection']} has no executable for {platform}. It was built for: {built}. "
        "Add the platform with `cargo ansible build --target`."
    )
