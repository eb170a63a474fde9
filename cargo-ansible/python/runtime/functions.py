"""Filters and tests."""

from __future__ import annotations

from collections.abc import Callable

from ansible.errors import AnsibleFilterError
from jinja2 import pass_context
from jinja2.runtime import Context

from . import coprocess, marks, values
from .build import BUILD
from .interfaces import Arguments, Variables


class Filters:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {name: _function("filter", name) for name in BUILD["filters"]}


class Tests:
    def tests(self) -> dict[str, Callable[..., object]]:
        return {name: _function("test", name) for name in BUILD["tests"]}


def _function(kind: str, name: str) -> Callable[..., object]:
    needs_marking = kind == "filter" and not marks.MARKS_TEMPLATES

    def call(context: Context, /, *args: object, **kwargs: object) -> object:
        result = _call(kind, name, args, kwargs, context.parent)
        if not needs_marking:
            return result
        # A mark on the result alone would be lost in the next filter.
        context.unsafe = True
        return marks.untrusted(result)

    with_context: Callable[..., object] = pass_context(call)
    return with_context


def _call(kind: str, name: str, args: tuple[object, ...], kwargs: Arguments, variables: Variables) -> object:
    try:
        request = {"kind": kind, "name": name, "args": values.positional(args)}
        if kwargs:
            request["kwargs"] = values.plain(kwargs)
        return coprocess.call(request, variables=variables)
    except (coprocess.PluginError, values.UnsendableError) as error:
        message = str(error)
    if not marks.MARKS_TEMPLATES and name not in message:  # Later releases name the plugin themselves.
        message = f"{name}: {message}"
    raise AnsibleFilterError(message)
