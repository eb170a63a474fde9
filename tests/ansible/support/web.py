"""Web servers and proxies on loopback, and the module that calls them."""

import contextlib
import email.utils
import gzip
import hashlib
import os
import select
import socket
import ssl
import threading
import time
import urllib.parse
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import require, sh
from .builds import run_module

# Too long to turn up in a temporary name by chance.
TRACE = "5z8r4kd6n1wq"
TOKEN = f"http-{TRACE}-token"
MIB = 1 << 20
NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]


@dataclass
class Arrival:
    port: int
    method: str
    target: str
    headers: Message
    body: bytes
    time: float


class Handler(BaseHTTPRequestHandler):
    """Gives the answers in the server's `script` in turn, and after those the one that the path names.

    As a proxy it tunnels for CONNECT, and answers any other request itself.
    """

    def log_message(self, *_):
        pass

    def handle(self):
        # Clients hang up on answers that they do not need.
        with contextlib.suppress(OSError):
            super().handle()

    def record(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        arrival = Arrival(self.server.server_port, self.command, self.path, self.headers, body, time.monotonic())
        self.server.seen.append(arrival)
        return arrival

    def start(self, status, headers):
        self.send_response(status)
        for name, values in headers.items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        self.end_headers()

    def reply(self, status, body=b"", headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.start(status, {"Content-Length": len(body), **(headers or {})})
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        if url.path == "/deaf":
            self.server.stopping.wait(60)
            return
        if url.path == "/slow_reader":
            self.read_slowly()
            return

        arrival = self.record()
        if self.server.script:
            self.reply(*self.server.script.pop(0))
            return

        argument, is_first = urllib.parse.unquote(url.query), len(self.server.seen) == 1
        match url.path.strip("/").split("/"):
            case ["redirect", status]:
                self.reply(int(status), headers={"Location": argument})
            case ["busy"] if is_first:
                self.reply(429, headers={"Retry-After": argument})
            case ["busy_until"] if is_first:
                date = email.utils.formatdate(time.time() + int(argument), usegmt=True)
                self.reply(429, headers={"Retry-After": date})
            case ["down"]:
                self.reply(503, "x" * 480 + f"{self.headers['Authorization']} " + "y" * 5000)
            case ["login"]:
                self.reply(200, f"{TOKEN}-{argument}")
            case ["whoami"]:
                self.reply(200, self.headers["Authorization"])
            case ["pause"]:
                self.server.stopping.wait(float(argument))
                self.reply(200, "{}")
            case ["hang"]:
                self.server.stopping.wait(60)
            case ["cut"]:
                self.reply(200, "half", {"Content-Length": 100})
            case ["unmeasured"]:
                self.start(200, {})
                self.wfile.write(b"until the end")
            case ["once", number] if sum(seen.target == self.path for seen in self.server.seen) > 1:
                self.reply(302, headers={"Location": f"/once/{int(number) + 1}"})
            case ["once", _]:
                self.reply(200, "half", {"Content-Length": 100})
            case ["stall"]:
                self.reply(200, "half", {"Content-Length": 100})
                self.server.stopping.wait(60)
            case ["trickle"]:
                self.start(200, {"Content-Length": argument})
                for _ in range(int(argument)):
                    self.wfile.write(b".")
                    time.sleep(0.1)
            case ["mebibytes"]:
                self.start(200, {"Content-Length": int(argument) * MIB})
                for _ in range(int(argument)):
                    self.wfile.write(bytes(MIB))
            case ["endless", status]:
                self.start(int(status), {"Content-Encoding": argument or "identity"})
                block = gzip.compress(bytes(MIB)) if argument == "gzip" else bytes(MIB)
                while True:
                    self.wfile.write(block)
            case ["digest"]:
                self.reply(200, hashlib.sha256(arrival.body).hexdigest())
            case ["private"] if not self.headers.get("Authorization", "").startswith("Basic"):
                self.reply(401, headers={"WWW-Authenticate": 'Basic realm="test"'})
            case _:
                self.reply(200, f"{self.command} {url.path} {self.headers['Authorization']}")

    do_HEAD = do_POST = do_PUT = do_GET

    def read_slowly(self):
        size = int(self.headers["Content-Length"])
        for _ in range(size // MIB):
            self.rfile.read(MIB)
            time.sleep(0.05)
        self.reply(200, str(size))

    def do_CONNECT(self):
        self.record()
        if not self.server.tunnels:
            self.reply(403)
            return
        with socket.create_connection(("127.0.0.1", self.path.rpartition(":")[2])) as target:
            self.reply(200)
            ends = {self.connection: target, target: self.connection}
            while data := (ready := select.select(ends, [], [])[0][0]).recv(1 << 16):
                ends[ready].sendall(data)


@contextlib.contextmanager
def serving(tls=None, tunnels=True, address="127.0.0.1"):
    with ThreadingHTTPServer((address, 0), Handler) as server:
        server.seen, server.script, server.tunnels, server.stopping = [], [], tunnels, threading.Event()
        server.url = f"{'https' if tls else 'http'}://localhost:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


def fetch(url, env=None, prefix=(), **arguments):
    arguments = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in arguments.items()
    }
    result = run_module("fetch", prefix, env={"PATH": os.environ["PATH"], **(env or {})}, url=url, **arguments)
    assert TRACE not in str(result)
    return result


def memory_cap(mebibytes):
    """A prefix for `fetch`. It limits the data segment, since each thread reserves much address space."""
    return ["sh", "-c", f'ulimit -d {mebibytes * 1024} && exec "$@"', "sh"]


def make_certificates(folder):
    """Writes ca, server and client, each as .pem and .key, and gives the server's TLS settings."""
    require("openssl")
    common = ["openssl", "req", "-x509", *NEW_KEY, "-days", "2"]
    usage = ["-addext", "keyUsage=keyCertSign"]
    sh(*common, *usage, "-subj", "/CN=authority", "-keyout", "ca.key", "-out", "ca.pem", cwd=folder)
    extensions = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    leaf = [*extensions, "-CA", "ca.pem", "-CAkey", "ca.key"]
    for name in ("server", "client"):
        sh(*common, *leaf, "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem", cwd=folder)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=folder / "ca.pem")
    context.load_cert_chain(folder / "server.pem", folder / "server.key")
    return context
