"""Template values as plain JSON data."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import Undefined

MAX_DEPTH = 100


class UnsendableError(Exception):
    """A value that has no faithful form in JSON."""


def plain(value: Any, depth: int = 0) -> Any:
    """Walks by ordinary iteration, which renders lazy values. Errors for undefined ones must pass."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    if depth > MAX_DEPTH:
        raise UnsendableError(f"a value is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, Mapping):
        return {_key(key): plain(item, depth + 1) for key, item in value.items() if not _is_omit(item)}
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString"):
        return str(value)
    if isinstance(value, Iterable):
        return [plain(item, depth + 1) for item in value if not _is_omit(item)]
    raise UnsendableError(f"a value of type {type(value).__name__} cannot be passed")


def _key(key: Any) -> str:
    if not isinstance(key, str):
        raise UnsendableError(f"the key {key!r} is not a string; put it in quotes")
    return key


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
