"""An entry in Ansible's inventory cache, which is valid only for the options that produced it."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Any

from .build import BUILD

# Options may be secret, so a guess must cost as much as one at the password of an Ansible vault.
ITERATIONS = 10_000


def pack(inventory: Any, path: str, options: dict[str, Any]) -> dict[str, str]:
    salt = os.urandom(16).hex()
    # As one string, since Ansible would act on keys such as `__ansible_vault` when it reads the entry back.
    return {"salt": salt, "fingerprint": _fingerprint(salt, path, options), "inventory": json.dumps(inventory)}


def unpack(entry: Any, path: str, options: dict[str, Any]) -> Any:
    """The inventory, or None if the entry is missing, or from another file, other options or another build."""
    if not isinstance(entry, Mapping) or "salt" not in entry:
        return None
    if entry["fingerprint"] != _fingerprint(entry["salt"], path, options):
        return None
    return json.loads(entry["inventory"])


def _fingerprint(salt: str, path: str, options: dict[str, Any]) -> str:
    inputs = json.dumps([path, options, BUILD["executables"]], sort_keys=True)
    return hashlib.pbkdf2_hmac("sha256", inputs.encode(), salt.encode(), ITERATIONS).hex()
