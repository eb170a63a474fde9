"""The peer of larkspur.services.pg_hosts, as a Python author would write it."""

import ansible.template
import psycopg
from ansible.plugins.inventory import BaseInventoryPlugin, Constructable
from ansible.utils.unsafe_proxy import wrap_var
from psycopg.rows import dict_row

DOCUMENTATION = """
name: pg_hosts
short_description: Take hosts from a PostgreSQL query
extends_documentation_fragment: [ansible.builtin.constructed]
options:
  plugin: {description: The name of this plugin., required: true}
  dsn: {description: Connection string., required: true, env: [name: PG_DSN]}
  query: {description: One SELECT., required: true}
"""

TEMPLATES_EVERY_STRING = not hasattr(ansible.template, "trust_as_template")


class InventoryModule(BaseInventoryPlugin, Constructable):
    NAME = "tests.peer.pg_hosts"

    def parse(self, inventory, loader, path, cache=True):
        super().parse(inventory, loader, path, cache)
        self._read_config_data(path)
        with psycopg.connect(self.get_option("dsn"), row_factory=dict_row) as connection:
            connection.read_only = True
            rows = connection.execute(self.get_option("query")).fetchall()

        strict = self.get_option("strict")
        for row in rows:
            host = inventory.add_host(row.pop("name"))
            variables = wrap_var(row) if TEMPLATES_EVERY_STRING else row
            for name, value in variables.items():
                inventory.set_variable(host, name, value)
            self._set_composite_vars(self.get_option("compose"), variables, host, strict)
            self._add_host_to_composed_groups(self.get_option("groups"), variables, host, strict)
            self._add_host_to_keyed_groups(self.get_option("keyed_groups"), variables, host, strict)
