"""What `cargo ansible build` recorded about the executables."""

from __future__ import annotations

import json
import os
from typing import Any

from ansible.errors import AnsibleError

FOLDER = os.path.dirname(os.path.abspath(__file__))

with open(os.path.join(FOLDER, "build.json"), encoding="utf-8") as _file:
    BUILD: dict[str, Any] = json.load(_file)


def executable_for(platform: str) -> tuple[str, dict[str, Any]]:
    """The path and the record of the executable for a platform, as `uname -sm` names it."""
    if not platform:
        raise AnsibleError("The host's platform cannot be told, as it lacks the program uname.")
    for record in BUILD["executables"]:
        if platform in record["platforms"]:
            return os.path.join(FOLDER, "bin", record["file"]), record
    built = ", ".join(record["platforms"][0] for record in BUILD["executables"])
    raise AnsibleError(
        f"{BUILD['collection']} has no executable for {platform}. It was built for: {built}. "
        "Add the platform with `cargo ansible build --target`."
    )
