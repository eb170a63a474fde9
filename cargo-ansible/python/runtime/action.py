"""Actions: Rust on the controller, which can also reach the managed host."""

from __future__ import annotations

import base64
import json
import os
import tempfile
from typing import Any

from ansible import constants
from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure, AnsibleError

from . import compat, coprocess, values
from .services import Services


def run_action(launcher: Any, name: str) -> dict[str, Any]:
    if launcher._task.async_val:
        raise AnsibleActionFail(f"{name} runs on the controller, and does not support async.")
    arguments = dict(launcher._task.args)
    launcher._update_module_args(launcher._task.action, arguments, launcher.task_vars)
    arguments.update(_ansible_tmpdir=constants.DEFAULT_LOCAL_TMP, _ansible_keep_remote_files=False)
    environment: dict[str, Any] = {}
    launcher._compute_environment_string(environment)
    environment = {str(key): str(value) for key, value in environment.items()}
    services = HostServices(launcher)
    try:
        result = services.call("action", name, [environment], json.loads(compat.encode_arguments(arguments)))
    except (coprocess.PluginError, values.UnsendableError) as error:
        result = {"failed": True, "msg": f"{name}: {error}"}
    if result["failed"] and isinstance(services.last_error, AnsibleConnectionFailure):
        raise services.last_error
    return compat.task_result(launcher, {"rc": 0, "stdout": json.dumps(result), "stderr": ""})


class HostServices(Services):
    def __init__(self, launcher: Any) -> None:
        super().__init__(launcher._loader, launcher._templar, launcher.task_vars)
        self._launcher = launcher
        self._shell = launcher._connection._shell

    def serve_upload(self, content: str) -> str:
        folder = self._shell.tmpdir or self._launcher._make_tmp_path()
        path: str = self._shell.join_path(folder, f"upload-{os.urandom(6).hex()}")
        self._launcher._transfer_data(path, base64.b64decode(content))
        self._launcher._fixup_perms2([folder, path], self._launcher._get_remote_user())
        return path

    def serve_download(self, path: str) -> Any:
        if self._launcher._connection.become:  # A connection fetches as the login user.
            result = self.serve_module("ansible.legacy.slurp", {"src": path})
            if result.get("failed"):
                raise AnsibleError(result["msg"])
            return result["content"]
        with tempfile.TemporaryDirectory(dir=constants.DEFAULT_LOCAL_TMP) as folder:
            self._launcher._connection.fetch_file(
                self._launcher._remote_expand_user(path), os.path.join(folder, "download")
            )
            with open(os.path.join(folder, "download"), "rb") as file:
                return base64.b64encode(file.read())

    def serve_own_module(self, name: str, args: dict[str, Any]) -> dict[str, Any]:
        return _for_rust(self._launcher.run_module(name, args))

    def serve_module(self, name: str, args: dict[str, Any]) -> dict[str, Any]:
        """Runs it as a task would: through its action plugin, if it has one."""
        launcher = self._launcher
        loaders = launcher._shared_loader_obj
        task = launcher._task.copy()
        if not compat.MARKS_TEMPLATES and name in constants._ACTION_HAS_CMD and "cmd" in args:
            args["_raw_params"] = args.pop("cmd")  # 2.16 does this as it reads a playbook.
        task.action = name
        task.args = compat.untrusted(args)
        module = loaders.module_loader.find_plugin_with_context(name, collection_list=task.collections)
        has_action = loaders.action_loader.has_plugin(name, collection_list=task.collections)
        if module.resolved and module.action_plugin:
            action_name = module.action_plugin
        elif has_action:
            action_name = name
        else:
            action_name = "ansible.legacy.normal"
        action = loaders.action_loader.get(
            action_name,
            task=task,
            connection=launcher._connection,
            play_context=launcher._play_context,
            loader=launcher._loader,
            templar=launcher._templar,
            shared_loader_obj=loaders,
            collection_list=task.collections,
        )
        # It would remove the directory that holds our uploads.
        uploads = self._shell.tmpdir
        self._shell.tmpdir = None
        try:
            return _for_rust(action.run(task_vars=launcher.task_vars))
        finally:
            action.cleanup()
            self._shell.tmpdir = uploads


def _for_rust(result: dict[str, Any]) -> dict[str, Any]:
    """From 2.19 on, some parts of a result are Ansible's own objects."""
    fields = {key: value for key, value in result.items() if not key.startswith("_ansible_")}
    for varies_by_release in ("exception", "invocation", "ansible_parsed"):
        fields.pop(varies_by_release, None)
    warnings = fields.pop("warnings", None) or []
    deprecations = fields.pop("deprecations", None) or []
    fields["warnings"] = [_message_of(notice) for notice in [*warnings, *deprecations]]
    return fields


def _message_of(notice: Any) -> str:
    """A warning or a deprecation is a string, a dict, or from 2.19 on an object that holds an event."""
    if isinstance(notice, dict):
        return str(notice["msg"])
    event = getattr(notice, "event", notice)
    return str(getattr(event, "msg", event))
