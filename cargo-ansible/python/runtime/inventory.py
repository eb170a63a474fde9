"""Inventory plugins."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError, AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin, Cacheable, Constructable

from . import configuration, coprocess, inventory_cache, marks, values
from .build import BUILD
from .interfaces import Arguments, Loader, Variables
from .services import Services

ANSIBLE_KEYS = BUILD["ansible_inventory_keys"]


class Inventory(BaseInventoryPlugin, Constructable, Cacheable):
    rust_name: str

    @property
    def NAME(self) -> str:
        return f"{BUILD['collection']}.{self.rust_name}"

    def verify_file(self, path: str) -> bool:
        endings = (f"{self.rust_name}.yml", f"{self.rust_name}.yaml")
        if not path.endswith(endings):
            self.display.v(f"{self.NAME} reads only files whose names end in {' or '.join(endings)}")
            return False
        return bool(super().verify_file(path))

    def parse(self, inventory: object, loader: Loader, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        try:
            options = self._rust_options(self._read_config_data(path))
            found = self._fetch(path, options, may_read_cache=cache)
            self._add_hosts(found["hosts"])
            self._add_groups(found["groups"])
            self._construct(found["hosts"])
            return
        except (AnsibleError, coprocess.PluginError, values.UnsendableError) as error:
            message = str(error)
        # Raised here it has no cause, for which Ansible would print lines of the file.
        raise AnsibleParserError(f"{self.NAME} failed for {path}: {message}")

    def set_options(self, task_keys: object = None, var_options: object = None, direct: object = None) -> None:
        """Sets only Ansible's own options. Rust validates the others, since Ansible's errors quote secrets."""
        for name in ANSIBLE_KEYS:
            self._options[name] = constants.config.get_config_value(
                name, plugin_type="inventory", plugin_name=self._load_name, variables=var_options, direct=direct
            )

    def _rust_options(self, config: Variables) -> Arguments:
        self.templar.available_variables = self._vars
        options: Arguments = {}
        for name, value in config.items():
            if name not in ANSIBLE_KEYS:
                options.update(self._rendered(name, value))
        configuration.add_missing(options, BUILD["inventories"][self.rust_name], self.templar, self._vars)
        return options

    def _rendered(self, name: str, value: object) -> Any:
        """The option as a mapping of one entry, or of none if it is `omit`."""
        values.plain({name: value})  # The errors of this step, such as a wrong vault password, are safe to show.
        try:
            return values.plain(self.templar.template({name: value}))
        except Exception as error:
            kind = type(error).__name__
        raise AnsibleError(f"cannot render the template in `{name}` ({kind}; its text could quote a secret)")

    def _fetch(self, path: str, options: Arguments, may_read_cache: bool) -> Any:
        if not self.get_option("cache"):
            return self._run(path, options)["inventory"]

        key = self.get_cache_key(path)
        if may_read_cache:
            cached = inventory_cache.unpack(self.cache.get(key), path, options)
            if cached is not None:
                return cached

        reply = self._run(path, options)
        if reply["has_secret"]:
            self.display.warning(f"The inventory from {path} holds a secret, so it is not cached.")
            self.cache[key] = {}  # An earlier entry is out of date now.
        else:
            self.cache[key] = inventory_cache.pack(reply["inventory"], path, options)
        return reply["inventory"]

    def _run(self, path: str, options: Arguments) -> Any:
        variables = {**self._vars, "ansible_search_path": [os.path.dirname(path)]}
        return Services(self.loader, self.templar, variables).call("inventory", self.rust_name, [], options)

    def _add_hosts(self, hosts: dict[str, Any]) -> None:
        # Ansible would give the host's variables to the group.
        for name in hosts:
            if name in self.inventory.groups:
                raise AnsibleError(f'the host name "{name}" is also the name of a group')

        for name, variables in hosts.items():
            self.inventory.add_host(name)
            self._set_variables(name, variables)

    def _add_groups(self, groups: dict[str, Any]) -> None:
        for given_name, group in groups.items():
            name = self.inventory.add_group(given_name)  # Ansible may replace characters in it.
            self._set_variables(name, group["vars"])
            for host in group["hosts"]:
                self.inventory.add_host(host, group=name)
            for child in group["children"]:
                self.inventory.add_child(name, self.inventory.add_group(child))

    def _set_variables(self, owner: str, variables: Variables) -> None:
        for name, value in marks.untrusted_where_needed(variables).items():
            self.inventory.set_variable(owner, name, value)

    def _construct(self, hosts: Iterable[str]) -> None:
        strict = self.get_option("strict")
        compose = self.get_option("compose")
        # All variables come first, since a new group could take a later host's name, and with it its variables.
        if compose:
            for host in hosts:
                self._set_composite_vars(compose, self.inventory.get_host(host).get_vars(), host, strict)
        for host in hosts:
            self._add_host_to_composed_groups(self.get_option("groups"), {}, host, strict)
            self._add_host_to_keyed_groups(self.get_option("keyed_groups"), {}, host, strict)
