"""The action plugin behind every module of the collection."""

from __future__ import annotations

import os
import shlex

from ansible import constants
from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure, AnsibleError
from ansible.utils.display import Display

from . import compat, hiding, host, marks, memory, relay, sealed, sessions
from .answer import Answer, Status
from .build import BUILD, NoExecutable, executable_for, require_whole
from .interfaces import Arguments, Result, Variables

CACHE_VARIABLE = "ansible_rust_cache"
CHANNEL_VARIABLE = "ansible_rust_keep_channel"
SANDBOX_VARIABLE = "ansible_rust_sandbox"
DEFAULT_CACHE = "~/.ansible/rust"
BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)

compat.warm_up()


class Launcher(compat.Action):
    # What `become` has said, if it would not start the script.
    _refusal: Answer | None = None
    keeps_channel = True
    _remembers = False
    # Those in the results that it has read, if any of them must be hidden.
    returned_secrets: list[str] | None = None
    rust_name: str

    def run(self, tmp: None = None, task_vars: Variables | None = None) -> Result:
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        with compat.explaining_changes():
            try:
                result = self._run_plugin()
            finally:
                self.remove_remote_folder()
        for deprecated in BUILD["deprecated_returns"].get(self.rust_name, []):
            marks.mark_deprecated(result, deprecated["path"], deprecated["notice"])
        if self.returned_secrets is not None:
            hiding.hide(result, self.task, self.host_name())
        return result

    def add_settings(self, module: str, arguments: Arguments) -> None:
        super().add_settings(module, arguments)
        arguments.setdefault(hiding.ARGUMENT, hiding.argument(self.task))

    def execute(self, command: str, stdin: bytes | None = None, with_become: bool = True) -> Result:
        with hiding.withholding_output():
            return super().execute(command, stdin, with_become)

    def read_result(self, output: Result) -> Result:
        result = super().read_result(output)
        secrets = hiding.take_secrets(result, output["stdout"])
        if secrets is not None:
            self.returned_secrets = [*(self.returned_secrets or []), *secrets]
        return result

    def _run_plugin(self) -> Result:
        return self.run_module(self.rust_name, self.task.args)

    def run_module(self, name: str, task_args: Arguments, demands_sandbox: bool = False) -> Result:
        require_whole()
        if self.is_for_windows():
            raise host.CannotStart(f"{BUILD['collection']} runs on POSIX hosts only.")
        arguments = dict(task_args)
        # These are the launcher's alone to give.
        arguments.pop(sessions.ARGUMENT, None)
        arguments.pop(memory.ARGUMENT, None)
        arguments.pop(relay.ARGUMENT, None)
        if BUILD["modules"][name]:
            from .controller_files import collect

            arguments["_ansible_controller_files"] = collect(self, BUILD["modules"][name], arguments)
        arguments["_ansible_rust_secrets"] = compat.secrets_in(task_args)
        arguments[hiding.ARGUMENT] = hiding.argument(self.task, is_trial=demands_sandbox)
        sandbox = self._switch(SANDBOX_VARIABLE)
        if sandbox is None and demands_sandbox:
            sandbox = True
        if sandbox is not None:
            arguments["_ansible_rust_sandbox"] = sandbox
        self.keeps_channel = self._switch(CHANNEL_VARIABLE) is not False
        # A trial is compared with Python, which knows of no prediction.
        self._remembers = (
            memory.applies(self.task) and not demands_sandbox and self._switch(memory.VARIABLE) is not False
        )
        cache = self._cache()
        if self.task.async_val:
            return self._start_job(name, arguments, cache)
        spelt = self.task.action if name == self.rust_name else name
        self.add_settings(spelt, arguments)
        if arguments.get("_ansible_socket"):
            with relay.serving(arguments["_ansible_socket"]) as socket:
                return self._run_and_wait(name, {**arguments, relay.ARGUMENT: socket}, cache)
        return self._run_and_wait(name, arguments, cache)

    def _run_and_wait(self, name: str, arguments: Arguments, cache: str) -> Result:
        # For a POSIX shell. Ansible would write it for the host's, which may be fish.
        environment = " ".join(f"{shlex.quote(key)}={shlex.quote(value)}" for key, value in self.environment().items())
        result = None
        if cache:
            shelves = sessions.shelves(self._owner) + (memory.shelves(self._owner) if self._remembers else [])
            result = sealed.run_with(
                shelves, lambda sent: self._run_from_cache(name, arguments | sent, cache, environment)
            )
        is_transferred = result is None
        if result is None:
            # These arguments go to the host's disk, so they get no key for sessions or predictions.
            answer = self._from_transfer(name, compat.encode_arguments(arguments), environment)
            result = self.read_result(answer.output)
        if self._remembers:
            memory.report_loss(result, is_transferred)
        return result

    def _run_from_cache(self, name: str, arguments: Arguments, cache: str, environment: str) -> Result | None:
        """Gives None only if the module has certainly not run."""
        answer = self._from_cache("run", name, compat.encode_arguments(arguments), cache, environment)
        return self.read_result(answer.output) if answer else None

    def host_name(self) -> str:
        """The inventory's name for the host that runs the task."""
        return str(self.task.delegate_to or self.task_vars.get("inventory_hostname"))

    def _owner(self) -> list[object]:
        """The host that runs the task, and the user that it runs as."""
        connection = self.connection
        address, port = self.address_in_play()
        address = host.option(connection, "host") or host.option(connection, "remote_addr") or address
        port = host.option(connection, "port") or port
        become = [connection.become.name, self.get_become_option("become_user")] if connection.become else None
        return [self.host_name(), connection.transport, address, port, self.remote_user(), become]

    def variable(self, name: str) -> object:
        """A variable of the host that runs the task, or else the environment variable of that name in capitals."""
        variables = self.task_vars
        if self.task.delegate_to:
            variables = variables.get("ansible_delegated_vars", {}).get(self.task.delegate_to, variables)
        if name not in variables:
            return os.environ.get(name.upper())
        return self.templar.copy_with_new_env(available_variables=variables).template(variables[name])

    def setting(self, name: str) -> bool | str | None:
        value = self.variable(name)
        if value is None:
            return None
        return BOOLEANS.get(str(value).lower(), str(value))

    def _switch(self, name: str) -> bool | None:
        setting = self.setting(name)
        if isinstance(setting, str):
            raise AnsibleActionFail(f"{name} must be true or false, but it is {setting!r}.")
        return setting

    def _cache(self) -> str:
        """The cache directory, or the empty string if there is to be none."""
        setting = self.setting(CACHE_VARIABLE)
        if setting is False:
            return ""
        if not isinstance(setting, str):
            setting = DEFAULT_CACHE
        if not setting.startswith(("/", "~/")):
            raise AnsibleActionFail(f"{CACHE_VARIABLE} must be false, or start with / or ~/, but it is {setting!r}.")
        if constants.DEFAULT_KEEP_REMOTE_FILES or not host.has_stdin(self.connection):
            return ""
        return setting

    def _from_cache(self, mode: str, name: str, stdin: bytes, cache: str, environment: str = "") -> Answer | None:
        """Fills the cache if need be. Gives None only if the module has certainly not run."""
        answer = host.run(self, mode, name, stdin, cache, environment)
        if answer.says(Status.MISSING):
            with open(executable_for(answer.statuses[Status.PLATFORM])[0], "rb") as executable:
                answer = host.run(self, "store", name, executable.read(), cache)
            if answer.says(Status.STORED):
                answer = host.run(self, mode, name, stdin, cache, environment)
        if answer.says(Status.STARTED):
            return answer

        self._raise_refusal(answer, f"the variable {CACHE_VARIABLE}")
        statuses = answer.statuses
        if Status.LACKS in statuses:
            Display().warning(f"Not using the cache, as the host lacks these programs: {statuses[Status.LACKS]}.")
        elif Status.EXPOSED in statuses:
            Display().warning(f"Not using the cache {statuses[Status.EXPOSED]}: it is not private to its user.")
        if not answer.has_certainly_not_run(uses_become=bool(self.connection.become)):
            return answer
        self._refusal = answer if answer.has_failed_before_the_script() else None
        return None

    def spare_cache(self) -> str:
        """For a become user without a home. A transfer to such a user would need ACLs, and go to the same place."""
        if not self.becomes_unprivileged():
            return ""
        return f"{self.get_shell_option('system_tmpdirs')[0]}/ansible-rust"

    def _from_transfer(self, name: str, arguments: bytes, environment: str) -> Answer:
        try:
            folder = self.remote_folder()
            script = host.script("transferred", folder, environment).encode(errors="surrogateescape")
            self._transfer({"arguments": arguments, "launch": script})
        except AnsibleError as error:
            # The cause of both, such as a user who does not exist, is in what `become` has said.
            if self._refusal and not isinstance(error, (AnsibleConnectionFailure, NoExecutable)):
                return self._refusal
            raise
        answer = host.run_transferred(self, name, self.shell.join_path(folder, "launch"))
        if not answer.says(Status.STARTED):
            self._raise_refusal(answer, "remote_tmp (the variable ansible_remote_tmp)")
        return answer

    def _raise_refusal(self, answer: Answer, setting: str) -> None:
        statuses = answer.statuses
        if Status.UNBUILT in statuses:
            executable_for(statuses[Status.PLATFORM])
        if Status.NOEXEC in statuses:
            raise host.CannotStart(
                f"Programs cannot run from {statuses[Status.NOEXEC]}, which seems to be mounted noexec. "
                f"Set {setting} to a directory where they can."
            )
        if Status.DAMAGED in statuses and "cksum" in statuses.get(Status.LACKS, ""):
            raise host.CannotStart("The host needs the program cksum or sha256sum, to verify the executable.")
        if Status.DAMAGED in statuses:
            raise host.CannotStart("The executable did not reach the host whole, and was not run. Is its disk full?")

    def _transfer(self, contents: dict[str, bytes]) -> None:
        """Ansible's ordinary way: the executable and other files, in a temporary directory."""
        path, record = executable_for(host.platform(self))
        self.upload({record["file"]: path, **contents})

    def _start_job(self, name: str, arguments: Arguments, cache: str) -> Result:
        """Ansible's job wrapper starts the module's Python file, which starts the executable."""
        answer = self._from_cache("probe", name, b"", cache) if cache else None
        if answer and not answer.says(Status.READY):
            return self.read_result(answer.output)
        if answer:
            mode, folder = "run", "=" + answer.statuses[Status.READY]
        else:
            mode, folder = "transferred", self.remote_folder()
            self._transfer({})
        mark = host.new_mark()
        command = f"{host.heading(mode, name, mark)} {host.script(mode, folder)}"
        arguments["_ansible_rust_launch"] = {"command": command, "mark": mark}

        with host.without_retries(self.connection):
            return self.start_job_with_uploads(arguments)
