"""Every use of Ansible's private parts, which any release may change. It has no public ones for these jobs."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import traceback
from collections.abc import Callable, Iterator
from typing import Any

from ansible import constants
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from . import marks
from .build import BUILD
from .interfaces import ActionPlugin, Arguments, Connection, Loader, Result, Shell, Task, Templar, Variables


@contextlib.contextmanager
def explaining_changes() -> Iterator[None]:
    """Turns a name or a signature that this file misses into advice. A fault anywhere else stays what it is."""
    try:
        yield
    except (AttributeError, ImportError, TypeError) as error:
        innermost_frame = list(traceback.walk_tb(error.__traceback__))[-1][0]
        if innermost_frame.f_globals is not globals():
            raise
        raise AnsibleActionFail(
            f"{BUILD['collection']} seems not to work with this release of ansible-core. "
            f"Its author must rebuild it with a newer `cargo ansible`. The cause: {error}"
        ) from error


class Action(ActionBase):
    """An action plugin, with a name of our own for each private part."""

    _supports_async = True
    _is_starting_job = False
    task_vars: Variables

    @property
    def task(self) -> Task:
        task: Task = self._task
        return task

    @property
    def connection(self) -> Connection:
        connection: Connection = self._connection
        return connection

    @property
    def shell(self) -> Shell:
        shell: Shell = self._connection._shell
        return shell

    @property
    def loader(self) -> Loader:
        loader: Loader = self._loader
        return loader

    @property
    def templar(self) -> Templar:
        templar: Templar = self._templar
        return templar

    def is_for_windows(self) -> bool:
        return getattr(self.shell, "_IS_WINDOWS", False)

    def address_in_play(self) -> tuple[str | None, int | None]:
        """The host's address and port, for a connection that has no options for them."""
        return self._play_context.remote_addr, self._play_context.port

    def remote_user(self) -> str | None:
        user: str | None = self._get_remote_user()
        return user

    def becomes_unprivileged(self) -> bool:
        return bool(self._is_become_unprivileged())

    def environment(self) -> dict[str, str]:
        """The task's keyword of that name."""
        variables: dict[object, object] = {}
        self._compute_environment_string(variables)
        return {str(name): str(value) for name, value in variables.items()}

    def add_settings(self, module: str, arguments: Arguments) -> None:
        """Adds `_ansible_check_mode` and the like."""
        self._update_module_args(module, arguments, self.task_vars)

    def execute(self, command: str, stdin: bytes | None = None, with_become: bool = True) -> Result:
        """Gives the command's `rc`, `stdout` and `stderr`."""
        output: Result = self._low_level_execute_command(command, in_data=stdin, sudoable=with_become)
        return output

    def expand_home(self, remote_path: str) -> str:
        return str(self._remote_expand_user(remote_path))

    def remote_folder(self) -> str:
        """The task's temporary directory on the host, which this makes if need be."""
        return self.shell.tmpdir or str(self._make_tmp_path())

    def remove_remote_folder(self) -> None:
        if self.shell.tmpdir:
            self._remove_tmp_path(self.shell.tmpdir)

    def upload(self, sources: dict[str, bytes | str]) -> None:
        """Fills that directory for the user that the task runs as. A source is content, or a local file's path."""
        folder = self.remote_folder()
        paths = [folder]
        for name, source in sources.items():
            path = self.shell.join_path(folder, name)
            if isinstance(source, bytes):
                self._transfer_data(path, source)
            else:
                self._transfer_file(source, path)
            paths.append(path)
        self._fixup_perms2(paths, self.remote_user())

    def run_python_module(self, arguments: Arguments, is_job: bool) -> Result:
        """As Ansible runs a module that has no action plugin."""
        result: Result = self._execute_module(module_args=arguments, task_vars=self.task_vars, wrap_async=is_job)
        return result

    def start_job_with_uploads(self, arguments: Arguments) -> Result:
        """The job takes the task's temporary directory over."""
        self._is_starting_job = True
        result = self.run_python_module(arguments, is_job=True)
        self._is_starting_job = False
        if not result.get("failed"):
            self.shell.tmpdir = None
        return result

    def _fixup_perms2(self, *arguments: object, **options: object) -> object:
        """Ansible calls this between a job's last upload and its start.

        The job's wrapper removes the uploads when it ends, and one of them holds the module's arguments. For that,
        an unprivileged become user must be able to write to their directory.
        """
        paths = super()._fixup_perms2(*arguments, **options)
        if self._is_starting_job and self.becomes_unprivileged():
            self._remote_set_user_facl([self.remote_folder()], self.get_become_option("become_user"), "rwx")
        return paths

    def read_result(self, output: Result) -> Result:
        """Has Ansible read a module's output. On 2.22 this also registers its secrets."""
        profile = ["legacy"] if marks.MARKS_TEMPLATES else []  # An argument from 2.19 on.
        parsed = self._parse_returned_data(output, *profile)
        if not isinstance(parsed, dict):
            parsed.remove_internal_keys()
            return dict(parsed.as_result_dict(for_round_trip=True))
        from ansible.vars.clean import remove_internal_keys

        remove_internal_keys(parsed)
        for stream in ("stdout", "stderr"):
            if stream in parsed:
                parsed.setdefault(f"{stream}_lines", (parsed[stream] or "").splitlines())
        return dict(marks.untrusted(parsed))

    def action_for(self, module: str, arguments: Arguments) -> ActionPlugin:
        """What Ansible would run if this task called another module."""
        if not marks.MARKS_TEMPLATES and module in constants._ACTION_HAS_CMD and "cmd" in arguments:
            arguments["_raw_params"] = arguments.pop("cmd")  # 2.16 does this as it reads a playbook.
        task = self.task.copy()
        task.action = module
        task.args = marks.untrusted(arguments)

        loaders = self._shared_loader_obj
        found = loaders.module_loader.find_plugin_with_context(module, collection_list=task.collections)
        if found.resolved and found.action_plugin:
            name = found.action_plugin
        elif loaders.action_loader.has_plugin(module, collection_list=task.collections):
            name = module
        else:
            name = "ansible.legacy.normal"
        return self._load_action(name, task)

    def own_action(self) -> ActionPlugin | None:
        """The collection's action plugin that Ansible would have chosen, had the task not been routed to this one."""
        names = [self.task.action]
        collection, dot, short_name = self.task.action.rpartition(".")
        platform = short_name.split("_")[0]
        if platform in constants.NETWORK_GROUP_MODULES:
            names.append(f"{collection}{dot}{platform}")
        for name in names:
            if self._shared_loader_obj.action_loader.has_plugin(name, collection_list=self.task.collections):
                action = self._load_action(name, self.task)
                if not isinstance(action, Action):
                    return action
        return None

    def divert_module(self, action: Any, module: str, run: Callable[[Arguments, Callable[[], Result]], Result]) -> None:
        """Has `run` take the action's calls of the module. It gets the options, and a function that makes the call."""
        execute_module = action._execute_module
        import_module = getattr(action, "_exec_module", None)

        def options(arguments: Arguments | None) -> Arguments:
            given = self.task.args if arguments is None else arguments
            return {key: value for key, value in given.items() if not key.startswith("_ansible_")}

        def diverted(
            module_name: str | None = None, module_args: Arguments | None = None, *more: Any, **named: Any
        ) -> Any:
            call = functools.partial(execute_module, module_name, module_args, *more, **named)
            found = self._shared_loader_obj.module_loader.find_plugin_with_context(
                module_name or self.task.action, collection_list=self.task.collections
            )
            return run(options(module_args), call) if found.resolved_fqcn == module else call()

        action._execute_module = diverted
        # The actions of network platforms import a module, and run it in their own process.
        if import_module:
            action._exec_module = lambda imported: run(options(None), functools.partial(import_module, imported))

    def _load_action(self, name: str, task: Task) -> ActionPlugin:
        action: ActionPlugin = self._shared_loader_obj.action_loader.get(
            name,
            task=task,
            connection=self.connection,
            play_context=self._play_context,
            loader=self.loader,
            templar=self.templar,
            shared_loader_obj=self._shared_loader_obj,
            collection_list=task.collections,
        )
        return action


def ssh_command(connection: Any, remote_command: str) -> list[str]:
    """What the `ssh` connection would run, but without any means of giving a password."""
    program = connection.get_option("ssh_executable")
    connection.host = connection.get_option("host") or connection.host
    command = [os.fsdecode(word) for word in connection._build_command(program, "ssh", connection.host, remote_command)]
    if command[0] != program:  # 2.16 puts sshpass in front, and opens a pipe for it.
        for descriptor in connection.sshpass_pipe:
            os.close(descriptor)
    return command[command.index(program) :]


def decrypt(loader: Any, vault: bytes) -> bytes:
    """In memory: the loader's public way would leave the plain text in a temporary file."""
    return bytes(loader._vault.decrypt(vault))


def engine(templar: Templar) -> Templar:
    """From 2.19 on, only this leaves an undefined value for a later `default` to catch."""
    return getattr(templar, "_engine", templar)


def encode_arguments(arguments: Arguments) -> bytes:
    if marks.MARKS_TEMPLATES:
        from ansible.module_utils.common.json import Direction, get_module_encoder

        return json.dumps(arguments, cls=get_module_encoder("legacy", Direction.CONTROLLER_TO_MODULE)).encode()
    from ansible.parsing.ajson import AnsibleJSONEncoder

    return json.dumps(arguments, cls=AnsibleJSONEncoder, vault_to_text=True).encode()


def register_secrets(secrets: list[str]) -> None:
    try:
        from ansible.module_utils.secrets import register_secret
    except ImportError:  # Before 2.22 the controller cannot mask.
        return
    for secret in secrets:
        register_secret(secret)


def secrets_in(arguments: Arguments) -> list[str]:
    """Those that the controller knows of, such as vaulted text. It tells a Python module of them too."""
    try:
        from ansible.module_utils import secrets
    except ImportError:  # Before 2.22 the controller knows of none.
        return []
    return sorted(secrets._secret_masker.secrets_in_json(encode_arguments(arguments).decode()))


def warm_up() -> None:
    """Fills Ansible's caches once in its main process, which every worker would otherwise do again."""
    with contextlib.suppress(Exception):  # Only time is lost if a release has moved these.
        encode_arguments({})
        from ansible.module_utils.common.json import Direction, get_module_decoder

        get_module_decoder("legacy", Direction.MODULE_TO_CONTROLLER)
        from ansible._internal._task import UnifiedTaskResult

        for source_is_module in (True, False):
            UnifiedTaskResult.get_result_key_to_resolved_field_mapping(source_is_module=source_is_module)
