"""Milliseconds a task, over OpenSSH on loopback, directly and through a relay that adds delay."""

import collections
import contextlib
import json
import shutil
import statistics
from typing import NamedTuple

from common import minimal, task_seconds, with_peers
from support.ansible import Ansible
from support.relay import Relay
from support.sshd import PASSWORD, sshd

ROUNDS = 3
ROUND_TRIPS_MS = [0, 20, 100]
# How many tasks are timed in each round. Quick ones need more, to outlast the machine's drift.
ONE, FEW, MANY = 1, 3, 15

PYTHON, RUST = "python_greet", "tests.minimal.greet"
PIPELINED = {"ansible_pipelining": True}
NO_CHANNEL = {"ansible_rust_keep_channel": False}
SUDO = {"ansible_become": True}
SUDO_WITH_PASSWORD = {**SUDO, "ansible_user": "asked", "ansible_become_password": PASSWORD}


class Setup(NamedTuple):
    module: str
    count: int
    variables: dict = {}
    under_mitogen: bool = False


LAUNCHER, MITOGEN, NOTHING = "Rust, launcher", "Python, Mitogen", "An action that does nothing"
LAUNCHER_SUDO, MITOGEN_SUDO = "With sudo: Rust, launcher", "With sudo: Python, Mitogen"
SETUPS = {
    "Python, Ansible's defaults": Setup(PYTHON, ONE),
    "Python, pipelined": Setup(PYTHON, FEW, PIPELINED),
    MITOGEN: Setup(PYTHON, MANY, under_mitogen=True),
    "Rust, plain layout": Setup("greet", ONE),
    LAUNCHER: Setup(RUST, MANY),
    "Rust, launcher, no kept channel": Setup(RUST, FEW, NO_CHANNEL),
    "Rust, launcher, Mitogen": Setup(RUST, FEW, under_mitogen=True),
    "`raw`, one bare SSH command": Setup("raw", FEW),
    NOTHING: Setup("nothing", MANY),
    "With sudo: Python, pipelined": Setup(PYTHON, ONE, PIPELINED | SUDO),
    MITOGEN_SUDO: Setup(PYTHON, MANY, SUDO, under_mitogen=True),
    LAUNCHER_SUDO: Setup(RUST, MANY, SUDO),
    "With sudo: Rust, launcher, no kept channel": Setup(RUST, FEW, NO_CHANNEL | SUDO),
    "With sudo and a password: Rust, launcher": Setup(RUST, FEW, SUDO_WITH_PASSWORD),
}


def measure(folder, server, port, under_mitogen):
    """One play with all setups of a strategy. Gives each one's times, of which the first is that of warming up."""
    ansible = with_peers(Ansible("2.22", folder, None))
    ansible.env["ANSIBLE_LIBRARY"] += f":{folder}/plain/library"
    ansible.hosts = {"host": server.host("alice", port)}
    if under_mitogen:
        ansible.use_mitogen()
    shutil.rmtree(server.path("/home/alice/.ansible/rust"), ignore_errors=True)

    play = [{"name": "connect", "raw": "true"}]
    for name, setup in SETUPS.items():
        if setup.under_mitogen == under_mitogen:
            arguments = "true" if setup.module == "raw" else {"name": "you"}
            play += [{"name": name, setup.module: arguments, "vars": setup.variables}] * (1 + setup.count)
    run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in play))

    times = collections.defaultdict(list)
    for event, seconds in zip(run.events[1:], task_seconds(run), strict=True):
        assert SETUPS[event["task"]].module == "raw" or event["result"]["greeting"] == "Hello, you"
        times[event["task"]].append(seconds * 1e3)
    return times


def tasks(folder):
    for layout in ("collection", "plain"):
        (folder / layout).symlink_to(minimal(layout))

    first, later = collections.defaultdict(list), collections.defaultdict(list)
    with sshd() as server, contextlib.ExitStack() as relays:
        ports = {
            delay: relays.enter_context(Relay(server.port, delay / 1e3)).port if delay else server.port
            for delay in ROUND_TRIPS_MS
        }
        for _ in range(ROUNDS):
            for delay, port in ports.items():
                times = measure(folder, server, port, False) | measure(folder, server, port, True)
                for name, (warming_up, *others) in times.items():
                    first[name, delay].append(warming_up)
                    later[name, delay] += others

    def medians(name, samples=later):
        return [statistics.median(samples[name, delay]) for delay in ROUND_TRIPS_MS]

    def row(name, values):
        return name, *(f"{value:.0f}" for value in values)

    def ratios(name, own, peers):
        return name, *(f"{value / peer:.2f}×" for value, peer in zip(own, peers, strict=True))

    limit = [own + delay for own, delay in zip(medians(NOTHING), ROUND_TRIPS_MS, strict=True)]
    yield "ms a task", *(f"{delay} ms round trip" if delay else "No delay" for delay in ROUND_TRIPS_MS)
    for name in SETUPS:
        yield row(name, medians(name))
    yield row("The launcher's first task, with an empty cache", medians(LAUNCHER, first))
    yield row("The limit: an action that does nothing, plus one round trip", limit)
    yield ratios("The launcher against the limit", medians(LAUNCHER), limit)
    yield ratios("The launcher against Python under Mitogen", medians(LAUNCHER), medians(MITOGEN))
    yield ratios("The same with sudo", medians(LAUNCHER_SUDO), medians(MITOGEN_SUDO))
