"""Lookups."""

from __future__ import annotations

from ansible.errors import AnsibleLookupError, AnsibleUndefinedVariable
from ansible.plugins.lookup import LookupBase

from . import configuration, coprocess, marks, values
from .build import BUILD
from .interfaces import Variables
from .services import Services


class Lookup(LookupBase):
    rust_name: str

    def run(self, terms: list[object], variables: Variables | None = None, **kwargs: object) -> list[object]:
        variables = variables or {}
        services = Services(self._loader, self._templar, variables)
        kwargs.pop("wantlist", None)  # 2.16 passes it on for a `with_` loop.
        try:
            options = values.plain(kwargs)
            configuration.add_missing(options, BUILD["lookups"][self.rust_name], self._templar, variables)
            return list(services.call("lookup", self.rust_name, terms, options))
        except (coprocess.PluginError, values.UnsendableError) as error:
            message = str(error)
        if isinstance(services.last_error, AnsibleUndefinedVariable):  # For a later `default` to catch.
            raise services.last_error
        raise AnsibleLookupError(message if marks.MARKS_TEMPLATES else f"{self.rust_name}: {message}")
