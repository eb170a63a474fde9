"""Actions: Rust on the controller, which can also reach the managed host."""

from __future__ import annotations

import base64
import json
import os
import tempfile

from ansible import constants
from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure, AnsibleError

from . import compat, coprocess, values
from .interfaces import Arguments, Result
from .launcher import Launcher
from .services import Services


class Action(Launcher):
    def _run_plugin(self) -> Result:
        name = self.rust_name
        if self.task.async_val:
            raise AnsibleActionFail(f"{name} runs on the controller, and does not support async.")
        arguments = dict(self.task.args)
        self.add_settings(self.task.action, arguments)
        arguments.update(_ansible_tmpdir=constants.DEFAULT_LOCAL_TMP, _ansible_keep_remote_files=False)
        environment = self.environment()
        services = HostServices(self)
        try:
            result = services.call("action", name, [environment], json.loads(compat.encode_arguments(arguments)))
        except (coprocess.PluginError, values.UnsendableError) as error:
            result = {"failed": True, "msg": f"{name}: {error}"}
        if result["failed"] and isinstance(services.last_error, AnsibleConnectionFailure):
            raise services.last_error
        return self.read_result({"rc": 0, "stdout": json.dumps(result), "stderr": ""})


class HostServices(Services):
    # Where an action is told of the secrets that a module has returned.
    SECRETS_KEY = "_ansible_rust_hidden"

    def __init__(self, launcher: Launcher) -> None:
        super().__init__(launcher.loader, launcher.templar, launcher.task_vars)
        self._launcher = launcher

    def serve_upload(self, content: str) -> str:
        name = f"upload-{os.urandom(6).hex()}"
        self._launcher.upload({name: base64.b64decode(content)})
        return self._launcher.shell.join_path(self._launcher.remote_folder(), name)

    def serve_download(self, path: str) -> str:
        launcher = self._launcher
        if launcher.connection.become:  # A connection fetches as the login user.
            result = self.serve_module("ansible.legacy.slurp", {"src": path})
            if result.get("failed"):
                raise AnsibleError(result["msg"])
            return str(result["content"])
        with tempfile.TemporaryDirectory(dir=constants.DEFAULT_LOCAL_TMP) as folder:
            copy = os.path.join(folder, "download")
            launcher.connection.fetch_file(launcher.expand_home(path), copy)
            with open(copy, "rb") as file:
                return base64.b64encode(file.read()).decode()

    def serve_own_module(self, name: str, args: Arguments) -> Result:
        result = _for_rust(self._launcher.run_module(name, args))
        # The action takes these over, and is hidden only if it returns one.
        result[self.SECRETS_KEY], self._launcher.returned_secrets = self._launcher.returned_secrets, None
        return result

    def serve_module(self, name: str, args: Arguments) -> Result:
        """Runs it as a task would: through its action plugin, if it has one."""
        action = self._launcher.action_for(name, args)
        # It would remove the directory that holds our uploads.
        shell = self._launcher.shell
        uploads = shell.tmpdir
        shell.tmpdir = None
        try:
            result = _for_rust(action.run(task_vars=self._launcher.task_vars))
            return {**result, self.SECRETS_KEY: getattr(action, "returned_secrets", None)}
        finally:
            action.cleanup()
            shell.tmpdir = uploads


def _for_rust(result: Result) -> Result:
    """From 2.19 on, some parts of a result are Ansible's own objects."""
    fields = {key: value for key, value in result.items() if not key.startswith("_ansible_")}
    for varies_by_release in ("exception", "invocation", "ansible_parsed"):
        fields.pop(varies_by_release, None)
    warnings = fields.pop("warnings", None) or []
    deprecations = fields.pop("deprecations", None) or []
    fields["warnings"] = [_message_of(notice) for notice in [*warnings, *deprecations]]
    return fields


def _message_of(notice: object) -> str:
    """A warning or a deprecation is a string, a dict, or from 2.19 on an object that holds an event."""
    if isinstance(notice, dict):
        return str(notice["msg"])
    event = getattr(notice, "event", notice)
    return str(getattr(event, "msg", event))
