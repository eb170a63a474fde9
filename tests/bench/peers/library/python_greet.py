#!/usr/bin/python
from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule({"name": {"required": True}}, supports_check_mode=True)
    module.exit_json(greeting=f"Hello, {module.params['name']}")


if __name__ == "__main__":
    main()
