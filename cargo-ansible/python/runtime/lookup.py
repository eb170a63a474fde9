"""Lookups."""

from __future__ import annotations

import configparser
import functools
import os
from collections.abc import Iterator
from typing import Any

from ansible import constants
from ansible.errors import AnsibleLookupError, AnsibleUndefinedVariable
from ansible.parsing.quoting import unquote
from ansible.plugins.lookup import LookupBase

from . import compat, coprocess, values
from .build import BUILD
from .services import Services


class Lookup(LookupBase):
    rust_name: str

    def run(self, terms: list[Any], variables: dict[str, Any] | None = None, **kwargs: Any) -> list[Any]:
        variables = variables or {}
        services = Services(self._loader, self._templar, variables)
        kwargs.pop("wantlist", None)  # 2.16 passes it on for a `with_` loop.
        try:
            options = values.plain(kwargs)
            for option in BUILD["lookups"][self.rust_name]:
                if any(name in options for name in option["names"]):
                    continue
                for value in self._sources(option, variables):
                    if value is not None:
                        options[option["names"][0]] = value
                        break
            return list(services.call("lookup", self.rust_name, terms, options))
        except (coprocess.PluginError, values.UnsendableError) as error:
            message = str(error)
        if isinstance(services.last_error, AnsibleUndefinedVariable):  # For a later `default` to catch.
            raise services.last_error
        raise AnsibleLookupError(message if compat.MARKS_TEMPLATES else f"{self.rust_name}: {message}")

    def _sources(self, option: dict[str, Any], variables: dict[str, Any]) -> Iterator[Any]:
        """An option's values, best first. `set_options` would find them too, but its errors quote secrets."""
        for name in option["vars"]:
            if name in variables:
                # Inside a list, `omit` vanishes.
                yield from values.plain(self._templar.template([variables[name]]))
        for text in _settings(option):
            yield [item.strip() for item in text.split(",")] if option["is_list"] else text


def _settings(option: dict[str, Any]) -> Iterator[str]:
    for name in option["env"]:
        if name in os.environ:
            yield os.environ[name]
    for place in option["ini"]:
        if _config().has_option(place["section"], place["key"]):
            yield unquote(_config().get(place["section"], place["key"]))


@functools.cache
def _config() -> configparser.ConfigParser:
    config = configparser.ConfigParser(inline_comment_prefixes=(";",), interpolation=None)
    config.read(constants.CONFIG_FILE or [], encoding="utf-8")
    return config
