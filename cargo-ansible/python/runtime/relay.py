"""Passes a module's calls on to the task's persistent connection, whose answers only Python can read.

A module connects once. For each call it sends one line of JSON, and gets one back.
"""

from __future__ import annotations

import contextlib
import json
import socket
import tempfile
import threading
from collections.abc import Iterator
from typing import Any

from ansible.module_utils import connection

ARGUMENT = "_ansible_rust_relay"


@contextlib.contextmanager
def serving(connection_socket: str) -> Iterator[str]:
    """Gives the path of the relay's socket, in a folder that is closed to other users."""
    is_over = threading.Event()
    with tempfile.TemporaryDirectory(prefix="ansible-rust-") as folder:
        path = f"{folder}/relay"
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(path)
        listener.listen()
        device = connection.Connection(connection_socket)
        # A module goes on after its task's `timeout`, so the worker stays until that module has ended.
        threading.Thread(target=_serve, args=(listener, device, is_over), daemon=False).start()
        try:
            yield path
        finally:
            is_over.set()
            with socket.socket(socket.AF_UNIX) as waker, contextlib.suppress(OSError):
                waker.connect(path)


def _serve(listener: socket.socket, device: Any, is_over: threading.Event) -> None:
    """A task may start its module more than once."""
    with listener:
        while not is_over.is_set():
            with contextlib.suppress(OSError), listener.accept()[0] as module, module.makefile("rb") as lines:
                for line in lines:
                    module.sendall(f"{_answer(device, line)}\n".encode())


def _answer(device: Any, line: bytes) -> str:
    try:
        request = json.loads(line)
        result = device.__rpc__(request["method"], *request["args"], **request["kwargs"])
        return json.dumps({"result": result}, default=_plain)
    except connection.ConnectionError as error:
        # Without a code, no answer has come, and Ansible's message quotes the arguments.
        return json.dumps({"error": str(error), "code": error.code} if hasattr(error, "code") else {})
    except Exception as error:  # The module must get an answer, or it would wait for ever.
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, (set, frozenset)):
        return list(value)
    return str(value)
