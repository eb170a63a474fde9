"""What launch.sh has said, and so whether the module may be started in another way."""

from __future__ import annotations

import enum
import re
from typing import Any

STATUS_LINE = re.compile(r"\r?\n?(rust-[0-9a-f]{16}) (\w+) ?([^\r\n]*)\r?\n")
# From here on, a shell's exit code tells of a signal or of a lost connection.
FIRST_ABNORMAL_CODE = 128


class Status(enum.Enum):
    PLATFORM = "platform"
    LACKS = "lacks"
    # With one of these the script ends, and has not started the module.
    UNBUILT = "unbuilt"
    UNUSABLE = "unusable"
    EXPOSED = "exposed"
    MISSING = "missing"
    DAMAGED = "damaged"
    NOEXEC = "noexec"
    STORED = "stored"
    READY = "ready"
    # These come before and after the module.
    STARTED = "started"
    EXIT = "exit"


class Answer:
    """The script's statuses with their details, and the output that is not the script's own."""

    def __init__(self, output: dict[str, Any], mark: str) -> None:
        self.statuses: dict[Status, str] = {}
        for line in STATUS_LINE.finditer(output["stdout"]):
            if line[1] == mark:
                self.statuses[Status(line[2])] = line[3]
        stdout = STATUS_LINE.sub(lambda line: "\n" if line[1] == mark else line[0], output["stdout"])
        rc = int(self.statuses.get(Status.EXIT, output["rc"]))
        self.output = {"rc": rc, "stdout": stdout, "stderr": output["stderr"]}

    def says(self, status: Status) -> bool:
        return status in self.statuses

    def has_certainly_not_run(self, uses_become: bool) -> bool:
        """Silence alone proves nothing, since the line that says "started" may have been lost."""
        if self.says(Status.STARTED):
            return False
        has_declined = any(map(self.says, (Status.MISSING, Status.UNUSABLE, Status.EXPOSED)))
        return has_declined or (uses_become and self.has_failed_before_the_script())

    def has_failed_before_the_script(self) -> bool:
        """As when `become` refuses to start it. The script itself always exits with 0."""
        return not self.statuses and 0 < self.output["rc"] < FIRST_ABNORMAL_CODE
