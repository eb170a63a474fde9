import json
from subprocess import PIPE, Popen

from ansible.module_utils.basic import AnsibleModule, _load_params

SPEC = {}  # type: dict[str, object]


def main():
    # type: () -> None
    """Starts the executable for an `async` task, in a Python as old as 2.7. Every other task bypasses this file."""
    # An AnsibleModule would log the arguments, so this does without its methods.
    # pylint: disable=ansible-bad-function
    arguments = _load_params()
    if not arguments:
        # ansible-test starts every module like this, and expects an AnsibleModule.
        AnsibleModule(**SPEC).fail_json(msg="Only Ansible can start this module.")
    plan = arguments.pop("_ansible_rust_launch", None)
    problem = (
        "{0} is written in Rust, and must be started by its action plugin. Ansible bypasses that for a module in "
        "ansible_facts_modules (FACTS_MODULES), for one that another action plugin runs, and if meta/runtime.yml "
        "lacks the line plugin_routing.modules.MODULE_NAME.action_plugin, which `cargo ansible build` adds. "
        "Write this task instead:\n- name: Run {0}\n  {0}:"
    ).format(arguments.get("_ansible_module_name"))
    if plan:
        shell = Popen(["/bin/sh", "-c", plan["command"]], stdin=PIPE, stdout=PIPE)
        output = shell.communicate(json.dumps(arguments).encode())[0]
        lines = output.decode("utf-8", "replace").split("\n")
        for line in lines:
            if line.startswith("{"):
                result = json.loads(line)
                result.pop("__ansible_rust_hidden", None)  # A job returns a secret only under no_log.
                print(json.dumps(result))  # As ASCII, which the job can print in any locale.
                return
        statuses = [line.replace(plan["mark"], "") for line in lines if line]
        problem = "The executable gave no result:" + ",".join(statuses)
    print(json.dumps({"failed": True, "msg": problem}))


if __name__ == "__main__":
    main()
    raise SystemExit(0)  # Ansible adds a failure of its own to a module that returns.
