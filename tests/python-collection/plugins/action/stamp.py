from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    """Uploads the text of the stamp, and has the module add it."""

    TRANSFERS_FILES = True

    def run(self, tmp=None, task_vars=None):
        result = super().run(tmp, task_vars)
        upload = self._connection._shell.join_path(self._connection._shell.tmpdir, "text")
        self._transfer_data(upload, "Stamped by ")
        arguments = {**self._task.args, "src": upload}
        result.update(self._execute_module("acme.site.stamp", arguments, task_vars=task_vars))
        # Neither the twin nor its launcher may take this call, or remove the upload.
        found = self._execute_module("ansible.legacy.stat", {"path": upload}, task_vars=task_vars)
        return {**result, "upload_exists": found["stat"]["exists"]}
