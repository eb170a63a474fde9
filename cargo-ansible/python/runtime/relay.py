"""Passes a module's calls on to the task's persistent connection, whose answers only Python can read.

A module connects for each call, sends one line of JSON, and gets one back.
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
    with tempfile.TemporaryDirectory(prefix="ansible-rust-") as folder, socket.socket(socket.AF_UNIX) as listener:
        path = f"{folder}/relay"
        listener.bind(path)
        listener.listen()
        device = connection.Connection(connection_socket)
        threading.Thread(target=_serve, args=(listener, device), daemon=True).start()
        try:
            yield path
        finally:
            # An empty request ends the thread.
            with socket.socket(socket.AF_UNIX) as waker:
                waker.connect(path)


def _serve(listener: socket.socket, device: Any) -> None:
    with contextlib.suppress(OSError):  # The task is over.
        while True:
            with listener.accept()[0] as module, module.makefile("rb") as lines:
                request = lines.readline()
                if not request.endswith(b"\n"):
                    return
                module.sendall(_answer(device, json.loads(request)).encode())


def _answer(device: Any, request: dict[str, Any]) -> str:
    try:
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
