"""Static routes on a real FRR router, beside a Python module that only calls edit_config."""

import json
import statistics

from common import task_seconds, with_peers
from support.ansible import Ansible
from support.frr import network_collections, router
from support.sshd import sshd

MODULE = "larkspur.network.frr_static_routes"
# How many routes a task has, and how many such tasks each module gets.
CASES = {1: 5, 500: 1}


def in_rust(destinations):
    return {MODULE: {"config": [{"dest": dest, "next_hops": [{"address": "10.0.0.1"}]} for dest in destinations]}}


def in_python(destinations):
    return {"python_routes": {"destinations": destinations}}


def measure(ansible, way, count, rounds):
    """The seconds that a task takes to add the routes to a new router, and to find them unchanged."""
    destinations = [f"10.{1 + number // 256}.{number % 256}.0/24" for number in range(count)]
    with sshd() as server, router(server) as device:
        ansible.hosts = {
            "router": {
                **device.host,
                "ansible_rust_cache": str(ansible.folder / "cache"),
                "ansible_python_interpreter": str(ansible.venv / "bin/python"),
            }
        }
        if way is in_python:
            # Its one call takes longer than the default allows.
            ansible.hosts["router"]["ansible_command_timeout"] = 600
        clear = {MODULE: {"state": "deleted"}}
        tasks = [clear, way(destinations), way(destinations)] * rounds
        run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks))
        assert len(device.routes()) == count
    taken = task_seconds(run)
    return {"added": statistics.median(taken[0::3]), "unchanged": statistics.median(taken[1::3])}


def routes(folder):
    ansible = Ansible("2.22", folder, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = network_collections()
    with_peers(ansible)
    yield "Task", "Python", "Rust against Python"
    for count, rounds in CASES.items():
        python, rust = (measure(ansible, way, count, rounds) for way in (in_python, in_rust))
        for case, seconds in python.items():
            task = f"{count} {'route' if count == 1 else 'routes'}, {case}"
            yield task, f"{seconds:.2f} s", f"{rust[case] / seconds:.2f}×"
