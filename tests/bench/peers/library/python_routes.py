"""Adds routes as a resource module in Python does, with one call of edit_config, and does nothing else."""

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.connection import Connection

module = AnsibleModule({"destinations": {"type": "list", "elements": "str"}})
device = Connection(module._socket_path)
config = device.get_config()
missing = [destination for destination in module.params["destinations"] if f"route {destination} " not in config]
if missing:
    device.edit_config([f"ip route {destination} 10.0.0.1 1" for destination in missing])
    device.get_config()
module.exit_json(changed=bool(missing))
