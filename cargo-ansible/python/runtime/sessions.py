"""Keeps the modules' sessions from one task to the next. A module seals each, so none is ever in clear here."""

from __future__ import annotations

import base64
import contextlib
import hmac
import json
import multiprocessing
import os
import re
import tempfile
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.utils.display import Display

ARGUMENT = "_ansible_rust_sessions"
RESULT_KEY = "__ansible_rust_sessions"
SLOT = re.compile(r"[\w-]{43}", re.ASCII)
# Far more than the sessions of any task. What is kept goes with each later one.
MAX_RETURNED_LENGTH = 256 * 1024

# Ansible's main process loads this file, and its workers inherit the key. It is never written down, so whatever a
# killed run leaves on the disk cannot be opened. A worker that loads the file itself has nobody to share a key with.
_RUN_KEY = os.urandom(32) if multiprocessing.parent_process() is None else None


class Store:
    """The sessions of one user on one host. Each such pair has a key of its own."""

    def __init__(self, run_key: bytes, owner: list[object]) -> None:
        name = json.dumps(owner, default=str).encode()
        self._key = hmac.digest(run_key, b"key " + name, "sha256")
        # Ansible makes this directory for the run, closes it to other users, and removes it at the end.
        folder_name = "rust-sessions-" + hmac.digest(run_key, b"folder " + name, "sha256").hex()
        self._folder = Path(constants.DEFAULT_LOCAL_TMP, folder_name)

    def argument(self) -> dict[str, Any]:
        kept = {}
        with contextlib.suppress(OSError):  # At worst the module logs in again.
            for path in self._folder.iterdir():
                if SLOT.fullmatch(path.name):
                    kept[path.name] = path.read_text("ascii", "replace")
        return {"key": base64.b64encode(self._key).decode(), "kept": kept}

    def keep(self, sealed: object) -> None:
        """Takes what a module has returned. It comes from the host, so neither its names nor its size is trusted."""
        if not isinstance(sealed, dict) or len(str(sealed)) > MAX_RETURNED_LENGTH:
            return
        for slot, session in sealed.items():
            if SLOT.fullmatch(slot) and isinstance(session, str):
                try:
                    self._write(slot, session)
                except OSError as error:  # The task has run, and must not fail over this.
                    Display().warning(f"Cannot keep a session for later tasks, so it stays open: {error.strerror}.")

    def _write(self, slot: str, session: str) -> None:
        """In one step, since other workers may be reading or writing it."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._folder, prefix=".", delete=False) as file:
            file.write(session.encode("ascii", "replace"))
        os.replace(file.name, self._folder / slot)


def store_of(owner: list[object]) -> Store | None:
    """None if this run cannot keep sessions."""
    return Store(_RUN_KEY, owner) if _RUN_KEY else None
