"""Runs launch.sh on the managed host, and reads its answer."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
from collections.abc import Iterator
from typing import Any, Protocol

from ansible.errors import AnsibleActionFail

from . import channel, shell
from .answer import Answer, Status
from .build import BUILD, Executable, read
from .interfaces import Connection, Output, Result, Shell

TERMINAL_OPTION = re.compile(r"-t+|(-o)?requesttty[= ]+(yes|force)", re.I)

PLATFORM = shell.one_line(read("platform.sh"))
LAUNCH = shell.one_line(read("launch.sh"))
STORE = shell.one_line(read("store.sh"))


class Launcher(Protocol):
    """What this file needs of the action plugin."""

    keeps_channel: bool

    @property
    def connection(self) -> Connection:
        """The task's connection."""

    @property
    def shell(self) -> Shell:
        """The host's shell."""

    def execute(self, command: str, stdin: bytes | None, with_become: bool) -> Result:
        """Gives the command's `rc`, `stdout` and `stderr`."""

    def spare_cache(self) -> str:
        """The cache for a become user without a home."""


class CannotStart(AnsibleActionFail):
    """The host cannot run the executable, and so the module has not run."""


def _case_arm(record: Executable) -> str:
    """The arm of a shell's `case` that selects one executable by the host's platform."""
    pattern = "|".join(shlex.quote(name) for name in record["platforms"])
    return f"{pattern}) r_file={record['file']} r_sum={shlex.quote(record['cksum'])} ;;"


def script(mode: str, cache: str, environment: str = "", spare: str = "") -> str:
    """launch.sh as one line, with all that it needs but the heading."""
    settings = shell.assignments({"cache": cache, "environment": environment, "spare": spare})
    cases = " ".join(_case_arm(record) for record in BUILD["executables"])
    select = f"r_select() {{ case $r_platform in {cases} *) false ;; esac; }};"
    store = STORE if mode == "store" else ""
    return f"{settings}{select} {PLATFORM} {store} {LAUNCH}\n"


def heading(mode: str, module: str, mark: str) -> str:
    """The variables that go on the command line, so that `-vvv` and sudo's log say what was run."""
    return f"r_mode={mode} r_module={BUILD['collection']}.{module} r_mark={mark};"


def new_mark() -> str:
    return "rust-" + os.urandom(8).hex()


def run(action: Launcher, mode: str, module: str, stdin: bytes, cache: str, environment: str = "") -> Answer:
    """Sends the script on stdin, ahead of its own input."""
    mark = new_mark()
    # The script never returns, so the last command says that it has not arrived.
    command = f"{heading(mode, module, mark)} [ -t 0 ] || {{ {shell.READ_SCRIPT}; }}; echo ${{r_mark}} unusable"
    stdin = script(mode, cache, environment, action.spare_cache()).encode(errors="surrogateescape") + stdin

    connection = action.connection
    with contextlib.ExitStack() as changes:
        # Without this, the local connection would keep stdin for a password.
        changes.enter_context(overridden(connection, "pipelining", True))
        if mode == "run":
            changes.enter_context(_sent_once(connection))
        if action.keeps_channel:
            changes.enter_context(channel.in_place_of_ssh(connection, is_repeatable=mode != "run"))
        return Answer(_execute(action, command, stdin), mark)


def run_transferred(action: Launcher, module: str, script_path: str) -> Answer:
    """Runs a script that Ansible has put on the host."""
    mark = new_mark()
    source = shell.quoted(script_path)
    command = f"{heading('transferred', module, mark)} {{ {shell.READ_SCRIPT}; }} <{source}; echo ${{r_mark}} damaged"
    with without_retries(action.connection):
        return Answer(_execute(action, command), mark)


def platform(action: Launcher) -> str:
    """Marked, since the user's shell may print text of its own."""
    mark = new_mark()
    output = _execute(action, f'{PLATFORM} r_identify; echo {mark} platform "$r_platform"', with_become=False)
    return Answer(output, mark).statuses.get(Status.PLATFORM, "")


def _execute(action: Launcher, command: str, stdin: bytes | None = None, with_become: bool = True) -> Result:
    if getattr(action.shell, "SHELL_FAMILY", "sh") != "sh":
        command = f"/bin/sh -c {shlex.quote(command)}"
    return action.execute(command, stdin, with_become)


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
def _sent_once(connection: Connection) -> Iterator[None]:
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
