"""Telling a comparison's verdict: as warnings, and in the report that `cargo ansible compare --report` reads."""

from __future__ import annotations

import fcntl
import json
import os

from ansible import constants
from ansible.utils.display import Display

from .build import BUILD
from .launcher import Launcher
from .verdict import Finding, Verdict

IGNORE_VARIABLE = "ansible_rust_compare_ignore"
REPORT_VARIABLE = "ansible_rust_compare_report"
HIDDEN = "(hidden by no_log)"


def tell(launcher: Launcher, verdict: Verdict) -> None:
    ignored = _ignored(launcher)
    differences = [finding for finding in verdict.differences if finding.subject not in ignored]
    not_compared = [finding for finding in verdict.not_compared if finding.subject not in ignored]
    if launcher.task.no_log:
        differences = [Finding("", f"something differs {HIDDEN}")] if differences else []
        not_compared = [Finding("", f"something {HIDDEN}")] if not_compared else []

    module = f"{BUILD['collection']}.{launcher.rust_name}"
    heading = f"{module} on {launcher.variables.host_name}, in the task at {launcher.task.get_path()}"
    for finding in differences:
        values = f": {finding.values}" if finding.values and Display().verbosity > 0 else ""
        _warn(f"{heading}: {finding.text}{values}.")
    for finding in not_compared:
        _warn(f"{heading}: not compared: {finding.text}.")

    report = launcher.variables.get(REPORT_VARIABLE)
    if report:
        entry = {
            "module": module,
            "host": launcher.variables.host_name,
            "task": launcher.task.get_path(),
            "differences": [finding.text for finding in differences],
            "not_compared": [finding.text for finding in not_compared],
            "was_compared": verdict.was_compared,
        }
        _append(os.path.expanduser(str(report)), json.dumps(entry))


def _warn(text: str) -> None:
    """From 2.19 on, `Display().warning` would add it to the task's result."""
    Display().display(f"[WARNING]: {text}", color=constants.COLOR_WARN, stderr=True)


def _ignored(launcher: Launcher) -> set[str]:
    """Each is a key or a path, and may start with the name of the one module that it is meant for."""
    names = launcher.variables.get(IGNORE_VARIABLE) or []
    if not isinstance(names, list):
        names = str(names).split(",")
    return {str(name).strip().removeprefix(f"{launcher.rust_name}.") for name in names}


def _append(path: str, line: str) -> None:
    try:
        with open(path, "a", encoding="utf-8") as file:
            fcntl.flock(file, fcntl.LOCK_EX)  # Each host has a worker of its own.
            file.write(f"{line}\n")
    except OSError as error:
        _warn(f"Cannot write the report {path}: {error.strerror}.")
