"""The HTTP client, from a static executable, against real servers on loopback."""

import base64
import contextlib
import email.utils
import os
import select
import socket
import ssl
import threading
import time
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import require, require_name_service, require_private_mounts, sh
from support.builds import run_module

# Too long to turn up in a temporary name by chance.
TRACE = "5z8r4kd6n1wq"
TOKEN = f"http-{TRACE}-token"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body="", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, url.path, self.headers, time.monotonic()))
        argument, is_first = urllib.parse.unquote(url.query), len(self.server.seen) == 1
        match url.path.strip("/").split("/"):
            case ["redirect", status]:
                self.reply(int(status), Location=argument)
            case ["busy"] if is_first:
                self.reply(429, Retry_After=argument)
            case ["busy_until"] if is_first:
                self.reply(429, Retry_After=email.utils.formatdate(time.time() + int(argument), usegmt=True))
            case ["down"]:
                self.reply(503, "x" * 480 + f"{self.headers['Authorization']} " + "y" * 5000)
            case ["hang"]:
                self.server.stopping.wait(60)
            case ["cut"]:
                self.reply(200, "half", Content_Length=100)
            case ["private"] if "Authorization" not in self.headers:
                self.reply(401, WWW_Authenticate='Basic realm="test"')
            case _:
                self.reply(200, f"{self.command} {url.path} {self.headers['Authorization']}")

    do_POST = do_GET

    def do_CONNECT(self):
        self.server.seen.append((self.command, self.path, self.headers, time.monotonic()))
        with socket.create_connection(("127.0.0.1", self.path.rpartition(":")[2])) as target:
            self.reply(200)
            ends = {self.connection: target, target: self.connection}
            with contextlib.suppress(OSError):
                while data := (ready := select.select(ends, [], [])[0][0]).recv(1 << 16):
                    ends[ready].sendall(data)


@contextlib.contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.stopping = [], threading.Event()
        server.url = f"http{'s' * bool(tls)}://localhost:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


@pytest.fixture
def server():
    with serving() as server:
        yield server


def fetch(url, env=None, prefix=(), **arguments):
    result = run_module("fetch", prefix, env={"PATH": os.environ["PATH"], **(env or {})}, url=url, **arguments)
    assert TRACE not in str(result)
    return result


@pytest.fixture
def certificates(tmp_path):
    require("openssl")
    common = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2"]
    sh(*common, "-subj", "/CN=authority", "-keyout", "ca.key", "-out", "ca.pem", cwd=tmp_path)
    for name in ("server", "client"):
        leaf = [
            "-addext",
            "subjectAltName=DNS:localhost",
            "-addext",
            "basicConstraints=CA:FALSE",
            "-CA",
            "ca.pem",
            "-CAkey",
            "ca.key",
        ]
        sh(*common, *leaf, "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem", cwd=tmp_path)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=tmp_path / "ca.pem")
    context.load_cert_chain(tmp_path / "server.pem", tmp_path / "server.key")
    return context


def test_tls_with_a_private_authority(certificates, tmp_path):
    authority = str(tmp_path / "ca.pem")
    with serving(certificates) as server:
        assert "UnknownIssuer; for a private authority, set ca_path" in fetch(server.url)["msg"]
        assert "not valid for name" in fetch(server.url.replace("localhost", "127.0.0.1"), ca_path=authority)["msg"]
        assert "no certificate" in fetch(server.url, ca_path=str(tmp_path / "ca.key"))["msg"]
        assert server.seen == []
        assert fetch(server.url, ca_path=authority)["body"] == "GET / None"
        assert not fetch(server.url, validate_certs=False)["failed"]
        assert not fetch(server.url, env={"SSL_CERT_FILE": authority})["failed"]


def test_the_hosts_trust_store_is_used(certificates, tmp_path):
    require_private_mounts()
    require("update-ca-certificates")
    trusting = f'mount --bind {tmp_path}/ca.pem /etc/ssl/certs/ca-certificates.crt && exec "$@"'
    with serving(certificates) as server:
        assert fetch(server.url, prefix=["unshare", "--mount", "sh", "-c", trusting, "sh"])["body"] == "GET / None"


def test_a_client_certificate_stays_with_its_server(certificates, tmp_path):
    certificates.verify_mode = ssl.CERT_REQUIRED
    trust = {"ca_path": str(tmp_path / "ca.pem")}
    identity = {"client_cert": str(tmp_path / "client.pem"), "client_key": str(tmp_path / "client.key")}
    with serving(certificates) as first, serving(certificates) as second:
        assert fetch(first.url, **trust)["failed"]
        assert not fetch(first.url, **trust, **identity)["failed"]
        assert fetch(f"{first.url}/redirect/302?{second.url}", **trust, **identity)["failed"] and second.seen == []


def test_a_name_that_only_the_hosts_name_service_knows(server, tmp_path):
    require_private_mounts()
    require_name_service("myhostname")
    (tmp_path / "nsswitch.conf").write_text("hosts: myhostname\n")
    (tmp_path / "resolv.conf").write_text("nameserver 127.0.0.9\noptions attempts:1 timeout:1\n")
    setup = f'for f in nsswitch.conf resolv.conf; do mount --bind {tmp_path}/$f /etc/$f; done; exec "$@"'
    url = server.url.replace("localhost", "app.localhost")
    with socket.socket(type=socket.SOCK_DGRAM) as silent_name_server:
        silent_name_server.bind(("127.0.0.9", 53))
        assert fetch(url, prefix=["unshare", "--mount", "sh", "-ec", setup, "sh"]).get("body") == "GET / None"


def test_credentials_do_not_follow_a_redirect_elsewhere(server):
    assert fetch(f"{server.url}/redirect/301?../moved", token=TOKEN)["body"] == "GET /moved Bearer ********"
    with serving() as other:
        for credentials in ({"token": TOKEN}, {"url_username": "me", "url_password": TOKEN, "force_basic_auth": True}):
            assert fetch(f"{server.url}/redirect/302?{other.url}/x", **credentials)["body"] == "GET /x None"
        assert (
            fetch(f"{server.url}/redirect/302?{other.url}/private", url_username="me", url_password=TOKEN)["status"]
            == 401
        )
        assert all("X-Api-Key" not in headers and "Authorization" not in headers for _, _, headers, _ in other.seen)
        assert "redirects to" in fetch(f"{server.url}/redirect/307?{other.url}", verb="post")["msg"]
    assert "redirects to" in fetch(f"{server.url}/redirect/302?/x", verb="post")["msg"]
    assert fetch(f"{server.url}/redirect/307?/x", verb="post")["body"] == "POST /x None"
    assert fetch(f"{server.url}/redirect/303?/x", verb="post")["body"] == "GET /x None"
    assert "more than 10 redirects" in fetch(f"{server.url}/redirect/302?")["msg"]


def test_basic_authentication_answers_a_challenge(server):
    assert (
        fetch(f"{server.url}/private", url_username="me", url_password=TOKEN)["body"] == "GET /private Basic ********"
    )
    assert fetch(server.url.replace("//", f"//me:{TOKEN}@"))["body"] == "GET / Basic ********"
    expected = "Basic " + base64.b64encode(f"me:{TOKEN}".encode()).decode()
    assert [headers["Authorization"] for _, _, headers, _ in server.seen] == [None, expected, expected]


# A date has whole seconds, so it may come up to one sooner than asked.
@pytest.mark.parametrize(("path", "seconds"), [("busy", 1), ("busy_until", 3)])
def test_a_read_waits_as_long_as_it_is_told(server, path, seconds):
    result = fetch(f"{server.url}/{path}?{seconds}", verb="query", _ansible_check_mode=True)
    assert result["body"] == f"POST /{path} None"
    first, second = (moment for *_, moment in server.seen)
    assert second - first >= 1


@pytest.mark.parametrize(
    ("path", "verb", "requests", "message"),
    [
        ("busy?0", "post", 1, "429 Too Many Requests"),
        ("busy?3600", "get", 1, "429 Too Many Requests"),
        ("down", "get", 3, "xBearer ******** [...]"),
        ("hang", "get", 1, "timed out after 2 seconds"),
        ("cut", "get", 3, "closed before the response was complete"),
        ("cut", "post", 1, "closed before the response was complete"),
    ],
)
def test_failures_are_bounded_and_explained(server, path, verb, requests, message):
    result = fetch(f"{server.url}/{path}", verb=verb, token=TOKEN, timeout=2 if path == "hang" else 30)
    assert message in result["msg"] and len(server.seen) == requests


def test_a_dry_run_sends_no_write(server):
    assert fetch(server.url, verb="post", _ansible_check_mode=True)["changed"] and server.seen == []


def test_the_proxy_variables_are_honoured(server):
    with serving() as proxy:
        env = {"http_proxy": proxy.url}
        assert fetch(server.url, env)["body"] == "GET / None" and len(proxy.seen) == 1
        proxy.seen.clear()
        for exempt, options in [
            ({**env, "no_proxy": "x, localhost"}, {}),
            (env, {"use_proxy": False}),
            ({"https_proxy": proxy.url}, {}),
        ]:
            assert fetch(server.url, exempt, **options)["body"] == "GET / None" and proxy.seen == []


@pytest.mark.parametrize("secure_proxy", [False, True])
def test_tls_goes_through_a_proxy(certificates, tmp_path, secure_proxy):
    with serving(certificates) as server, serving(certificates if secure_proxy else None) as proxy:
        env = {"https_proxy": proxy.url.replace("//", f"//me:{TOKEN}@")}
        trust = {"ca_path": str(tmp_path / "ca.pem")}
        assert fetch(server.url, env, **trust)["body"] == "GET / None"
        assert proxy.seen[0][2]["Proxy-Authorization"] == "Basic " + base64.b64encode(f"me:{TOKEN}".encode()).decode()
        assert "timed out after 1 seconds" in fetch(f"{server.url}/hang", env, timeout=1, **trust)["msg"]
        assert "closed before the response" in fetch(f"{server.url}/cut", env, **trust)["msg"]


def test_a_bad_address_is_explained(closed_port):
    assert "must start with http" in fetch(f"ftp://127.0.0.1:{closed_port}/x")["msg"]
    assert "Connection refused" in fetch(f"http://me:{TOKEN}@127.0.0.1:{closed_port}/")["msg"]


def test_a_proxy_that_cannot_be_used_is_not_bypassed(server, closed_port):
    for password in (f"{TOKEN}^#x", f"{closed_port}#{TOKEN}"):
        env = {"http_proxy": f"http://localhost:{password}@127.0.0.1:{closed_port}"}
        assert "http_proxy is no valid" in fetch(server.url, env)["msg"] and server.seen == []
    assert fetch(server.url, {**env, "no_proxy": f"localhost:{server.server_port}"})["body"] == "GET / None"


def test_empty_options_are_unset_and_a_location_may_be_sloppy(server):
    empty = dict.fromkeys(["ca_path", "client_cert", "client_key", "url_username"], "")
    assert fetch(f"{server.url}/redirect/302?/a%20b", force_basic_auth=True, **empty)["body"] == "GET /a%20b None"


def test_a_self_signed_certificate_can_be_trusted(certificates, tmp_path):
    request = ["openssl", "req", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=own", "-keyout", "own.key"]
    extensions = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:TRUE"]
    sh(*request, *extensions, "-out", "own.csr", cwd=tmp_path)
    sign = ["openssl", "x509", "-req", "-in", "own.csr", "-key", "own.key"]
    for name, flags in {"own": [], "expired": ["-days", "-1"]}.items():
        sh(*sign, "-copy_extensions", "copy", *flags, "-out", f"{name}.pem", cwd=tmp_path)

    def answer(shown, trusted, host="localhost"):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(tmp_path / shown, tmp_path / "own.key")
        with serving(context) as server:
            result = fetch(server.url.replace("localhost", host), ca_path=str(tmp_path / trusted))
        return result.get("body") or result["msg"]

    assert answer("own.pem", "own.pem") == "GET / None"
    assert answer("own.pem", "ca.pem").endswith("name that certificate itself in ca_path")
    assert "not valid for name" in answer("own.pem", "own.pem", "127.0.0.1")
    assert "expired" in answer("expired.pem", "expired.pem").lower()


def test_a_client_certificate_may_lack_extensions(certificates, tmp_path):
    sh("openssl", "req", "-new", "-key", "client.key", "-subj", "/CN=old", "-out", "old.csr", cwd=tmp_path)
    sh(
        "openssl",
        "x509",
        "-req",
        "-in",
        "old.csr",
        "-CA",
        "ca.pem",
        "-CAkey",
        "ca.key",
        "-out",
        "old.pem",
        cwd=tmp_path,
    )
    files = {"ca_path": "ca.pem", "client_cert": "old.pem", "client_key": "client.key"}
    certificates.verify_mode = ssl.CERT_REQUIRED
    with serving(certificates) as server:
        assert fetch(server.url, **{key: str(tmp_path / name) for key, name in files.items()})["body"] == "GET / None"


def test_a_client_key_of_another_certificate_is_explained(certificates, server, tmp_path):
    result = fetch(server.url, client_cert=str(tmp_path / "client.pem"), client_key=str(tmp_path / "server.key"))
    assert "client_cert: the key does not fit" in result["msg"]
