"""The variables that steer the launcher, as they are for the host that runs a task."""

from __future__ import annotations

import os

from ansible.errors import AnsibleActionFail

from .interfaces import Task, Templar, Variables

BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class HostVariables:
    def __init__(self, task: Task, templar: Templar, task_vars: Variables) -> None:
        # The inventory's name for the host.
        self.host_name = str(task.delegate_to or task_vars.get("inventory_hostname"))
        self._templar = templar
        self._variables = task_vars
        if task.delegate_to:
            self._variables = task_vars.get("ansible_delegated_vars", {}).get(task.delegate_to, task_vars)

    def get(self, name: str) -> object:
        """The variable, or else the environment variable of that name in capitals."""
        if name not in self._variables:
            return os.environ.get(name.upper())
        return self._templar.copy_with_new_env(available_variables=self._variables).template(self._variables[name])

    def switch_or_text(self, name: str) -> bool | str | None:
        value = self.get(name)
        if value is None:
            return None
        return BOOLEANS.get(str(value).lower(), str(value))

    def switch(self, name: str) -> bool | None:
        value = self.switch_or_text(name)
        if isinstance(value, str):
            raise AnsibleActionFail(f"{name} must be true or false, but it is {value!r}.")
        return value
