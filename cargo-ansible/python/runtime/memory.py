"""Keeps what the tasks of a dry run would have done, so that the later ones see it.

Every task is sent all the notes, which are short. A note may name a longer value in a slot.
"""

from __future__ import annotations

import contextlib
import fcntl
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ansible import constants, context
from ansible.utils.display import Display

from . import sealed
from .build import BUILD
from .interfaces import Task

PURPOSE = "memory"
ARGUMENT = sealed.argument_name(PURPOSE)
RESULT_KEY = sealed.result_key(PURPOSE)
VARIABLE = "ansible_rust_remember"
# For one user on one host, as sealed.
MAX_NOTES = 8 << 20
MAX_SIZE = 64 << 20


class Memory(sealed.Shelf):
    purpose = PURPOSE

    def argument(self, sends_all: bool) -> dict[str, Any]:
        argument = super().argument(sends_all)
        notes = ""
        with contextlib.suppress(FileNotFoundError):
            notes = (self.folder / "notes").read_text("ascii", "replace")
        self.size += len(notes)
        return {**argument, "notes": notes, "room": max(MAX_SIZE - self.size, 0)}

    def take(self, answer: dict[str, Any]) -> None:
        try:
            if answer.get("is_full") or not self._keep(answer):
                self._end(f"they are past the limit of {MAX_SIZE >> 20} MiB, or {MAX_NOTES >> 20} MiB of notes")
        except OSError as error:  # The task has run, and must not fail over this.
            self._end(f"the controller cannot store them ({error.strerror})")

    def _keep(self, answer: dict[str, Any]) -> bool:
        """False if there is no room for it."""
        if not isinstance(answer.get("notes"), list):
            return True
        if self.size + len(str(answer)) > MAX_SIZE:
            return False
        self.write(answer.get("kept"))
        with open(self.folder / "notes", "ab") as file:
            # Several hosts may delegate to this one at once.
            fcntl.flock(file, fcntl.LOCK_EX)
            file.write("".join(f"{note}\n" for note in answer["notes"]).encode("ascii", "replace"))
            return file.tell() <= MAX_NOTES

    def _end(self, reason: str) -> None:
        """With a gap in it, the memory would mislead."""
        with contextlib.suppress(OSError):
            self.folder.with_suffix(".ended").touch()
        _say_once("ended", reason)

    def has_ended(self) -> bool:
        return self.folder.with_suffix(".ended").exists()


def applies(task: Task) -> bool:
    """Only under `--check`, and never to a task that really runs."""
    return bool(context.CLIARGS.get("check") and task.check_mode)


def shelves(owner: Callable[[], list[object]]) -> list[sealed.Shelf]:
    """Empty if this run keeps no predictions for that host and user."""
    memory = Memory(owner())
    return [] if memory.has_ended() else [memory]


def warn_of_transfer() -> None:
    """For a task that would have changed something, and could not tell later ones."""
    _say_once("transferred", "a module was sent as a file, and the key for them must not lie on a host's disk")


def _say_once(occasion: str, reason: str) -> None:
    """Each task has a process of its own, so a file tells whether it has been said."""
    collection = BUILD["collection"]
    try:
        Path(constants.DEFAULT_LOCAL_TMP, f"rust-said-{collection}-{occasion}").touch(exist_ok=False)
    except FileExistsError:
        return
    except OSError:
        pass
    Display().warning(
        f"{collection} cannot remember this dry run's predictions, since {reason}. "
        "So later tasks may look as if the earlier ones had not run."
    )
