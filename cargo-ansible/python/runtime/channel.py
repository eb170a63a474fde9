"""Sends the launcher's commands through a kept channel, where the `ssh` connection would start a new `ssh` for each.

Ansible still builds every command, `become` included. Only the way to the host differs.
"""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator

import ansible.plugins.connection
from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.module_utils.common.text.converters import to_bytes
from ansible.utils.display import Display

from . import compat, keeper, shell
from .build import read
from .exchange import Exchange, Lost
from .interfaces import Become, Connection, Output
from .keeper import Unavailable
from .lease import Lease, borrow

SSH_PLUGIN = os.path.join(os.path.dirname(ansible.plugins.connection.__file__), "ssh.py")
SERVER = shell.one_line(read("channel.sh")).encode() + b"\n"
# Any login shell can run this. `exit` keeps that shell alive, as channel.sh reads its environment.
START_SERVER = f"env -i PATH=\"$PATH\" /bin/sh -c '{shell.READ_SCRIPT}' rust-channel; exit"
# A connection can die unnoticed while it is idle. After this long, a round trip is spent on finding out.
TRUSTED_SECONDS = 2


@contextlib.contextmanager
def commands_through(connection: Connection, exec_command: Callable[..., Output]) -> Iterator[None]:
    """Within the block, the connection sends its commands with this function."""
    original = connection.exec_command
    connection.exec_command = exec_command
    try:
        yield
    finally:
        connection.exec_command = original


@contextlib.contextmanager
def in_place_of_ssh(connection: Connection, is_repeatable: bool) -> Iterator[None]:
    """Within the block, the connection's commands take the channel whenever it is available."""
    if getattr(sys.modules.get(type(connection).__module__), "__file__", None) != SSH_PLUGIN:
        yield
        return
    through_ssh = connection.exec_command

    def exec_command(cmd: str, in_data: bytes | None = None, *others: object, **options: object) -> Output:
        try:
            return _execute(connection, cmd, in_data, is_repeatable)
        except Unavailable as reason:
            Display().vvv(f"CHANNEL: not used, as {reason}", host=connection.host)
        return through_ssh(cmd, in_data, *others, **options)

    with commands_through(connection, exec_command):
        yield


def _execute(connection: Connection, command: str, stdin: bytes | None, is_repeatable: bool) -> Output:
    if not stdin or "\n" in command:
        raise Unavailable("it cannot carry this command")
    try:
        ssh_command = compat.ssh_command(connection, START_SERVER)
        # The same allowance as in the `ssh` connection.
        timeout = connection.get_option("timeout") + 2
    except Exception as error:
        raise Unavailable(f"Ansible did not give its ssh command: {error}") from error

    with borrow(ssh_command, timeout) as lease:
        if lease.is_new or lease.idle_seconds > TRUSTED_SECONDS:
            _greet(lease, timeout)
        Display().vvv(f"CHANNEL: EXEC {command}", host=connection.host)
        exchange = Exchange(lease.pipes, command.encode(errors="surrogateescape"))
        try:
            has_escalated = _send_input(exchange, stdin, connection.become, timeout)
            exchange.finish()
            output = exchange.result()
        except Lost:
            if is_repeatable or not exchange.has_begun:
                raise Unavailable("it has closed") from None
            raise AnsibleConnectionFailure("The connection to the host was lost during the task.") from None
        lease.outcome = keeper.KEEP

    if connection.become and not has_escalated:
        _raise_password_error(connection.become, output)
    return output


def _greet(lease: Lease, timeout: float) -> None:
    """Makes sure that the host answers, and discards whatever its login shell has printed."""
    try:
        Exchange(lease.pipes, b"", preamble=SERVER if lease.is_new else b"").finish(timeout)
    except (Lost, TimeoutError):
        if lease.is_new:
            lease.outcome = keeper.GIVE_UP
        raise Unavailable("the host does not answer on it") from None


def _send_input(exchange: Exchange, stdin: bytes, become: Become | None, timeout: float) -> bool:
    """Gives False if `become` has ended without starting its command."""
    if not become or not become.success:
        exchange.send(stdin, is_last=True)
        return True
    if _never_asks(become):
        exchange.send(stdin, is_last=True)
        return _escalate(exchange, become, timeout)

    # Input that came any sooner could be taken for a password.
    has_escalated = _escalate(exchange, become, timeout)
    exchange.send(stdin if has_escalated else b"\n", is_last=True)
    return has_escalated


def _never_asks(become: Become) -> bool:
    if become.name != "sudo" or become.prompt:
        return False
    flags = (become.get_option("become_flags") or "").split()
    return "-n" in flags or "--non-interactive" in flags


def _escalate(exchange: Exchange, become: Become, timeout: float) -> bool:
    """Waits for `become` to start its command, and answers its prompt if there is one."""
    streams = (exchange.stdout, exchange.stderr)
    has_answered = False
    while not any(stream.take_line(become.check_success) for stream in streams):
        if exchange.has_exited():
            return False
        if exchange.stdout.has_ended:
            raise Lost
        if become.expect_prompt() and any(stream.take_line(become.check_password_prompt) for stream in streams):
            if has_answered:
                raise AnsibleError(f"Incorrect {become.name} password")
            password = to_bytes(become.get_option("become_pass"), errors="surrogate_or_strict")
            exchange.send(password + b"\n", is_last=False)
            has_answered = True
        try:
            exchange.advance(timeout)
        except TimeoutError:
            raise AnsibleConnectionFailure(f"Timeout ({timeout}s) waiting for privilege escalation prompt") from None
    return True


def _raise_password_error(become: Become, output: Output) -> None:
    _code, stdout, stderr = output
    if become.check_incorrect_password(stdout + stderr):
        raise AnsibleError(f"Incorrect {become.name} password")
    if become.check_missing_password(stdout + stderr):
        raise AnsibleError(f"Missing {become.name} password")
