"""What a task's connection can do, and changing its options for one command."""

from __future__ import annotations

import contextlib
import re
import shlex
from collections.abc import Iterator
from typing import Any

from . import channel
from .interfaces import Connection, Output

TERMINAL_OPTION = re.compile(r"-t+|(-o)?requesttty[= ]+(yes|force)", re.I)


def option(connection: Connection, name: str) -> Any:
    try:
        return connection.get_option(name)
    except (KeyError, AttributeError):
        return None


@contextlib.contextmanager
def overridden(connection: Connection, name: str, value: object) -> Iterator[None]:
    original = option(connection, name)
    if original is None or original == value:
        yield
        return
    connection.set_option(name, value)
    try:
        yield
    finally:
        connection.set_option(name, original)


def without_retries(connection: Connection) -> contextlib.AbstractContextManager[None]:
    """ssh would send a command again after losing the connection in mid-run."""
    return overridden(connection, "reconnection_retries", 0)


@contextlib.contextmanager
def sent_once(connection: Connection) -> Iterator[None]:
    """A failure does not tell whether a command has started. So the user's retries go to a harmless one before it."""
    if not option(connection, "reconnection_retries"):
        yield
        return
    send = connection.exec_command

    def exec_command(*arguments: object, **options: object) -> Output:
        send("true", sudoable=False)
        with without_retries(connection):
            return send(*arguments, **options)

    with channel.commands_through(connection, exec_command):
        yield


def has_stdin(connection: Connection) -> bool:
    """Whether input reaches a command whole, and is not echoed by a terminal."""
    become = connection.become
    if any(kind.__module__.startswith("ansible_mitogen.") for kind in type(connection).__mro__):
        return True
    if not connection.has_pipelining:
        return False
    if become and not getattr(become, "pipelining", become.name != "su"):
        return False
    options = " ".join(option(connection, name) or "" for name in ("ssh_args", "ssh_common_args", "ssh_extra_args"))
    return not any(TERMINAL_OPTION.fullmatch(word) for word in shlex.split(options))
