#!/usr/bin/python
# Copyright (c) 2020, Acme
# SPDX-License-Identifier: MIT

DOCUMENTATION = """
module: sonic_key
short_description: Store a key
description:
  - Only its owner can read the file.
author: Acme (@acme)
extends_documentation_fragment:
  - acme.site.site
options:
  text:
    description: The key.
    type: str
    required: true
"""

EXAMPLES = """
- name: Store it
  acme.site.sonic_key:
    path: /etc/key
    text: abc
"""

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.site import site_options


def main():
    module = AnsibleModule({**site_options(), "text": {"required": True}}, supports_check_mode=True)
    path, wanted = module.params["path"], module.params["text"]
    is_new = not os.path.exists(path)
    # Like some real modules, it creates the file in a dry run too.
    with open(path, "a+", encoding="utf-8") as file:
        file.seek(0)
        current = file.read()
    changed = is_new or current != wanted
    if changed and not module.check_mode:
        with open(path, "w", encoding="utf-8") as file:
            file.write(wanted)
        os.chmod(path, 0o600)
    diff = {"diff": {"before": current, "after": wanted}} if module._diff else {}
    module.exit_json(changed=changed, **diff)


if __name__ == "__main__":
    main()
