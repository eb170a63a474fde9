"""Filters and tests."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleFilterError
from jinja2 import pass_context

from . import compat, coprocess, values
from .build import BUILD


class Filters:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {name: _function("filter", name) for name in BUILD["filters"]}


class Tests:
    def tests(self) -> dict[str, Callable[..., Any]]:
        return {name: _function("test", name) for name in BUILD["tests"]}


def _function(kind: str, name: str) -> Callable[..., Any]:
    needs_marking = kind == "filter" and not compat.MARKS_TEMPLATES

    def call(context: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = _call(kind, name, args, kwargs, context.parent)
        if not needs_marking:
            return result
        # A mark on the result alone would be lost in the next filter.
        context.unsafe = True
        return compat.untrusted(result)

    with_context: Callable[..., Any] = pass_context(call)
    return with_context


def _call(kind: str, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], variables: Any) -> Any:
    try:
        request = {"kind": kind, "name": name, "args": values.positional(args)}
        if kwargs:
            request["kwargs"] = values.plain(kwargs)
        return coprocess.call(request, variables=variables)
    except (coprocess.PluginError, values.UnsendableError) as error:
        message = str(error)
    if not compat.MARKS_TEMPLATES and name not in message:  # Later releases name the plugin themselves.
        message = f"{name}: {message}"
    raise AnsibleFilterError(message)
