"""Carries values from one task of a run to the next. A module seals each, so none is ever in clear here."""

from __future__ import annotations

import base64
import contextlib
import hashlib
import hmac
import json
import multiprocessing
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ansible import constants

from .build import BUILD
from .interfaces import Arguments, Result

Outcome = TypeVar("Outcome", Result, Result | None)

SLOT = re.compile(r"[\w-]{22}", re.ASCII)
# What a task is sent without asking. So its cost does not grow with the run.
LATEST_VALUES = 32
LATEST_BYTES = 64 * 1024

# `multiprocessing` makes a random key in Ansible's main process, which every worker inherits. It is never written
# down, so whatever a killed run leaves on the disk cannot be opened.
RUN_KEY = hashlib.blake2b(BUILD["collection"].encode(), key=multiprocessing.current_process().authkey).digest()


class Shelf:
    """The values of one user on one host, each in a slot. Each such pair has a key of its own, for each purpose."""

    purpose: str

    def __init__(self, owner: list[object]) -> None:
        name = json.dumps([self.purpose, owner], default=str).encode()
        self._key = hmac.digest(RUN_KEY, b"key " + name, "sha256")
        # Ansible makes this directory for the run, closes it to other users, and removes it at the end.
        folder_name = f"rust-{self.purpose}-" + hmac.digest(RUN_KEY, b"folder " + name, "sha256").hex()
        self.folder = Path(constants.DEFAULT_LOCAL_TMP, folder_name)
        self.wanted: set[str] = set()
        # Of all the values, as of the last `argument`.
        self.size = 0

    def argument(self, sends_all: bool) -> dict[str, Any]:
        """The key, the latest values and those that are wanted, and the slots of the others."""
        kept: dict[str, str] = {}
        withheld = []
        self.size = 0
        room = LATEST_BYTES
        for _time, slot, size in sorted(self._slots(), reverse=True):
            self.size += size
            if len(kept) < LATEST_VALUES and size <= room:
                room -= size
            elif not sends_all and slot not in self.wanted:
                withheld.append(slot)
                continue
            with contextlib.suppress(OSError):  # The module notices what it lacks.
                kept[slot] = (self.folder / slot).read_text("ascii", "replace")
                if slot in self.wanted:
                    os.utime(self.folder / slot)
        return {"key": base64.b64encode(self._key).decode(), "kept": kept, "withheld": withheld}

    def _slots(self) -> list[tuple[int, str, int]]:
        """The time of each slot's last use, its name and its size."""
        slots = []
        with contextlib.suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                if SLOT.fullmatch(entry.name):
                    status = entry.stat()
                    slots.append((status.st_mtime_ns, entry.name, status.st_size))
        return slots

    def take(self, answer: dict[str, Any]) -> None:
        """Keeps what a module has returned. It comes from the host, so neither its form nor its size is trusted."""
        raise NotImplementedError

    def write(self, values: object) -> None:
        """Each in one step, since other workers may be reading or writing it."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        for slot, value in values.items() if isinstance(values, dict) else ():
            if SLOT.fullmatch(slot) and isinstance(value, str):
                with tempfile.NamedTemporaryFile(dir=self.folder, prefix=".", delete=False) as file:
                    file.write(value.encode("ascii", "replace"))
                os.replace(file.name, self.folder / slot)


def argument_name(purpose: str) -> str:
    return f"_ansible_rust_{purpose}"


def result_key(purpose: str) -> str:
    return f"__ansible_rust_{purpose}"


def run_with(shelves: list[Shelf], run: Callable[[Arguments], Outcome]) -> Outcome:
    """Runs a plugin with these further arguments. If it gives up for want of a value, it is started again.

    It gets the latest values, then also those that it wants, and at last all of them.
    """
    for sends_all in (False, False, True):
        result = run({argument_name(shelf.purpose): shelf.argument(sends_all) for shelf in shelves})
        if result is None:
            break
        has_given_up = False
        for shelf in shelves:
            answer = result.pop(result_key(shelf.purpose), None)
            if not isinstance(answer, dict):
                continue
            shelf.take(answer)
            if isinstance(answer.get("wanted"), list):
                shelf.wanted.update(map(str, answer["wanted"]))
                has_given_up = True
        if not has_given_up:
            break
    return result
