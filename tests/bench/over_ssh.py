"""Milliseconds a task, over OpenSSH on loopback, directly and through a relay that adds delay."""

import contextlib
import queue
import shutil
import socket
import statistics
import threading
import time

from common import minimal, task_seconds, with_peers
from support.ansible import Ansible
from support.sshd import sshd

ROUNDS = 7
# How many tasks follow the first. Quick ones need more, to outlast the machine's drift.
FEW, MANY = 8, 60
PEER = "Python, pipelined"
# The module, then its variables; "mitogen" stands for that strategy.
SETUPS = {
    "Python, Ansible's defaults": ("python_greet", {}),
    PEER: ("python_greet", {"ansible_pipelining": True}),
    "Python, Mitogen": ("python_greet", {"mitogen": True}),
    "Rust, plain layout": ("greet", {}),
    "Rust, launcher": ("tests.minimal.greet", {}),
    "Rust, launcher, Mitogen": ("tests.minimal.greet", {"mitogen": True}),
    "`raw`, one bare SSH command": ("raw", {}),
    "An action that does nothing": ("nothing", {}),
}


def background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def forward(source, sink, delay):
    pending = queue.SimpleQueue()

    def deliver():
        with contextlib.suppress(OSError):
            for due, data in iter(pending.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    background(deliver)
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            pending.put((time.monotonic() + delay, data))
    pending.put(None)


def relay(port, round_trip):
    listener = socket.create_server(("127.0.0.1", 0))

    def accept():
        while True:
            ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for source, sink in (ends, ends[::-1]):
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                background(forward, source, sink, round_trip / 2)

    background(accept)
    return listener.getsockname()[1]


def measure(folder, server, port, module, variables):
    """The first task, on an open connection and with an empty cache, and the mean of those after it."""
    ansible = with_peers(Ansible("2.22", folder, None))
    ansible.env["ANSIBLE_LIBRARY"] += f":{folder}/plain/library"
    ansible.hosts = {"host": server.host("alice", port)}
    if "mitogen" in variables:
        ansible.use_mitogen()
    shutil.rmtree(server.path("/home/alice/.ansible/rust"), ignore_errors=True)
    count = FEW if module in ("python_greet", "greet") and "mitogen" not in variables else MANY
    bare = "- raw: 'true'\n"
    run = ansible.play(bare + (bare if module == "raw" else f"- {module}: {{name: you}}\n") * (1 + count), **variables)
    assert module == "raw" or {event["result"]["greeting"] for event in run.events[1:]} == {"Hello, you"}
    first, *later = task_seconds(run)
    return first * 1e3, statistics.mean(later) * 1e3


def tasks(folder):
    for layout in ("collection", "plain"):
        (folder / layout).symlink_to(minimal(layout))
    with sshd() as server:
        ports = [server.port, relay(server.port, 0.020)]
        samples = [
            {(name, port): measure(folder, server, port, *SETUPS[name]) for port in ports for name in SETUPS}
            for _ in range(ROUNDS)
        ]

    def median(name, port, index):
        return statistics.median(sample[name, port][index] for sample in samples)

    yield "ms a task", "No delay", "Speed-up", "First task", "20 ms round trip", "Speed-up", "First task"
    for name in SETUPS:
        cells = [(median(name, port, 1), median(PEER, port, 1), median(name, port, 0)) for port in ports]
        yield (
            name,
            *(text for own, peer, first in cells for text in (f"{own:.0f}", f"{peer / own:.1f}×", f"{first:.0f}")),
        )
