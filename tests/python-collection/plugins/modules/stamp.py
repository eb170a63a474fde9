#!/usr/bin/python
DOCUMENTATION = """
module: stamp
short_description: Add a line to a file, each time
description:
  - It has no check mode.
author: Acme (@acme)
extends_documentation_fragment:
  - acme.site.site
options:
  src:
    description: What the action plugin has uploaded.
    type: path
"""

EXAMPLES = """
- name: Leave a mark
  acme.site.stamp:
    path: /var/log/stamps
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.site import site_options


def main():
    module = AnsibleModule({**site_options(), "src": {"type": "path"}})
    with open(module.params["src"], encoding="utf-8") as file:
        text = file.read()
    with open(module.params["path"], "a", encoding="utf-8") as file:
        file.write(text + "Python\n")
    module.exit_json(changed=True)


if __name__ == "__main__":
    main()
