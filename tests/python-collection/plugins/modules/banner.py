#!/usr/bin/python
DOCUMENTATION = """
module: banner
short_description: Set the text of a banner
version_added: 1.1.0
description:
  - Writes a banner for 👩‍💻 to read.
author: Acme (@acme)
extends_documentation_fragment:
  - acme.site.site
options:
  text:
    description: What the banner says.
    type: str
    required: true
  token:
    description: A signature, below the text.
    type: str
    version_added: 2.3.0
"""

EXAMPLES = """
- name: Greet
  acme.site.banner:
    path: /etc/motd
    text: Hello
"""

RETURN = """
size:
  description: The size of the file in bytes.
  type: int
  returned: always
  version_added: 2.1.0
"""

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.site import site_options


def main():
    options = {**site_options(), "text": {"required": True}, "token": {"no_log": True}}
    module = AnsibleModule(options, supports_check_mode=True)
    path = module.params["path"]
    wanted = module.params["text"] + (module.params["token"] or "")
    current = None
    if os.path.exists(path):
        with open(path, encoding="utf-8") as file:
            current = file.read()
    if current != wanted and not module.check_mode:
        with open(path, "w", encoding="utf-8") as file:
            file.write(wanted)
        with open(path + ".log", "a", encoding="utf-8") as log:
            log.write("Python\n")
    module.exit_json(changed=current != wanted, size=len(wanted.encode()), diff=[{"after": wanted}])


if __name__ == "__main__":
    main()
