"""Lookups."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleLookupError, AnsibleUndefinedVariable
from ansible.plugins.lookup import LookupBase

from . import compat, coprocess, values
from .build import BUILD
from .services import Services


class Lookup(LookupBase):
    rust_name: str

    def run(self, terms: list[Any], variables: dict[str, Any] | None = None, **kwargs: Any) -> list[Any]:
        variables = variables or {}
        services = Services(self._loader, self._templar, variables)
        try:
            given = values.plain(kwargs)
            return list(services.call("lookup", self.rust_name, terms, {**self._configured(given, variables), **given}))
        except (coprocess.PluginError, values.UnsendableError) as error:
            message = str(error)
        if isinstance(services.last_error, AnsibleUndefinedVariable):  # For a later `default` to catch.
            raise services.last_error
        raise AnsibleLookupError(message if compat.MARKS_TEMPLATES else f"{self.rust_name}: {message}")

    def _configured(self, given: dict[str, Any], variables: dict[str, Any]) -> dict[str, Any]:
        """The options that Ansible finds in variables, the environment and ansible.cfg."""
        wanted = [option for option in BUILD["lookups"][self.rust_name] if given.keys().isdisjoint(option["names"])]
        if not wanted:
            return {}
        # Ansible would read the variables unrendered.
        names = [name for option in wanted for name in option["vars"] if name in variables]
        rendered = {name: values.plain(self._templar.template(variables[name])) for name in names}
        self.set_options(var_options=rendered, direct=given)
        found = {option["names"][0]: self.get_option(option["names"][0]) for option in wanted}
        return {name: value for name, value in found.items() if value is not None}
