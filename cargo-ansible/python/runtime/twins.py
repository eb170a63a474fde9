"""A module that exists both in Rust and in Python: which of the two runs, and how their dry runs differ."""

from __future__ import annotations

import contextlib
import fnmatch
import glob
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ansible.errors import AnsibleActionFail, AnsibleError
from ansible.utils.display import Display

from .build import BUILD, NoExecutable
from .host import CannotStart
from .interfaces import Result, Task

if TYPE_CHECKING:
    from .launcher import Launcher

VARIABLE = "ansible_rust_twin"
MODES = ("rust", "python", "compare")
# These tell how a module was run, or repeat other keys.
NOT_COMPARED = {"invocation", "exception", "warnings", "deprecations", "stdout_lines", "stderr_lines"}
MASK = re.compile(r"\*{8}|VALUE_SPECIFIED_IN_NO_LOG_PARAMETER|\$REDACTED\$|<(?:secret|hidden) [^>]*>")
NO_SANDBOX = "this host cannot give the sandbox"


class NotInRust(Exception):
    """Why the Rust module has certainly not run."""


def run(launcher: Launcher) -> Result:
    mode = launcher.setting(VARIABLE)
    if mode is None:
        mode = "rust"
    if mode not in MODES:
        raise AnsibleActionFail(f"{VARIABLE} must be rust, python or compare, but it is {mode!r}.")

    reason = f"{VARIABLE} is {mode}"
    if mode == "rust":
        try:
            result = _in_rust(launcher)
        except NotInRust as obstacle:
            reason = str(obstacle)
        else:
            _say(launcher, "ran in Rust, as there is an executable for the host")
            return result
    elif mode == "compare":
        _compare(launcher)
    _say(launcher, f"runs in Python, as {reason}")
    return _in_python(launcher)


def _say(launcher: Launcher, text: str) -> None:
    Display().vvv(f"TWIN: {BUILD['collection']}.{launcher.rust_name} {text}", host=launcher.host_name())


def _in_rust(launcher: Launcher, demands_sandbox: bool = False) -> Result:
    if launcher.rust_name not in BUILD["plugins"]:
        raise NotInRust("this copy of the collection has no executable with that module")
    if launcher.task.async_val:
        raise NotInRust("an async job starts from the module's Python file")
    try:
        return launcher.run_module(launcher.rust_name, launcher.task.args, demands_sandbox)
    except (NoExecutable, CannotStart) as error:
        raise NotInRust(error.message) from error


def _in_python(launcher: Launcher) -> Result:
    is_job = bool(launcher.task.async_val) and not launcher.connection.has_native_async
    return launcher.run_python_module(dict(launcher.task.args), is_job)


def _compare(launcher: Launcher) -> None:
    """Has both do a dry run, and warns of what differs."""
    heading = f"{BUILD['collection']}.{launcher.rust_name} on {launcher.host_name()}"
    with _as_dry_run(launcher.task):
        try:
            # The Rust module is the one on trial, so the kernel holds it to its word.
            rust = _in_rust(launcher, demands_sandbox=True)
        except (NotInRust, AnsibleError) as obstacle:
            Display().warning(f"{heading} is not compared, as {obstacle}")
            return
        if rust.get("failed") and NO_SANDBOX in str(rust.get("msg")):
            Display().warning(f"{heading} is not compared, as it lacks the sandbox. Set ansible_rust_sandbox to false.")
            return
        python = _in_python(launcher)

    for language, result in (("Python", python), ("Rust", rust)):
        if result.get("skipped") and "does not support check mode" in str(result.get("msg")):
            Display().warning(f"{heading} is not compared, as the {language} module has no check mode.")
            return
    found = differences(python, rust, _shown_keys(launcher.task, python))
    for difference in found:
        Display().warning(f"{heading}, in the task at {launcher.task.get_path()}: {difference}")
    _say(launcher, f"was compared in check mode, and {len(found)} keys differ")


def _shown_keys(task: Task, result: Result) -> set[str]:
    """Those whose values Ansible itself would show."""
    if task.no_log or Display().verbosity == 0:
        return set()
    return set(result) if task.diff else set(result) - {"diff"}


@contextlib.contextmanager
def _as_dry_run(task: Task) -> Iterator[None]:
    original = task.check_mode, task.async_val
    task.check_mode, task.async_val = True, 0
    try:
        yield
    finally:
        task.check_mode, task.async_val = original


def differences(python: Result, rust: Result, shown_keys: set[str]) -> list[str]:
    """A sentence for each key in which two results differ."""
    python, rust = _comparable(python), _comparable(rust)
    found = []
    for key in sorted(python.keys() | rust.keys()):
        if key not in rust:
            found.append(f"only Python returns {key}.")
        elif key not in python:
            found.append(f"only Rust returns {key}.")
        elif not _agree(python[key], rust[key]):
            found.append(_difference(key, python[key], rust[key], key in shown_keys))
    return found


def _comparable(result: Result) -> Result:
    kept = {key: value for key, value in result.items() if key not in NOT_COMPARED and not key.startswith("_ansible_")}
    # Ansible adds this fact to the result of the first Python module on a host.
    facts = {
        name: value
        for name, value in (kept.pop("ansible_facts", None) or {}).items()
        if not name.startswith("discovered_interpreter_")
    }
    if facts:
        kept["ansible_facts"] = facts
    return {"changed": False, "failed": False, **kept}


def _agree(python: object, rust: object) -> bool:
    """The two sides mask in different ways, so a mask stands for any text."""
    if python == rust:
        return True
    texts = [_plain_text(python), _plain_text(rust)]
    for masked, other in (texts, reversed(texts)):
        pattern = "*".join(glob.escape(part) for part in MASK.split(masked))
        if fnmatch.fnmatchcase(other, pattern):
            return True
    return False


def _difference(key: str, python: object, rust: object, shows_values: bool) -> str:
    # Not as JSON, whose escapes would keep a controller that masks from recognising a secret.
    texts = [_plain_text(value) for value in (python, rust)]
    are_flags = isinstance(python, bool) and isinstance(rust, bool)
    # What one side has masked, the other may not know to be secret.
    has_secret = any(MASK.search(text) for text in texts)
    if are_flags or (shows_values and not has_secret):
        return f"{key} is {texts[0]} in Python, and {texts[1]} in Rust."
    return f"{key} differs between Python and Rust."


def _plain_text(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{key}: {_plain_text(item)}" for key, item in value.items())) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_plain_text, value)) + "]"
    return f"'{value}'" if isinstance(value, str) else str(value)
