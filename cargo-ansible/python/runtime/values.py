"""Template values as plain JSON data, and which of them came from a vault."""

from __future__ import annotations

import contextlib
import datetime
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ansible.errors import AnsibleError
from ansible.parsing import vault
from jinja2 import Undefined

from . import marks

MAX_DEPTH = 100


class UnsendableError(Exception):
    """A value that has no faithful form in JSON."""


class Decrypted(str):
    """The text of an inline `!vault` string."""


def plain(value: Any, depth: int = 0) -> Any:
    """Walks by ordinary iteration, which renders lazy values. Errors for undefined ones must pass."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()  # noqa: SLF001 (Jinja documents it)
    if depth > MAX_DEPTH:
        raise UnsendableError(f"a value is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, Mapping):
        return {_key(key): plain(item, depth + 1) for key, item in value.items() if not _is_omit(item)}
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if _is_encrypted(value):
        return Decrypted(value)
    if isinstance(value, Iterable):
        return [plain(item, depth + 1) for item in value if not _is_omit(item)]
    raise UnsendableError(f"a value of type {type(value).__name__} cannot be passed")


def _key(key: Any) -> str:
    if _is_encrypted(key):
        return Decrypted(key)
    if not isinstance(key, str):
        raise UnsendableError(f"the key {key!r} is not a string; put it in quotes")
    return key


def _is_encrypted(value: Any) -> bool:
    return type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString")


def _is_omit(value: Any) -> bool:
    """`omit` is a string before 2.19, and an object from then on."""
    if isinstance(value, str):
        return value.startswith("__omit_place_holder__")
    return type(value).__name__ == "_OmitType"


def positional(values: Iterable[Any]) -> list[Any]:
    """Dropping an omitted one would shift those after it."""
    sent: list[Any] = []
    for value in values:
        if isinstance(value, int):  # Under `map`, the calls below are a measurable part of the cost.
            sent.append(value)
        elif _is_omit(value):
            raise UnsendableError("omit can only stand for an argument that is given by name")
        else:
            sent.append(plain(value))
    return sent


def vaulted_texts(sent: Any, variables: Any = None) -> set[str]:
    """The text of each inline `!vault` string that is in the plain data `sent`."""
    texts = [leaf for leaf in _leaves(sent) if isinstance(leaf, str)]
    found = {text for text in texts if _is_decrypted(text)}

    # A string loses its mark in `vaulted | trim`, and on 2.16 even in `{{ vaulted }}`, so it is also sought by value.
    for leaf in _leaves(variables):
        if _is_encrypted(leaf):
            with contextlib.suppress(AnsibleError):  # What cannot be decrypted cannot have been sent.
                secret = str(leaf).strip()
                if any(secret in text for text in texts):
                    found.add(secret)
    return {text for text in found if text.strip()}


def _is_decrypted(text: str) -> bool:
    if isinstance(text, Decrypted):
        return True
    # From 2.19 on, Ansible decrypts a string before a plugin gets it, and tags the result.
    return marks.MARKS_TEMPLATES and vault.VaultHelper.get_ciphertext(text, with_tags=False) is not None


def _leaves(root: Any) -> Iterator[Any]:
    """Every key and scalar. It goes through the base classes' methods, so that nothing is rendered."""
    pending = [root]
    seen = set()  # YAML's aliases can make a cycle.
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, ChainMap):
            pending.extend(value.maps)
        elif isinstance(value, dict):
            pending.extend([*dict.keys(value), *dict.values(value)])
        elif isinstance(value, list):
            pending.extend(list.__iter__(value))
        elif type(value).__name__ == "_LazyValue":  # From 2.19 on, an item that nothing has read yet.
            pending.append(value.value)
        else:
            yield value
