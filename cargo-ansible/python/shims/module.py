import json
import subprocess
import sys

from ansible.module_utils.basic import _load_params


def launch() -> None:
    """Starts the executable for an `async` task. Every other task bypasses this file."""
    arguments = _load_params()
    plan = arguments.pop("_ansible_rust_launch", None)
    problem = "This module is written in Rust, and must be started by its action plugin."
    if plan:
        output = subprocess.run(
            ["/bin/sh", "-c", plan["command"]], input=json.dumps(arguments).encode(), stdout=subprocess.PIPE
        )
        lines = output.stdout.decode(errors="replace").splitlines()
        for line in lines:
            if line.startswith("{"):
                print(line)
                return
        statuses = [line.replace(plan["mark"], "") for line in lines if line]
        problem = "The executable gave no result:" + ",".join(statuses)
    print(json.dumps({"failed": True, "msg": problem}))


if __name__ == "__main__":
    launch()
    sys.exit(0)  # Ansible adds a failure of its own to a module that returns.
