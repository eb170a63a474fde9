"""A play of 300 tasks on the local connection, with the dry run's memory and without."""

import json
import shutil

from common import medians, seconds
from support.ansible import Ansible

TASKS = 300
ROUNDS = 3


def tasks(folder):
    """Files of 4 kB. Each is edited twice, once long after it was made."""
    play = []
    for number in range(TASKS // 3):
        made, earlier = (str(folder / f"{name}.conf") for name in (number, number // 2))
        play += [
            {"larkspur.web.config_line": {"path": made, "line": "#" * 4000, "create": True}},
            {"larkspur.web.config_line": {"path": made, "line": "tls=on", "create": True}},
            {"larkspur.web.config_line": {"path": earlier, "line": f"port={number}", "create": True}},
        ]
    return "".join(f"- {json.dumps(task)}\n" for task in play)


def memory(folder):
    ansible, files = Ansible("2.22", folder), folder / "files"

    def measure(remembers, *flags):
        def play():
            run = ansible.play(tasks(files), *flags, ansible_rust_remember=remembers)
            relying = sum("based_on_prediction" in event["result"] for event in run.events)
            assert relying == (TASKS - 1 if remembers and flags else 0)

        def timed():
            shutil.rmtree(files, ignore_errors=True)
            return seconds(play)

        return timed

    yield f"{TASKS} tasks", "Memory off", "Memory on", "Against off"
    for name, flags in {"Dry run": ["--check"], "Real run": []}.items():
        taken = medians({remembers: measure(remembers, *flags) for remembers in (False, True)}, ROUNDS)
        yield name, f"{taken[False]:.1f} s", f"{taken[True]:.1f} s", f"{taken[True] / taken[False]:.2f}×"
