"""The three ways to start a module on its host: from the cache, from a transfer, and as a job."""

from __future__ import annotations

import shlex

from ansible import constants
from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure, AnsibleError
from ansible.utils.display import Display

from . import compat, connections, host
from .answer import Answer, Status
from .build import NoExecutable, executable_for
from .host_variables import HostVariables
from .interfaces import Arguments, Result

CACHE_VARIABLE = "ansible_rust_cache"
CHANNEL_VARIABLE = "ansible_rust_keep_channel"
DEFAULT_CACHE = "~/.ansible/rust"


class CannotStart(AnsibleActionFail):
    """The host cannot run the executable, and so the module has not run."""


class Delivery:
    """Of one module to the host of one task."""

    def __init__(self, action: compat.Action, variables: HostVariables, module: str) -> None:
        self._action = action
        self._module = module
        self._host = host.Host(action, keeps_channel=variables.switch(CHANNEL_VARIABLE) is not False)
        # The empty string if there is to be none.
        self.cache = _cache_folder(variables)
        if constants.DEFAULT_KEEP_REMOTE_FILES or not connections.has_stdin(action.connection):
            self.cache = ""
        # What `become` has said, if it would not start the script.
        self._refusal: Answer | None = None

    def run_from_cache(self, arguments: Arguments) -> Result | None:
        """Gives None only if the module has certainly not run."""
        answer = self._ask_cache("run", compat.encode_arguments(arguments), self._environment())
        return self._action.read_result(answer.output) if answer else None

    def run_from_transfer(self, arguments: Arguments) -> Result:
        try:
            folder = self._action.remote_folder()
            script = host.script("transferred", folder, self._environment()).encode(errors="surrogateescape")
            self._transfer({"arguments": compat.encode_arguments(arguments), "launch": script})
        except AnsibleError as error:
            # The cause of both, such as a user who does not exist, is in what `become` has said.
            if self._refusal and not isinstance(error, (AnsibleConnectionFailure, NoExecutable)):
                return self._action.read_result(self._refusal.output)
            raise
        answer = self._host.run_transferred(self._module, self._action.shell.join_path(folder, "launch"))
        if not answer.says(Status.STARTED):
            _raise_refusal(answer, "remote_tmp (the variable ansible_remote_tmp)")
        return self._action.read_result(answer.output)

    def start_job(self, arguments: Arguments) -> Result:
        """Ansible's job wrapper starts the module's Python file, which starts the executable."""
        answer = self._ask_cache("probe", b"") if self.cache else None
        if answer and not answer.says(Status.READY):
            return self._action.read_result(answer.output)
        if answer:
            mode, folder = "run", "=" + answer.statuses[Status.READY]
        else:
            mode, folder = "transferred", self._action.remote_folder()
            self._transfer({})
        mark = host.new_mark()
        command = f"{host.heading(mode, self._module, mark)} {host.script(mode, folder)}"
        arguments["_ansible_rust_launch"] = {"command": command, "mark": mark}

        with connections.without_retries(self._action.connection):
            return self._action.start_job_with_uploads(arguments)

    def _environment(self) -> str:
        """For a POSIX shell. Ansible would write it for the host's, which may be fish."""
        variables = self._action.environment()
        return " ".join(f"{shlex.quote(name)}={shlex.quote(value)}" for name, value in variables.items())

    def _ask_cache(self, mode: str, stdin: bytes, environment: str = "") -> Answer | None:
        """Fills the cache if need be. Gives None only if the module has certainly not run."""
        answer = self._host.run(mode, self._module, stdin, self.cache, environment)
        if answer.says(Status.MISSING):
            with open(executable_for(answer.statuses[Status.PLATFORM])[0], "rb") as executable:
                answer = self._host.run("store", self._module, executable.read(), self.cache)
            if answer.says(Status.STORED):
                answer = self._host.run(mode, self._module, stdin, self.cache, environment)
        if answer.says(Status.STARTED):
            return answer

        _raise_refusal(answer, f"the variable {CACHE_VARIABLE}")
        statuses = answer.statuses
        if Status.LACKS in statuses:
            Display().warning(f"Not using the cache, as the host lacks these programs: {statuses[Status.LACKS]}.")
        elif Status.EXPOSED in statuses:
            Display().warning(f"Not using the cache {statuses[Status.EXPOSED]}: it is not private to its user.")
        if not answer.has_certainly_not_run(uses_become=bool(self._action.connection.become)):
            return answer
        self._refusal = answer if answer.has_failed_before_the_script() else None
        return None

    def _transfer(self, contents: dict[str, bytes]) -> None:
        """Ansible's ordinary way: the executable and other files, in a temporary directory."""
        path, record = executable_for(self._host.platform())
        self._action.upload({record["file"]: path, **contents})


def _cache_folder(variables: HostVariables) -> str:
    setting = variables.switch_or_text(CACHE_VARIABLE)
    if setting is False:
        return ""
    if not isinstance(setting, str):
        return DEFAULT_CACHE
    if not setting.startswith(("/", "~/")):
        raise AnsibleActionFail(f"{CACHE_VARIABLE} must be false, or start with / or ~/, but it is {setting!r}.")
    return setting


def _raise_refusal(answer: Answer, setting: str) -> None:
    statuses = answer.statuses
    if Status.UNBUILT in statuses:
        executable_for(statuses[Status.PLATFORM])
    if Status.NOEXEC in statuses:
        raise CannotStart(
            f"Programs cannot run from {statuses[Status.NOEXEC]}, which seems to be mounted noexec. "
            f"Set {setting} to a directory where they can."
        )
    if Status.DAMAGED in statuses and "cksum" in statuses.get(Status.LACKS, ""):
        raise CannotStart("The host needs the program cksum or sha256sum, to verify the executable.")
    if Status.DAMAGED in statuses:
        raise CannotStart("The executable did not reach the host whole, and was not run. Is its disk full?")
