"""Runs launch.sh on the managed host, and reads its answer."""

from __future__ import annotations

import contextlib
import os
import shlex

from . import channel, compat, connections, hiding, shell
from .answer import Answer, Status
from .build import BUILD, Executable, read
from .interfaces import Result

PLATFORM = shell.one_line(read("platform.sh"))
LAUNCH = shell.one_line(read("launch.sh"))
STORE = shell.one_line(read("store.sh"))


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


class Host:
    def __init__(self, action: compat.Action, keeps_channel: bool) -> None:
        self._action = action
        self._keeps_channel = keeps_channel

    def run(self, mode: str, module: str, stdin: bytes, cache: str, environment: str = "") -> Answer:
        """Sends the script on stdin, ahead of its own input."""
        mark = new_mark()
        # The script never returns, so the last command says that it has not arrived.
        command = f"{heading(mode, module, mark)} [ -t 0 ] || {{ {shell.READ_SCRIPT}; }}; echo ${{r_mark}} unusable"
        stdin = script(mode, cache, environment, self._spare_cache()).encode(errors="surrogateescape") + stdin

        connection = self._action.connection
        with contextlib.ExitStack() as changes:
            # Without this, the local connection would keep stdin for a password.
            changes.enter_context(connections.overridden(connection, "pipelining", True))
            if mode == "run":
                changes.enter_context(connections.sent_once(connection))
            if self._keeps_channel:
                changes.enter_context(channel.in_place_of_ssh(connection, is_repeatable=mode != "run"))
            return Answer(self._execute(command, stdin), mark)

    def run_transferred(self, module: str, script_path: str) -> Answer:
        """Runs a script that Ansible has put on the host."""
        mark = new_mark()
        read_script = f"{{ {shell.READ_SCRIPT}; }} <{shell.quoted(script_path)}"
        command = f"{heading('transferred', module, mark)} {read_script}; echo ${{r_mark}} damaged"
        with connections.without_retries(self._action.connection):
            return Answer(self._execute(command), mark)

    def platform(self) -> str:
        """Marked, since the user's shell may print text of its own."""
        mark = new_mark()
        output = self._execute(f'{PLATFORM} r_identify; echo {mark} platform "$r_platform"', with_become=False)
        return Answer(output, mark).statuses.get(Status.PLATFORM, "")

    def _spare_cache(self) -> str:
        """For a become user without a home. A transfer to such a user would need ACLs, and go to the same place."""
        if not self._action.becomes_unprivileged():
            return ""
        return f"{self._action.get_shell_option('system_tmpdirs')[0]}/ansible-rust"

    def _execute(self, command: str, stdin: bytes | None = None, with_become: bool = True) -> Result:
        if getattr(self._action.shell, "SHELL_FAMILY", "sh") != "sh":
            command = f"/bin/sh -c {shlex.quote(command)}"
        with hiding.withholding_output():
            return self._action.execute(command, stdin, with_become)
