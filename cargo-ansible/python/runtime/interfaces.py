"""The public parts of Ansible's objects that this package uses. Ansible ships no types for them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol

# A task's options, a task's result, and a playbook's variables. Their values are whatever the user wrote.
Arguments = dict[str, Any]
Result = dict[str, Any]
Variables = Mapping[str, Any]
# A command's exit code, stdout and stderr.
Output = tuple[int, bytes, bytes]


class Task(Protocol):
    action: str
    args: Arguments
    async_val: int
    check_mode: bool
    collections: list[str]
    delegate_to: str | None
    diff: bool
    no_log: bool
    poll: int
    copy: Callable[[], Task]
    get_path: Callable[[], str]


class Become(Protocol):
    name: str
    prompt: str
    # What it prints once it has started its command. Ansible sets this only if it has put `become` into the command.
    success: str
    get_option: Callable[[str], str | None]
    expect_prompt: Callable[[], bool]
    check_success: Callable[[bytes], bool]
    check_password_prompt: Callable[[bytes], bool]
    check_incorrect_password: Callable[[bytes], bool]
    check_missing_password: Callable[[bytes], bool]


class Connection(Protocol):
    host: str
    transport: str
    become: Become | None
    has_pipelining: bool
    has_native_async: bool
    exec_command: Callable[..., Output]
    fetch_file: Callable[[str, str], None]
    get_option: Callable[[str], Any]
    set_option: Callable[[str, object], None]


class Shell(Protocol):
    # The task's temporary directory on the host, which Ansible removes at the end.
    tmpdir: str | None
    join_path: Callable[[str, str], str]


class Templar(Protocol):
    template: Callable[[object], Any]
    copy_with_new_env: Callable[..., Templar]


class Loader(Protocol):
    get_basedir: Callable[[], str]
    path_dwim_relative_stack: Callable[[list[str], str, str], str]


class ActionPlugin(Protocol):
    run: Callable[..., Result]
    cleanup: Callable[[], None]
