"""Keeps the plugins' sessions from one task to the next."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.utils.display import Display

from . import sealed
from .build import BUILD

PURPOSE = "sessions"
ARGUMENT = sealed.argument_name(PURPOSE)
# Far more than the sessions of any task.
MAX_RETURNED_LENGTH = 256 * 1024


class Sessions(sealed.Shelf):
    purpose = PURPOSE

    def take(self, answer: dict[str, Any]) -> None:
        if "kept" not in answer or len(str(answer)) > MAX_RETURNED_LENGTH:
            return
        try:
            self.write(answer["kept"])
        except OSError as error:  # The task has run, and must not fail over this.
            Display().warning(f"Cannot keep a session for later tasks, so it stays open: {error.strerror}.")


def shelves(owner: Callable[[], list[object]]) -> list[sealed.Shelf]:
    """Empty if the collection has no use for sessions."""
    return [Sessions(owner())] if BUILD["has_sessions"] else []
