"""Hides a result that holds a secret, since before 2.22 Ansible cannot mask one. `register` still gets it whole."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from ansible.utils.display import Display

from . import marks, memory
from .interfaces import Result, Task

ARGUMENT = "_ansible_rust_hiding"
# A module lists the secrets in its return values under this key, ahead of all others.
MODULE_KEY = "__ansible_rust_hidden"


def argument(task: Task, is_trial: bool = False) -> str:
    """Tells a module whether it may return a secret. A trial's result is neither shown nor registered."""
    if is_trial:
        return "needless"
    # A job's result does not come through the launcher. Without `poll`, it even goes to another task.
    if task.async_val and not (task.no_log and task.poll):
        return "not_in_job"
    return "possible"


@contextlib.contextmanager
def withholding_output() -> Iterator[None]:
    """A connection may show what a command prints, as `ssh` does at -vvv.

    From a module's list of secrets on, or from its predictions, it shows nothing.
    """
    display = Display()
    has_seen_list = False

    def guarded(show: Callable[..., None]) -> Callable[..., None]:
        def show_unless_secret(msg: object, *arguments: object, **options: object) -> None:
            nonlocal has_seen_list
            has_seen_list = has_seen_list or MODULE_KEY in str(msg) or memory.RESULT_KEY in str(msg)
            if not has_seen_list:
                show(msg, *arguments, **options)

        return show_unless_secret

    originals = display.verbose, display.debug
    display.verbose, display.debug = map(guarded, originals)
    try:
        yield
    finally:
        display.verbose, display.debug = originals


def take_secrets(result: Result, stdout: str) -> list[str] | None:
    """None if the result may be shown. This goes by the raw output, since one that breaks off is returned as text."""
    if f'{{"{MODULE_KEY}"' not in stdout:
        return None
    return list(result.pop(MODULE_KEY, []))


def hide(result: Result, task: Task, host: str) -> None:
    if task.no_log:
        return
    result["_ansible_no_log"] = True
    # 2.16 forgets a result's own mark in the summary of a loop, and its early patch releases always do.
    task.no_log = True
    Display().verbose("The result holds a secret, and so is hidden as under no_log.", host=host, caplevel=0)
    if result.get("failed") and not marks.MARKS_TEMPLATES:  # Later releases show the message anyway.
        Display().warning(f"{task.action} failed on {host}, with a result that is hidden: {result.get('msg')}")
