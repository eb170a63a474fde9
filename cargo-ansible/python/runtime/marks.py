"""The marks on a value that tell Ansible whether to template it, and whether it is deprecated."""

from __future__ import annotations

import contextlib
from typing import Any

import ansible.template

from .interfaces import Result

# From 2.19 on a string is a template only if it is marked as one. Before, it is one unless marked otherwise.
MARKS_TEMPLATES = hasattr(ansible.template, "trust_as_template")


def untrusted(value: Any) -> Any:
    """Keeps a value from Rust from ever being templated."""
    if MARKS_TEMPLATES:
        return value
    from ansible.utils.unsafe_proxy import wrap_var

    return wrap_var(value)


def untrusted_where_needed(value: Any) -> Any:
    """The same, but plain text stays plain, since `ansible-inventory` of 2.16 shows each mark."""
    if isinstance(value, dict):
        return {untrusted_where_needed(key): untrusted_where_needed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [untrusted_where_needed(item) for item in value]
    # A single brace counts, since a playbook may join it to another.
    if isinstance(value, str) and any(sign in value for sign in ("{", "}", "#jinja2")):
        return untrusted(value)
    return value


def as_template(text: str) -> object:
    return ansible.template.trust_as_template(text) if MARKS_TEMPLATES else text


def mark_deprecated(result: Result, path: list[str], notice: dict[str, str]) -> None:
    """Has Ansible warn when a playbook uses the value at the end of these keys. Before 2.19 it cannot."""
    key, *rest = path
    if not MARKS_TEMPLATES or key not in result:
        return
    from ansible.module_utils.datatag import deprecate_value

    if not rest:
        # The task has run, and must not fail over a collection's name that Ansible rejects.
        with contextlib.suppress(ValueError):
            # pylint: disable-next=ansible-deprecated-no-version,ansible-deprecated-no-collection-name
            result[key] = deprecate_value(result[key], **notice)
    elif isinstance(result[key], dict):
        mark_deprecated(result[key], rest, notice)
