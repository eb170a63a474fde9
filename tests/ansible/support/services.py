"""Real servers on loopback, and the collection that manages them."""

import contextlib
import functools
import json
import os
import shutil
import socket
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from . import ROOT, WORK, conda_program, eventually, installed, lacking, once, require, sh
from .builds import cargo_ansible

CRATE = ROOT / "examples/larkspur-services"
# No server runs as root.
UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@functools.cache
def services_collection():
    """The folder to put on ANSIBLE_COLLECTIONS_PATH."""
    out = WORK / "services"
    once("services", lambda: cargo_ansible("build", "--manifest-path", CRATE / "Cargo.toml", "--out", out))
    return out


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def server_folder():
    with tempfile.TemporaryDirectory(prefix="server-", dir="/tmp") as folder:
        if UNPRIVILEGED:
            os.chown(folder, UNPRIVILEGED["user"], UNPRIVILEGED["group"])
        yield Path(folder)


@contextlib.contextmanager
def running(words, folder, is_ready, stop_signal=15, **options):
    with open(folder / "log", "w") as log:
        options.update(stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder)
        with subprocess.Popen(words, **options, **UNPRIVILEGED) as process:
            try:
                # A busy machine may need several of the usual waits.
                assert any(eventually(is_ready) for _ in range(4)), (folder / "log").read_text()
                yield
            finally:
                process.send_signal(stop_signal)


class Postgres:
    PASSWORD = "superuser-pass-1"

    def __init__(self, programs, folder):
        self.programs, self.folder, self.port = programs, folder, free_port()
        self.dsn = f"host=127.0.0.1 port={self.port} user=postgres password={self.PASSWORD} dbname=postgres"

    def psql(self, statement, user="postgres", password=PASSWORD, check=True):
        env = {"PGHOST": "127.0.0.1", "PGPORT": str(self.port), "PGUSER": user, "PGPASSWORD": password}
        env.update(PGDATABASE="postgres", PGCLIENTENCODING="UTF8")
        return sh(self.programs / "psql", "-XAtc", statement, env=env, check=check)

    def sql(self, statement):
        return self.psql(statement).stdout.strip()

    def accepts(self, user, password):
        return self.psql("SELECT 1", user, password, check=False).returncode == 0

    def log(self):
        return (self.folder / "log").read_text()


@contextlib.contextmanager
def postgres(recent=False):
    """A new cluster that asks for passwords, and logs every statement that changes it. It is the machine's own, or else a `recent` one."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found and not recent:
        lacking("needs PostgreSQL's server")
    with server_folder() as folder:
        if recent:
            # The unprivileged user may be barred from the checkout.
            sh("cp", "-a", installed("conda", "postgres"), folder / "programs")
            found = folder / "programs/bin/initdb"
        server = Postgres(Path(found).resolve().parent, folder)
        (folder / "password").write_text(server.PASSWORD)
        options = ["--username=postgres", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "--no-locale"]
        sh(found, *options, "--encoding=UTF8", "data", cwd=folder, **UNPRIVILEGED)
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "log_statement=mod"]
        words = [server.programs / "postgres", "-D", "data", "-p", str(server.port), *(f"--{s}" for s in settings)]
        # SIGINT is its fast shutdown.
        with running(words, folder, lambda: server.accepts("postgres", server.PASSWORD), stop_signal=2):
            yield server


GITEA_SETTINGS = """\
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://localhost:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
DEFAULT_PAGING_NUM = 2
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[actions]
ENABLED = false
[oauth2]
ENABLED = false
"""


class Api:
    """A server that speaks JSON."""

    def __init__(self, port, token, prefix, health):
        self.url, self.token, self.prefix, self.health = f"http://127.0.0.1:{port}", token, prefix, health

    def api(self, path, body=None, authorization=None, method=None):
        headers = {"Authorization": authorization or f"Bearer {self.token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}{self.prefix}/{path}", data, headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.loads(response.read() or "null")

    def answers(self):
        with contextlib.suppress(OSError):
            return bool(self.api(self.health))


@contextlib.contextmanager
def gitea():
    """A new server with one administrator, whose lists have two items a page. Its links name another address than `url`."""
    require("git")
    original = conda_program("gitea")
    with server_folder() as folder:
        port = free_port()
        # The unprivileged user may be barred from the checkout.
        program = shutil.copy(original, folder)
        (folder / "app.ini").write_text(GITEA_SETTINGS.format(port=port))
        (folder / "app.ini").chmod(0o666)
        words = [program, "--work-path", folder, "--config", folder / "app.ini"]
        env = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(folder), "USER": "gitea"}

        def command(*arguments):
            return sh(*words, *arguments, env=env, cwd=folder, **UNPRIVILEGED).stdout

        command("migrate")
        command(
            "admin",
            "user",
            "create",
            "--admin",
            "--username=chief",
            "--email=chief@example.com",
            "--random-password",
            "--must-change-password=false",
        )
        token = command("admin", "user", "generate-access-token", "--username=chief", "--scopes=all", "--raw").split()[
            -1
        ]
        server = Api(port, token, "/api/v1", "version")
        with running([*words, "web"], folder, server.answers, env=env):
            yield server


@contextlib.contextmanager
def meilisearch():
    original = conda_program("meilisearch")
    with server_folder() as folder:
        port = free_port()
        server = Api(port, "meili-master-key-0123", "", "health")
        words = [shutil.copy(original, folder), "--no-analytics", "--http-addr", f"127.0.0.1:{port}"]
        with running(words, folder, server.answers, env={"MEILI_MASTER_KEY": server.token}):
            yield server


class Vault(Api):
    PASSWORD = "operator-pass-1"

    def __init__(self, port, folder):
        super().__init__(port, "vault-root-word", "/v1", "sys/health")
        self.audit = folder / "audit.log"

    def issued(self):
        """The token of every login of `operator`, from the audit log."""
        entries = map(json.loads, self.audit.read_text().splitlines())
        responses = [
            entry["response"]
            for entry in entries
            if entry["type"] == "response" and entry["request"]["path"].endswith("login/operator")
        ]
        return [response["auth"]["client_token"] for response in responses if response.get("auth")]

    def attempts(self):
        return self.audit.read_text().count('login/operator"') // 2

    def live_tokens(self):
        """How many there are, beside the root token."""
        return len(self.api("auth/token/accessors", method="LIST")["data"]["keys"]) - 1


@contextlib.contextmanager
def vault():
    """A new server, with a user `operator` who manages the others."""
    original = conda_program("vault")
    with server_folder() as folder:
        port = free_port()
        server = Vault(port, folder)
        flags = [
            "-dev",
            "-dev-no-store-token",
            f"-dev-root-token-id={server.token}",
            f"-dev-listen-address=127.0.0.1:{port}",
        ]
        with running(
            [shutil.copy(original, folder), "server", *flags], folder, server.answers, env={"HOME": str(folder)}
        ):
            server.api(
                "sys/audit/file", {"type": "file", "options": {"file_path": str(server.audit), "log_raw": "true"}}
            )
            server.api("sys/auth/userpass", {"type": "userpass"})
            rule = 'path "auth/userpass/users/*" { capabilities = ["create", "read", "update", "delete"] }'
            server.api("sys/policies/acl/users", {"policy": rule})
            server.api("auth/userpass/users/operator", {"password": server.PASSWORD, "token_policies": ["users"]})
            yield server


class Consul(Api):
    def __init__(self, port):
        super().__init__(port, "6b1f4c1e-5d0a-4a5e-9d53-0c7a3f1e2b44", "/v1", "acl/policies")

    def by_name(self, kinds):
        return {listed["Name"]: listed for listed in self.api(f"acl/{kinds}")}


@contextlib.contextmanager
def consul():
    """A new agent that denies everything to all but its one token."""
    original = conda_program("consul")
    with server_folder() as folder:
        server = Consul(free_port())
        ports = {"http": int(server.url.rpartition(":")[2]), "server": free_port(), "serf_lan": free_port()}
        settings = {
            "disable_update_check": True,
            "connect": {"enabled": False},
            "ports": {**ports, "dns": -1, "grpc": -1, "serf_wan": -1},
            "acl": {"enabled": True, "default_policy": "deny", "tokens": {"master": server.token}},
        }
        (folder / "consul.json").write_text(json.dumps(settings))
        flags = ["-dev", "-bind=127.0.0.1", "-client=127.0.0.1", "-log-level=warn", "-config-file=consul.json"]
        with running([shutil.copy(original, folder), "agent", *flags], folder, server.answers, env={}):
            yield server
