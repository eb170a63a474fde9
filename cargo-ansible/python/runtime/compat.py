"""What differs between releases of ansible-core."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from typing import Any

import ansible.template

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


@contextlib.contextmanager
def commands_through(connection: Any, exec_command: Callable[..., Any]) -> Iterator[None]:
    """Within the block, the connection sends its commands with this function."""
    original = connection.exec_command
    connection.exec_command = exec_command
    try:
        yield
    finally:
        connection.exec_command = original


def encode_arguments(arguments: dict[str, Any]) -> bytes:
    if MARKS_TEMPLATES:
        from ansible.module_utils.common.json import Direction, get_module_encoder

        return json.dumps(arguments, cls=get_module_encoder("legacy", Direction.CONTROLLER_TO_MODULE)).encode()
    from ansible.parsing.ajson import AnsibleJSONEncoder

    return json.dumps(arguments, cls=AnsibleJSONEncoder, vault_to_text=True).encode()


def task_result(action: Any, output: dict[str, Any]) -> dict[str, Any]:
    """Has Ansible read a module's output. On 2.22 this also registers its secrets."""
    profile = ["legacy"] if MARKS_TEMPLATES else []  # An argument from 2.19 on.
    parsed = action._parse_returned_data(output, *profile)
    if not isinstance(parsed, dict):
        parsed.remove_internal_keys()
        return dict(parsed.as_result_dict(for_round_trip=True))
    from ansible.vars.clean import remove_internal_keys

    remove_internal_keys(parsed)
    for stream in ("stdout", "stderr"):
        if stream in parsed:
            parsed.setdefault(f"{stream}_lines", (parsed[stream] or "").splitlines())
    return dict(untrusted(parsed))


def ssh_command(connection: Any, remote_command: str) -> list[str]:
    """What the `ssh` connection would run, but without any means of giving a password."""
    program = connection.get_option("ssh_executable")
    connection.host = connection.get_option("host") or connection.host
    command = [os.fsdecode(word) for word in connection._build_command(program, "ssh", connection.host, remote_command)]
    if command[0] != program:  # 2.16 puts sshpass in front, and opens a pipe for it.
        for descriptor in connection.sshpass_pipe:
            os.close(descriptor)
    return command[command.index(program) :]


def warm_up() -> None:
    """Fills Ansible's caches once in its main process, which every worker would otherwise do again."""
    encode_arguments({})
    with contextlib.suppress(Exception):  # Only time is lost if a release has moved these.
        from ansible.module_utils.common.json import Direction, get_module_decoder

        get_module_decoder("legacy", Direction.MODULE_TO_CONTROLLER)
        from ansible._internal._task import UnifiedTaskResult

        for source_is_module in (True, False):
            UnifiedTaskResult.get_result_key_to_resolved_field_mapping(source_is_module=source_is_module)


def register_secrets(secrets: list[str]) -> None:
    try:
        from ansible.module_utils.secrets import register_secret
    except ImportError:  # Before 2.22 the controller cannot mask.
        return
    for secret in secrets:
        register_secret(secret)


def secrets_in(arguments: dict[str, Any]) -> list[str]:
    """Those that the controller knows of, such as vaulted text. It tells a Python module of them too."""
    try:
        from ansible.module_utils import secrets
    except ImportError:  # Before 2.22 the controller knows of none.
        return []
    return sorted(secrets._secret_masker.secrets_in_json(encode_arguments(arguments).decode()))
