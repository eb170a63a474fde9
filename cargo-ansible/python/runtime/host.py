"""Runs launch.sh on the managed host, and reads its answer."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
from collections.abc import Iterator
from typing import Any

from .build import BUILD, FOLDER

STATUS_LINE = re.compile(r"\r?\n?(rust-[0-9a-f]{16}) (\w+) ?([^\r\n]*)\r?\n")
# What ssh says when it has failed before it could send a command.
NEVER_CONNECTED = re.compile(r"ssh: (connect to host|Could not resolve)|exchange_identification|during banner exchange")
TERMINAL_OPTION = re.compile(r"-t+|(-o)?requesttty[= ]+(yes|force)", re.I)
# Under `sudo -i` or `-s` a further shell expands whatever reads $name, even in quotes, so no command may hold that.
ESCAPES = {ord(special): "\\" + special for special in '"\\`'} | {ord("$"): '\\$""'}
VARIABLE = re.compile(r"\$(\w+)")


def _one_line(script: str) -> str:
    """Some login shells cannot take a line break inside quotes."""
    parts = []
    for line in map(str.strip, script.splitlines()):
        if not line or line.startswith("#"):
            continue
        takes_semicolon = not line.endswith(("{", ";;", " in", "then", "else", "do"))
        parts.append(line + ";" if takes_semicolon else line)
    return " ".join(parts)


def _quoted(text: str) -> str:
    """In double quotes, since each shell on the way multiplies single ones."""
    return '"' + text.translate(ESCAPES) + '"'


with open(os.path.join(FOLDER, "launch.sh"), encoding="utf-8") as _file:
    SCRIPT = VARIABLE.sub(r"${\1}", _one_line(_file.read()).rstrip(";"))


class Answer:
    """The script's statuses with their details, and the output that is not the script's own."""

    def __init__(self, output: dict[str, Any], mark: str) -> None:
        own = [line for line in STATUS_LINE.finditer(output["stdout"]) if line[1] == mark]
        self.statuses: dict[str, str] = {line[2]: line[3] for line in own}
        stdout = STATUS_LINE.sub(lambda line: "\n" if line[1] == mark else line[0], output["stdout"])
        rc = int(self.statuses.get("exit", output["rc"]))
        self.output = {"rc": rc, "stdout": stdout, "stderr": output["stderr"]}


def _case_arm(record: dict[str, Any]) -> str:
    """The arm of a shell's `case` that selects one executable by the host's platform."""
    pattern = "|".join(_quoted(name) for name in record["platforms"])
    return f"{pattern}) r_file={record['file']} r_sum={_quoted(record['cksum'])} ;;"


def command(mode: str, mark: str, **variables: str) -> str:
    cases = " ".join(_case_arm(record) for record in BUILD["executables"])
    values = {"mode": mode, "mark": mark, "cache": "", "module": "", "environment": "", **variables}
    settings = " ".join(f"r_{name}={_quoted(value)}" for name, value in values.items())
    return f"{settings}; r_select() {{ case ${{r_platform}} in {cases} *) false ;; esac; }}; {SCRIPT}"


def new_mark() -> str:
    return "rust-" + os.urandom(8).hex()


def run(action: Any, mode: str, stdin: bytes | None, **variables: str) -> Answer:
    if mode in ("run", "transferred"):
        # ssh would send the command again after losing the connection in mid-run.
        with overridden(action._connection, "reconnection_retries", 0):
            return _run(action, mode, stdin, variables)
    return _run(action, mode, stdin, variables)


def _run(action: Any, mode: str, stdin: bytes | None, variables: dict[str, str]) -> Answer:
    mark = new_mark()
    # Without this, the local connection would keep stdin for a password.
    pipelining = overridden(action._connection, "pipelining", True) if stdin else contextlib.nullcontext()
    with pipelining:
        output = action._low_level_execute_command(command(mode, mark, **variables), in_data=stdin)
        return Answer(output, mark)


def platform(action: Any) -> str:
    """Marked, since the user's shell may print text of its own."""
    mark = new_mark()
    output = action._low_level_execute_command(f'echo {mark} platform "$(uname -sm)"', sudoable=False)
    return Answer(output, mark).statuses.get("platform") or "a host without uname"


def option(connection: Any, name: str) -> Any:
    try:
        return connection.get_option(name)
    except (KeyError, AttributeError):
        return None


@contextlib.contextmanager
def overridden(connection: Any, name: str, value: Any) -> Iterator[None]:
    original = option(connection, name)
    if original is None or original == value:
        yield
        return
    connection.set_option(name, value)
    try:
        yield
    finally:
        connection.set_option(name, original)


def has_stdin(connection: Any) -> bool:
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
