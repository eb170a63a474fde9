"""Borrows a channel from the keeper, and starts the keeper if the run has none."""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import os
import socket
import subprocess
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from ansible import constants

from . import keeper
from .build import read
from .keeper import Unavailable

# Collections share a keeper and its channels if they agree on how both work.
_SOURCES = (read("keeper.py") + read("channel.sh")).encode()
SOCKET_NAME = f"rust-channels-{zlib.crc32(_SOURCES):08x}"
LOG_NAME = "rust-keeper.log"


class Lease:
    """The sole use of one channel. Unless `outcome` is set by the end, the keeper closes the channel."""

    def __init__(self, pipes: list[int], is_new: bool, idle_seconds: float) -> None:
        self.pipes = pipes
        self.is_new = is_new
        self.idle_seconds = idle_seconds
        self.outcome = b""


@contextlib.contextmanager
def borrow(command: list[str], timeout: float) -> Iterator[Lease]:
    with socket.socket(socket.AF_UNIX) as link:
        link.settimeout(timeout)
        try:
            _connect(link)
            link.sendall(json.dumps(command).encode() + b"\n")
            message, pipes, _flags, _address = socket.recv_fds(link, 4096, 3)
            reply = json.loads(message)
        except (OSError, ValueError) as error:
            raise Unavailable(f"its keeper does not answer: {_last_words() or error}") from error

        try:
            if len(pipes) != 3:
                raise Unavailable(reply.get("reason", "there are too many open files"))
            lease = Lease(pipes, reply["is_new"], reply["idle_seconds"])
            try:
                yield lease
            finally:
                _give_back(link, lease.outcome)
        finally:
            for pipe in pipes:
                os.close(pipe)


def _last_words() -> str:
    """What the keeper has printed, which it does only as it crashes."""
    try:
        return Path(constants.DEFAULT_LOCAL_TMP, LOG_NAME).read_text(errors="replace")[-1000:]
    except OSError:
        return ""


def _give_back(link: socket.socket, outcome: bytes) -> None:
    with contextlib.suppress(OSError):
        link.sendall(outcome)
        link.shutdown(socket.SHUT_WR)
        # The keeper hangs up once the channel is free for the next command.
        link.recv(1)


def _connect(link: socket.socket) -> None:
    """Ansible's local temporary directory is made for this run, and is closed to other users."""
    start = os.getcwd()
    # The full path may be too long for a socket's address.
    os.chdir(constants.DEFAULT_LOCAL_TMP)
    try:
        if not os.path.exists(SOCKET_NAME):
            _start_keeper(start)
        link.connect(SOCKET_NAME)
    finally:
        os.chdir(start)


def _start_keeper(directory: str) -> None:
    """Of several workers that try at once, only one can bind the socket."""
    run = multiprocessing.parent_process()
    if run is None:
        raise Unavailable("this release of Ansible does not run tasks in workers")
    with socket.socket(socket.AF_UNIX) as listener, open(LOG_NAME, "ab") as log:
        listener.bind(SOCKET_NAME)
        listener.listen(socket.SOMAXCONN)
        subprocess.Popen(
            [sys.executable, "-I", "-S", keeper.__file__, str(run.pid), os.path.abspath(SOCKET_NAME)],
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=log,
            cwd=directory,
            start_new_session=True,
        )
