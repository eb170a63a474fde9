"""Options of lookups and inventories that come from variables, the environment or ansible.cfg.

Ansible's `set_options` would find them too, but its errors quote secrets.
"""

from __future__ import annotations

import configparser
import functools
import os
from collections.abc import Iterator
from typing import Any

from ansible import constants
from ansible.parsing.quoting import unquote
from ansible.utils.path import unfrackpath

from . import values
from .interfaces import Arguments, Templar, Variables

# An option's names and sources, as the build has recorded them.
Option = dict[str, Any]


def add_missing(options: Arguments, configurable: list[Option], templar: Templar, variables: Variables) -> None:
    """Gives each option that was left out the value of its best source, if it has one."""
    for option in configurable:
        if any(name in options for name in option["names"]):
            continue
        for value in _sources(option, templar, variables):
            if value is not None:
                options[option["names"][0]] = value
                break


def _sources(option: Option, templar: Templar, variables: Variables) -> Iterator[object]:
    """An option's values, best first."""
    for name in option["vars"]:
        if name in variables:
            # Inside a list, `omit` vanishes.
            yield from values.plain(templar.template([variables[name]]))
    for text in _settings(option):
        yield [item.strip() for item in text.split(",")] if option["is_list"] else text


def _settings(option: Option) -> Iterator[str]:
    for name in option["env"]:
        if name in os.environ:
            yield os.environ[name]
    for place in option["ini"]:
        if _config().has_option(place["section"], place["key"]):
            text = unquote(_config().get(place["section"], place["key"]))
            if option["is_path"]:
                text = unfrackpath(text, follow=False, basedir=os.path.dirname(constants.CONFIG_FILE))
            yield text


@functools.cache
def _config() -> configparser.ConfigParser:
    config = configparser.ConfigParser(inline_comment_prefixes=(";",), interpolation=None)
    config.read(constants.CONFIG_FILE or [], encoding="utf-8")
    return config
