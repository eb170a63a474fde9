"""A TCP relay on loopback that behaves like a poor network."""

import contextlib
import math
import queue
import socket
import threading
import time


def background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


class Relay:
    """Passes connections on to a port.

    It adds `round_trip` seconds of delay. It ends a connection once one side has sent `cut_after_bytes`, at most
    `cuts` times. Like a
    firewall, it forgets a connection that has been idle for `forget_after` seconds, which nobody notices until they send.
    """

    def __init__(self, port, round_trip=0.0, cut_after_bytes=math.inf, forget_after=math.inf, cuts=math.inf):
        self.cuts = cuts
        self._target = port
        self._delay = round_trip / 2
        self._cut_after_bytes = cut_after_bytes
        self._forget_after = forget_after
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        background(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._target))
                for source, sink in (ends, ends[::-1]):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    pending = queue.SimpleQueue()
                    background(self._receive, source, pending)
                    background(self._deliver, pending, sink)

    def _receive(self, source, pending):
        received, last_time = 0, time.monotonic()
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                received += len(data)
                now = time.monotonic()
                is_cut = received > self._cut_after_bytes and self.cuts > 0
                self.cuts -= is_cut
                if is_cut or now - last_time > self._forget_after:
                    source.shutdown(socket.SHUT_RDWR)
                    break
                last_time = now
                pending.put((now + self._delay, data))
        pending.put(None)

    def _deliver(self, pending, sink):
        with contextlib.suppress(OSError):
            for due, data in iter(pending.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
