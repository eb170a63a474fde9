"""One request to channel.sh and its reply. That file describes both."""

from __future__ import annotations

import os
import select
from collections.abc import Callable


class Lost(Exception):
    """The channel closed before the reply was complete."""


class Stream:
    """What has arrived of the command's stdout or stderr."""

    def __init__(self, last_line: bytes) -> None:
        self.data = bytearray()
        self.has_ended = False
        self._last_line = last_line

    def add(self, chunk: bytes) -> None:
        unsearched = max(0, len(self.data) - len(self._last_line))
        self.data += chunk
        end = self.data.find(self._last_line, unsearched)
        if end >= 0:
            del self.data[end:]
            self.has_ended = True

    def take_line(self, matches: Callable[[bytes], bool]) -> bool:
        """Removes the first line that matches, and says whether there was one."""
        start = 0
        for line in bytes(self.data).splitlines(keepends=True):
            if matches(line):
                del self.data[start : start + len(line)]
                return True
            start += len(line)
        return False


class Exchange:
    def __init__(self, pipes: list[int], command: bytes, preamble: bytes = b"") -> None:
        mark = b"channel-" + os.urandom(8).hex().encode()
        self._exit_line = b"\n%s exit " % mark
        self.stdout = Stream(b"\n%s end\n" % mark)
        self.stderr = Stream(b"\n%s end\n" % mark)
        self._input = pipes[0]
        self._streams = {pipes[1]: self.stdout, pipes[2]: self.stderr}
        self._unsent = bytearray(b"%s%s %s\n" % (preamble, mark, command))
        self.has_begun = False
        os.set_blocking(self._input, False)

    def send(self, data: bytes, is_last: bool) -> None:
        """Queues a piece of the command's stdin, which must not be empty."""
        self._unsent += b"%d %s\n" % (len(data), b"last" if is_last else b"more")
        self._unsent += data

    def has_exited(self) -> bool:
        return self._exit_line in self.stdout.data

    def finish(self, timeout: float | None = None) -> None:
        while not (self.stdout.has_ended and self.stderr.has_ended):
            self.advance(timeout)

    def advance(self, timeout: float | None) -> None:
        """Waits until something can be written or read, and does so."""
        poll = select.poll()
        if self._unsent:
            poll.register(self._input, select.POLLOUT)
        for pipe, stream in self._streams.items():
            if not stream.has_ended:
                poll.register(pipe, select.POLLIN)
        events = poll.poll(None if timeout is None else timeout * 1000)
        if not events:
            raise TimeoutError

        # Reading comes first, so that nothing is written to a channel that has visibly closed.
        ready = [pipe for pipe, _event in events]
        for pipe, stream in self._streams.items():
            if pipe in ready:
                chunk = os.read(pipe, 1 << 16)
                if not chunk:
                    raise Lost
                stream.add(chunk)
        if self._input in ready:
            try:
                written = os.write(self._input, self._unsent)
            except BrokenPipeError:
                raise Lost from None
            del self._unsent[:written]
            self.has_begun = True

    def result(self) -> tuple[int, bytes, bytes]:
        """The exit code, stdout and stderr."""
        before, found, rest = bytes(self.stdout.data).partition(self._exit_line)
        if not found:  # The shell that was waiting for the command has been killed.
            raise Lost
        code, _newline, after = rest.partition(b"\n")
        return int(code), before + after, bytes(self.stderr.data)
