"""Plugins beside their Python peers, as tasks on the local connection."""

import statistics

from common import task_seconds, with_peers
from support import VERSIONS
from support.ansible import Ansible


def alternate(ansible, pair, rounds, **options):
    """The median seconds of each of two tasks, and the run."""
    run = ansible.play("- {ping: {}}\n" + "".join(f"- {task}\n" for task in pair) * rounds, **options)
    taken = task_seconds(run)
    return statistics.median(taken[0::2]), statistics.median(taken[1::2]), run


def tree(folder):
    ansible = Ansible("2.22", folder)
    for number in range(50_000):
        ansible.write(f"tree/{number % 250}/{number}.txt", f"{number}\n" * 100)
    pair = ["find: {paths: tree, recurse: true, get_checksum: true}", "larkspur.web.tree_info: {path: tree}"]
    python, rust, run = alternate(ansible, pair, 3)
    theirs, ours = (
        {(file["path"], file["checksum"]) for file in event["result"]["files"]} for event in run.events[1:3]
    )
    assert ours == theirs
    assert len(ours) == 50_000
    yield "50,000 files", "Task", "Speed-up"
    yield "ansible.builtin.find", f"{python:.1f} s", "1.0×"
    yield "tree_info", f"{rust:.1f} s", f"{python / rust:.1f}×"


def filters(folder):
    uses = {"One call": ("1536 | FILTER", 60), "A map over 50,000": ("range(50000) | map('FILTER') | join | hash", 7)}
    yield "Task", "ansible-core", "Python filter", "Rust against Python"
    for name, (expression, rounds) in uses.items():
        for version in VERSIONS:
            pair = [
                f'debug: {{msg: "{{{{ {expression.replace("FILTER", filter)} }}}}"}}'
                for filter in ("tests.peer.human_bytes", "larkspur.web.human_bytes")
            ]
            python, rust, run = alternate(with_peers(Ansible(version, folder)), pair, rounds)
            assert len({event["result"]["msg"] for event in run.events[1:]}) == 1
            yield name, version, f"{python * 1e3:.0f} ms", f"{rust / python:.2f}×"
