"""The parts of the shipped Python that need no Ansible, over local pipes and sockets."""

import ast
import contextlib
import graphlib
import importlib.util
import json
import os
import resource
import socket
import subprocess
import sys

import pytest
from support import ROOT, eventually, require, sh

RUNTIME = ROOT / "cargo-ansible/python/runtime"
MARK = "rust-0123456789abcdef"


def load(name):
    spec = importlib.util.spec_from_file_location(name, RUNTIME / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


answer, exchange, keeper, shell = map(load, ["answer", "exchange", "keeper", "shell"])


@pytest.mark.parametrize(
    ("said", "rc", "without_become", "with_become"),
    [
        (["missing"], 0, True, True),
        (["lacks cat", "unusable"], 0, True, True),
        (["exposed /tmp"], 0, True, True),
        ([], 1, False, True),
        # Each of these may have run.
        (["started", "exit 1"], 0, False, False),
        (["started", "unusable"], 0, False, False),
        (["platform Linux x86_64"], 1, False, False),
        ([], 0, False, False),
        ([], 137, False, False),
        ([], 255, False, False),
    ],
)
def test_only_a_module_that_has_certainly_not_run_is_started_again(said, rc, without_become, with_become):
    stdout = "rust-ffffffffffffffff missing\n" + "".join(f"\n{MARK} {status}\n" for status in said)
    heard = answer.Answer({"rc": rc, "stdout": stdout, "stderr": ""}, MARK)
    assert [heard.has_certainly_not_run(uses_become) for uses_become in (False, True)] == [without_become, with_become]


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text()))


def test_the_files_import_each_other_one_way():
    imports = {}
    for path in RUNTIME.glob("*.py"):
        imports[path.stem] = set()
        for node in nodes_of(path):
            if isinstance(node, ast.ImportFrom) and node.level == 1:
                imports[path.stem].update([node.module] if node.module else [name.name for name in node.names])
    # This fails at a circle, and names it.
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("host") < order.index("launcher") < order.index("twins")


def test_no_variable_has_the_name_that_ansible_test_rejects():
    """Its pylint is too slow for a quick run, and ruff has no such rule."""
    for path in RUNTIME.glob("*.py"):
        assert "_" not in {node.id for node in nodes_of(path) if isinstance(node, ast.Name)}, path.name


def as_bash_reads_it(script):
    return sh("bash", "-c", f"f() {{\n{script}\n}}; declare -f f", check=False).stdout


@pytest.mark.parametrize("path", sorted(RUNTIME.glob("*.sh")), ids=lambda path: path.name)
def test_a_script_means_the_same_on_one_line(path):
    for script in (path.read_text(), "command -v sudo\necho"):
        assert as_bash_reads_it(shell.one_line(script)) == as_bash_reads_it(script) != ""
    commented = "true # Why.\necho"
    assert as_bash_reads_it(shell.one_line(commented)) != as_bash_reads_it(commented)


@contextlib.contextmanager
def served_channel(home):
    """The real channel.sh, under a parent whose environment stands for sshd's."""
    require("setsid")
    pipe = subprocess.PIPE
    command = ["/bin/sh", "-c", '/bin/sh -c "$0"; exit', shell.one_line((RUNTIME / "channel.sh").read_text())]
    env = {"HOME": str(home), "SHELL": "/bin/sh", "PATH": os.defpath}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env) as server:
        yield [server.stdin.fileno(), server.stdout.fileno(), server.stderr.fileno()]


def run(pipes, command, stdin=b"\n"):
    request = exchange.Exchange(pipes, command)
    request.send(stdin, is_last=True)
    request.finish(timeout=60)
    return request.result()


def test_requests_keep_their_input_and_output_apart(tmp_path):
    data = bytes(range(256)) * 4096
    with served_channel(tmp_path) as pipes:
        assert run(pipes, b"cat; echo oops >&2; exit 3", data) == (3, data, b"oops\n")
        assert run(pipes, b"printf unread", b"mark touch made\n" * 10_000) == (0, b"unread", b"")
        assert run(pipes, b"ls") == (0, b"", b"")


def test_an_end_that_arrives_in_pieces_is_found():
    stream = exchange.Stream(b"\nmark end\n")
    for byte in b"text\nmark end\n":
        assert not stream.has_ended
        stream.add(bytes([byte]))
    assert (stream.has_ended, stream.data) == (True, b"text")


@pytest.mark.parametrize(("command", "has_begun"), [("exit", False), ("read -r request", True)])
def test_a_lost_channel_knows_whether_the_request_has_left(command, has_begun):
    pipe = subprocess.PIPE
    with subprocess.Popen(["sh", "-c", command], stdin=pipe, stdout=pipe, stderr=pipe) as server:
        if not has_begun:
            server.wait()
        request = exchange.Exchange([server.stdin.fileno(), server.stdout.fileno(), server.stderr.fileno()], b"true")
        with pytest.raises(exchange.Lost):
            request.finish(timeout=60)
    assert request.has_begun == has_begun


class Keeper:
    """The real keeper, whose `ssh` prints its process id and then waits."""

    def __init__(self, folder):
        self.folder = folder
        self.ssh = folder / "ssh"
        settings = f"controlpersist 60\ncontrolpath {folder}/master"
        self.ssh.write_text(f"#!/bin/sh\n[ $1 = -G ] && exec echo '{settings}'\necho $$\nexec cat\n")
        self.ssh.chmod(0o755)

    @contextlib.contextmanager
    def ask(self, host="a", outcome=keeper.KEEP):
        """Gives the id of a new channel's process, None for an old one, or the reason why there is none."""
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(60)
            link.connect(str(self.folder / "keeper"))
            link.sendall(json.dumps([str(self.ssh), host, "serve"]).encode() + b"\n")
            message, pipes, _, _ = socket.recv_fds(link, 4096, 3)
            reply = json.loads(message)
            yield reply.get("reason") or (int(os.read(pipes[1], 99)) if reply["is_new"] else None)
            if pipes:
                link.sendall(outcome)
                link.shutdown(socket.SHUT_WR)
                link.recv(1)
            for pipe in pipes:
                os.close(pipe)

    def answer(self, *arguments, **options):
        with self.ask(*arguments, **options) as reply:
            return reply


@pytest.fixture
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("k")
    with socket.socket(socket.AF_UNIX) as listener, socket.socket(socket.AF_UNIX) as master:
        for server, name in [(listener, "keeper"), (master, "master")]:
            server.bind(str(folder / name))
            server.listen(100)
        command = [sys.executable, RUNTIME / "keeper.py", str(os.getpid()), folder / "keeper"]

        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (80, 80))

        with subprocess.Popen(command, stdin=listener.fileno(), preexec_fn=limit) as process:
            kept = Keeper(folder)
            kept.master = master
            yield kept
            process.terminate()


def test_a_channel_has_one_user_at_a_time_and_is_kept_only_on_request(kept):
    with kept.ask() as first:
        assert kept.answer() == "another task is using it"
    assert kept.answer(outcome=b"") is None
    assert eventually(lambda: not os.path.exists(f"/proc/{first}"))
    assert kept.answer(outcome=keeper.GIVE_UP) not in (None, first)
    assert kept.answer() == "the host cannot serve one"


def test_the_socket_of_a_dead_master_opens_no_channel(kept):
    kept.master.close()
    assert kept.answer() == "there is no connection to share yet"


def test_hosts_beyond_the_limit_of_descriptors_go_without(kept):
    replies = [kept.answer(f"host{number}") for number in range(30)]
    assert replies[20:] == ["the keeper holds as many as `ulimit -n` allows"] * 10
    assert kept.answer("host0") is None
