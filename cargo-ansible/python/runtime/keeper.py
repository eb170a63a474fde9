"""The process that holds a run's channels between tasks, since Ansible forks a new worker for each task.

A worker connects, and sends its `ssh` command as a line of JSON. It gets a line of JSON back, with the channel's three
pipes if it may use them. When it has finished it sends KEEP or GIVE_UP. A channel whose worker says neither is in an
unknown state, and is closed.

This file runs as a program, with the standard library alone.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import resource
import select
import signal
import socket
import subprocess
import sys
import threading
import time

KEEP = b"k"
GIVE_UP = b"g"
TICK_SECONDS = 0.25
PIPES_OF_A_CHANNEL = 3
# A channel rides on the connection that Ansible has made. It never becomes the master, and asks for no password.
SSH_OPTIONS = ["-o", "ControlMaster=no", "-o", "BatchMode=yes"]


class Unavailable(Exception):
    """Why a command cannot take the channel. It has not been sent, or is safe to send again."""


class Channel:
    """One `ssh` command that stays open. Whoever holds the lock may use or change it."""

    def __init__(self, command: list[str]) -> None:
        self.lock = threading.Lock()
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        self._settings: dict[str, str] | None = None
        self._master: tuple[int, int] | None = None
        self._has_given_up = False
        self._idle_limit = 0.0
        self._used_at = 0.0

    def is_open(self) -> bool:
        return self._process is not None

    def lend(self, worker: socket.socket, has_room: bool) -> None:
        if self.is_stale():
            self.close()
        is_new = not self.is_open()
        if is_new and not has_room:
            raise Unavailable("the keeper holds as many as `ulimit -n` allows")
        process = self._process or self._open()
        pipes = [pipe.fileno() for pipe in (process.stdin, process.stdout, process.stderr) if pipe]
        reply = {"is_new": is_new, "idle_seconds": time.monotonic() - self._used_at}

        outcome = b""
        with contextlib.suppress(OSError):
            socket.send_fds(worker, [json.dumps(reply).encode()], pipes)
            outcome = worker.recv(1)
        self._used_at = time.monotonic()
        self._has_given_up = outcome == GIVE_UP
        if outcome != KEEP:
            self.close()

    def is_stale(self) -> bool:
        process = self._process
        if process is None:
            return False
        is_idle = time.monotonic() - self._used_at > self._idle_limit
        return is_idle or process.poll() is not None or self._current_master() != self._master

    def close(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        # Leaving the block closes the pipes and waits.
        with process, contextlib.suppress(OSError):
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)

    def _open(self) -> subprocess.Popen[bytes]:
        if self._settings is None:
            self._settings = read_settings(self._command)
        persistence = self._settings.get("controlpersist", "no")
        if persistence == "no":
            raise Unavailable("ssh does not keep its connections (ControlPersist)")
        master = self._current_master()
        if master is None or not is_listening(self._settings["controlpath"]):
            raise Unavailable("there is no connection to share yet")
        if self._has_given_up and master == self._master:
            raise Unavailable("the host cannot serve one")

        self._master = master
        # An open channel keeps the connection from expiring, so it has to go well before the connection would.
        self._idle_limit = int(persistence) / 4 if persistence.isdigit() else math.inf
        program, *arguments = self._command
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [program, *SSH_OPTIONS, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        return self._process

    def _current_master(self) -> tuple[int, int] | None:
        """Tells one connection from the next by its control socket, which every reset removes."""
        try:
            status = os.stat((self._settings or {})["controlpath"])
        except (KeyError, OSError):
            return None
        return status.st_ino, status.st_mtime_ns


def is_listening(control_path: str) -> bool:
    """A master that was killed leaves its socket. ssh would then log in by itself, out of reach of every reset."""
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(control_path) == 0


def has_room(channels: list[Channel]) -> bool:
    """A quarter of the descriptors is for the workers, who would otherwise wait for an answer."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    in_use = PIPES_OF_A_CHANNEL * sum(channel.is_open() for channel in channels)
    return limit == resource.RLIM_INFINITY or in_use < limit * 3 // 4


def read_settings(command: list[str]) -> dict[str, str]:
    """What ssh makes of its options and configuration files. It does not connect for this."""
    program, *arguments, _remote_command = command
    try:
        done = subprocess.run([program, "-G", *arguments, "true"], capture_output=True, timeout=10, check=False)
    except subprocess.TimeoutExpired:
        return {}
    settings = {}
    for line in os.fsdecode(done.stdout).splitlines():
        name, _space, value = line.partition(" ")
        settings[name] = value
    return settings


def serve(worker: socket.socket, channels: dict[bytes, Channel]) -> None:
    with worker, worker.makefile("rb") as requests:
        request = requests.readline()
        channel = channels.setdefault(request, Channel(json.loads(request)))
        try:
            if not channel.lock.acquire(blocking=False):
                raise Unavailable("another task is using it")
            try:
                channel.lend(worker, has_room(list(channels.values())))
            finally:
                channel.lock.release()
        except (Unavailable, OSError) as error:
            worker.sendall(json.dumps({"reason": str(error)}).encode())


def close_stale(channels: list[Channel]) -> None:
    for channel in channels:
        # The first test is without the lock, so that no task finds a good channel taken.
        if channel.is_stale() and channel.lock.acquire(blocking=False):
            if channel.is_stale():
                channel.close()
            channel.lock.release()


def wait_for_end(run: int, channels: dict[bytes, Channel]) -> None:
    """Returns when Ansible's main process has ended, and tidies up until then."""
    # Where there are process descriptors, they also tell of a process that its parent has yet to wait for.
    ended = select.poll()
    with contextlib.suppress(AttributeError, OSError):
        ended.register(os.pidfd_open(run))
    with contextlib.suppress(ProcessLookupError):
        while not ended.poll(TICK_SECONDS * 1000):
            os.kill(run, 0)
            close_stale(list(channels.values()))


def accept(listener: socket.socket, channels: dict[bytes, Channel]) -> None:
    while True:
        try:
            worker, _address = listener.accept()
        except OSError:  # Out of descriptors, until a channel closes.
            time.sleep(TICK_SECONDS)
            continue
        threading.Thread(target=serve, args=(worker, channels), daemon=True).start()


def main() -> None:
    """Takes the process id of the run and the path of the socket, which is listening on stdin."""
    run, path = int(sys.argv[1]), sys.argv[2]
    channels: dict[bytes, Channel] = {}
    listener = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGTERM, lambda _signal, _frame: sys.exit())
    try:
        threading.Thread(target=accept, args=(listener, channels), daemon=True).start()
        wait_for_end(run, channels)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(path)
        for channel in list(channels.values()):
            channel.close()


if __name__ == "__main__":
    main()
