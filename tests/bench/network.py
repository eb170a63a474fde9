"""Static routes on a real FRR router, beside the same calls from a Python module."""

import json
import statistics

from common import task_seconds, with_peers
from support.ansible import Ansible
from support.frr import network_collections, router
from support.sshd import sshd

MODULE = "larkspur.network.frr_static_routes"
# How many routes a task has, and how many such tasks each module gets.
CASES = {1: 15, 500: 1}


def in_rust(destinations):
    return {MODULE: {"config": [{"dest": dest, "next_hops": [{"address": "10.0.0.1"}]} for dest in destinations]}}


def in_python(destinations):
    return {"python_routes": {"destinations": destinations}}


def routes(folder):
    ansible = Ansible("2.22", folder, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = network_collections()
    with_peers(ansible)
    yield "Task", "Python", "Rust against Python"
    for count, rounds in CASES.items():
        destinations = [f"10.{1 + number // 256}.{number % 256}.0/24" for number in range(count)]
        samples = {(way, case): [] for way in (in_python, in_rust) for case in ("added", "unchanged")}
        for way in (in_python, in_rust):
            with sshd() as server, router(server) as device:
                python = str(ansible.venv / "bin/python")
                ansible.hosts = {
                    "router": {
                        **device.host,
                        "ansible_rust_cache": str(folder / "cache"),
                        "ansible_python_interpreter": python,
                    }
                }
                clear = {MODULE: {"state": "deleted"}}
                tasks = [clear, way(destinations), way(destinations)] * rounds
                run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks))
                assert len(device.routes()) == count
            taken = task_seconds(run)
            samples[way, "added"], samples[way, "unchanged"] = taken[0::3], taken[1::3]
        for case in ("added", "unchanged"):
            python, rust = (statistics.median(samples[way, case]) for way in (in_python, in_rust))
            yield f"{count} {'route' if count == 1 else 'routes'}, {case}", f"{python:.2f} s", f"{rust / python:.2f}×"
