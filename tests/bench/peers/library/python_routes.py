"""The calls that frr_static_routes makes to add routes, with nothing around them."""

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.connection import Connection

module = AnsibleModule({"destinations": {"type": "list", "elements": "str"}})
device = Connection(module._socket_path)
config = device.get_config()
missing = [destination for destination in module.params["destinations"] if f"route {destination} " not in config]
for destination in missing:
    device.edit_config([f"ip route {destination} 10.0.0.1 1"])
if missing:
    device.get_config()
module.exit_json(changed=bool(missing))
