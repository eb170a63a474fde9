"""The kept channel, over a real SSH connection. test_launcher.py runs the rest of the launcher with it and without."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import eventually, lacking, require, sh
from support.ansible import Ansible
from support.relay import Relay
from support.sshd import PASSWORD

# Sets $session to the process that sshd started for the module, and $connection to that sshd.
ANCESTORS = """
session=$$
while connection=$(cut -d' ' -f4 /proc/$session/stat); ! grep -q ^sshd /proc/$connection/comm; do
  session=$connection
done
"""
one_version = pytest.mark.parametrize("version", ["2.22"])


@pytest.fixture
def ansible(ansible, sshd):
    ansible.hosts = {"host": sshd.host("alice")}
    return ansible


@pytest.fixture(autouse=True)
def process_listings():
    require("ps", "pgrep")
    if not Path("/proc/thread-self/children").exists():
        lacking("needs a kernel that lists a process's children")


def visit(name, script="", **keywords):
    """A task that runs a script, and reports how it came to the host."""
    arguments = {"then": f"{ANCESTORS}echo $connection $session\n{script}"}
    return {"name": name, "tests.probe.visit": arguments, **keywords}


def play(ansible, tasks, *flags, **options):
    return ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks), *flags, **options)


def connection(result):
    return result["output"].split()[0]


def session(result):
    return result["output"].split()[1]


def printed(result):
    return result["output"].partition("\n")[2]


def controller_processes(ansible):
    """The id and command line of each process that a run has started, other than ssh's persistent connections."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            command = (process / "cmdline").read_text().replace("\0", " ")
            if f"={ansible.env['RECORD_FILE']}\0".encode() in (process / "environ").read_bytes():
                found[int(process.name)] = command
    return {pid: command for pid, command in found.items() if "[mux]" not in command}


def sockets(ansible):
    return list(ansible.folder.glob("home/tmp/*/rust-channels-*"))


def assert_nothing_is_left(ansible, sshd):
    assert eventually(lambda: not controller_processes(ansible)), controller_processes(ansible)
    assert eventually(lambda: not sshd.processes()), sshd.processes()
    assert sockets(ansible) == []


@pytest.mark.every_release
def test_each_task_starts_as_it_would_without_the_channel(ansible, sshd):
    sshd.set_shell("alice", "/bin/bash")
    sshd.path("/home/alice/.bashrc").write_text("export PATH=$PATH:/added EARLY=1; echo noise; echo noise >&2\n")
    os.chown(sshd.path("/home/alice/.bashrc"), 61000, 61000)
    sshd.append("/etc/sudoers", "Defaults logfile=/run/sudo.log, loglinelen=0\n")
    state = "env | grep -v ^_= | sort; pwd; umask; ulimit -a; grep ^Sig[IB] /proc/self/status; ls /proc/$$/fd"
    service = {"become": True, "become_user": "service"}
    change = "usermod -aG bob service; echo service - nofile 321 >>/etc/security/limits.conf"
    run = play(
        ansible,
        [
            visit("first"),
            visit("edit", "sed -i s/EARLY/LATE/ ~/.bashrc"),
            visit("with", state),
            visit("without", state, vars={"ansible_rust_keep_channel": False}),
            visit("before", "id -Gn", **service),
            visit("change", change, become=True),
            visit("after", "id -Gn; ulimit -n", **service),
            visit("users", "ps -e -o user= -o pid= -o ppid="),
            visit("signal", "trap '' TERM; kill 0", ignore_errors=True),
            visit("forbid", "echo 'alice ALL=(service) PASSWD: ALL' >>/etc/sudoers", become=True),
            visit("forbidden", ignore_errors=True, **service),
            visit("last", vars={"ansible_connection": "ansible.builtin.ssh"}),
        ],
    )
    run.assert_quiet()
    names = ("first", "with", "before", "change", "after", "last")
    assert {session(run[name]) for name in names} == {session(run["first"])} != {session(run["without"])}
    assert printed(run["with"]) == printed(run["without"])
    assert "LATE=1" in printed(run["with"])
    assert (printed(run["before"]), printed(run["after"])) == ("service", "service bob\n321")
    assert "Missing sudo password" in run["forbidden"]["msg"]

    # Five tasks used sudo, and the first for each user took two more commands to fill its cache.
    log = sshd.path("/run/sudo.log").read_text().splitlines()
    assert len(log) == 5 + 2 * 2
    assert all("tests.probe.visit" in line for line in log)

    family, users = {session(run["users"])}, set()
    processes = [line.split() for line in printed(run["users"]).splitlines()]
    for _generation in range(10):
        for user, pid, parent in processes:
            if pid in family or parent in family:
                family.add(pid)
                users.add(user)
    assert users == {"alice"}


def test_passwords_are_sent_only_when_asked_for(ansible, sshd):
    require("sshpass")
    sshd.append("/etc/sudoers", "Defaults timestamp_timeout=5, passwd_tries=2\n")
    ansible.hosts = {
        "asked": sshd.host("keyless", ansible_password=PASSWORD),
        # A password that sudo did not take would be read as the launcher's script, and the task would fail.
        "unasked": sshd.host("alice"),
    }
    right = {"become": True, "vars": {"ansible_become_password": PASSWORD}}
    failing = {"become": True, "ignore_errors": True, "ignore_unreachable": True}
    run = play(
        ansible,
        [
            visit("first", **right),
            visit("second", **right),
            # sudo must not remember the password of the task before.
            visit("missing", **failing),
            # sudo ends without a prompt, while the host still waits for the task's input.
            visit("rejected", become_flags="--no-such-flag", ignore_errors=True, **right),
            visit("third", **right),
            visit("wrong", vars={"ansible_become_password": "not-the-one"}, **failing),
            visit("last", **right),
        ],
        "-vvv",
    )
    for host in ansible.hosts:
        results = [run.by_host(name)[host] for name in ("first", "second", "third", "last")]
        assert {(result["user"], "/.ansible/rust/" in result["executable"]) for result in results} == {("root", True)}
        assert len({session(result) for result in results[:3]}) == 1
        assert run.by_host("rejected")[host]["failed"]
    assert "Missing sudo password" in run.by_host("missing")["asked"]["msg"]
    assert "Incorrect sudo password" in run.by_host("wrong")["asked"]["msg"]
    assert PASSWORD not in run.output


@one_version
def test_arguments_are_never_taken_for_a_password(ansible, sshd):
    """Without its flag -n, sudo asks even if Ansible has no password to give."""
    sshd.append("/etc/sudoers", "Defaults logfile=/run/sudo.log, loglinelen=0\n")
    ansible.hosts["host"] = sshd.host("asked")
    asking = visit("asking", become=True, become_flags="-H -S", vars={"ansible_ssh_timeout": 1})
    run = play(ansible, [visit("first"), asking], "-vvv", check=False)
    assert "waiting for privilege escalation prompt" in run["asking"]["msg"]
    assert "CHANNEL: EXEC /bin/sh -c 'sudo" in run.output
    assert_nothing_is_left(ansible, sshd)
    log = sshd.path("/run/sudo.log")
    assert "incorrect password" not in (log.read_text() if log.exists() else "")


def test_a_reset_or_a_reboot_ends_the_channel(ansible, sshd):
    boot = sshd.folder / "boot"
    boot.write_text(f"#!/bin/sh\n{ANCESTORS}echo 2 >~/boots\n(sleep 0.3; kill $connection) >/dev/null 2>&1 &\nwait\n")
    boot.chmod(0o755)
    run = play(
        ansible,
        [
            visit("join", "usermod -aG bob alice", become=True),
            visit("before", "id -Gn; echo 1 >~/boots"),
            {"meta": "reset_connection"},
            visit("reset", "id -Gn"),
            visit("reopened"),
            {"reboot": {"reboot_command": f"{boot} now", "boot_time_command": "cat ~/boots"}},
            visit("rebooted"),
            visit("last"),
        ],
        ansible_pipelining=True,
    )
    assert (printed(run["before"]), printed(run["reset"])) == ("alice", "alice bob")
    assert len({connection(run[name]) for name in ("before", "reopened", "rebooted")}) == 3
    assert session(run["rebooted"]) == session(run["last"])
    assert_nothing_is_left(ansible, sshd)


@one_version
def test_a_pause_ends_the_connection_or_finds_it_dropped(ansible, sshd):
    brief = "-o ControlMaster=auto -o ControlPersist=2s"
    with Relay(sshd.port, forget_after=4) as relay:
        ansible.hosts = {"expired": sshd.host("alice", ansible_ssh_args=brief), "dropped": sshd.host("bob", relay.port)}
        run = play(ansible, [visit("first"), visit("before"), {"pause": {"seconds": 5}}, visit("after")])
    for host in ansible.hosts:
        assert connection(run.by_host("before")[host]) != connection(run.by_host("after")[host])


def test_what_goes_wrong_in_one_task_does_not_reach_the_next(ansible, sshd):
    # The channel's shell is the only child of the session.
    end_channel = "kill $(cat /proc/$(cat ~/session)/task/*/children); while [ -e /proc/$(cat ~/session) ]; do :; done"
    wait_for_next = "echo once >>~/runs; until [ -e ~/next ]; do sleep 0.1; done"
    lose = visit("lost", "echo once >>~/losses; kill -9 $connection", ignore_unreachable=True)
    run = play(
        ansible,
        [
            visit("first", "echo $session >~/session"),
            {"raw": end_channel},
            visit("replaced"),
            visit("late", wait_for_next, timeout=3, ignore_errors=True),
            visit("next", "touch ~/next; sleep 0.5; echo own answer", timeout=60),
            visit("settled"),
            lose,
            visit("last"),
        ],
        ansible_ssh_retries=2,
    )
    assert session(run["first"]) != session(run["replaced"])
    assert run["late"]["failed"]
    assert printed(run["next"]) == "own answer"
    assert run["lost"]["unreachable"]
    assert "lost during the task" in run["lost"]["msg"]
    assert [sshd.path(f"/home/alice/{log}").read_text() for log in ("runs", "losses")] == ["once\n"] * 2
    assert run["last"]["user"] == "alice"


def test_delegated_tasks_neither_mix_nor_wait(ansible, sshd):
    ansible.hosts.update({f"web{number}": {} for number in range(4)})
    # None can finish until all have begun.
    meet = "touch ~/met-{{ inventory_hostname }}; until [ $(ls ~/met-* | wc -l) = 4 ]; do sleep 0.1; done"
    tasks = [
        visit("first", delegate_to="host", run_once=True),
        visit("meet", meet + "; echo {{ inventory_hostname }}", delegate_to="host", timeout=60),
    ]
    run = play(ansible, tasks, hosts="web*")
    results = run.by_host("meet")
    assert {host: printed(result) for host, result in results.items()} == {f"web{n}": f"web{n}" for n in range(4)}
    assert [session(result) for result in results.values()].count(session(run["first"])) == 1


@one_version
def test_a_channel_belongs_to_one_run_one_user_and_one_set_of_settings(ansible, sshd, tmp_path):
    ansible.hosts["other"] = sshd.host("alice", ansible_ssh_extra_args="-o ServerAliveInterval=99")
    second = Ansible(ansible.version, tmp_path / "second")
    second.hosts = {"host": ansible.hosts["host"]}
    second.env["ANSIBLE_HOME"] = ansible.env["ANSIBLE_HOME"]
    wait = {"raw": "touch ~/waiting; until [ -e ~/go ]; do sleep 0.1; done", "timeout": 90}
    with ThreadPoolExecutor() as pool:
        running = pool.submit(play, ansible, [visit("first"), visit("visit"), wait])
        assert eventually(sshd.path("/home/alice/waiting").exists)
        (socket,) = sockets(ansible)
        folder = socket.parent.stat()
        beside = play(second, [visit("visit", "touch ~/go")])["visit"]
        results = [*running.result().by_host("visit").values(), beside]
    assert (folder.st_uid, folder.st_mode & 0o777) == (os.getuid(), 0o700)
    assert len({connection(result) for result in results}) == 1
    assert len({session(result) for result in results}) == 3


@one_version
def test_where_it_cannot_be_used_tasks_go_on_in_silence(ansible, sshd):
    # sshd runs this file before each command.
    sshd.path("/home/bob/.ssh").mkdir()
    sshd.path("/home/bob/.ssh/rc").write_text("true\n")
    sshd.path("/home/asked/.zshenv").write_text("[[ $ZSH_EXECUTION_STRING != *rust-channel* ]] || exit 1\n")
    require("zsh")
    sshd.set_shell("asked", shutil.which("zsh"))
    ansible.hosts = {
        "unshared": sshd.host("alice", ansible_ssh_args="-C"),
        "rc": sshd.host("bob"),
        "restricted": sshd.host("asked"),
    }
    run = play(ansible, [visit("first"), visit("second")], "-vv")
    run.assert_quiet()
    assert "CHANNEL" not in run.output
    for host in ansible.hosts:
        assert session(run.by_host("first")[host]) != session(run.by_host("second")[host])
    # Four commands for each host, and a single attempt at a channel for each of the two that share a connection.
    assert sshd.sessions() == 3 * 4 + 2


@one_version
def test_a_release_that_has_moved_the_private_interface_falls_back(ansible, sshd):
    (package,) = ansible.venv.glob("lib/*/site-packages/ansible")
    plugin = shutil.copytree(package, ansible.folder / "later/ansible") / "plugins/connection/ssh.py"
    plugin.write_text(plugin.read_text().replace("_build_command", "_moved_command"))
    ansible.env["PYTHONPATH"] = str(ansible.folder / "later")
    run = play(ansible, [visit("first"), visit("second")], "-vvv")
    assert session(run["first"]) != session(run["second"])
    assert "CHANNEL: not used, as Ansible did not give its ssh command" in run.output


def test_the_reason_for_a_crash_of_the_keeper_is_shown(ansible, sshd):
    copy = shutil.copytree(ansible.env["ANSIBLE_COLLECTIONS_PATH"], ansible.folder / "broken")
    (keeper,) = copy.glob("**/rust_tests_probe/keeper.py")
    keeper.write_text(keeper.read_text().replace("    main()", "    1 / 0"))
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(copy)
    assert "ZeroDivisionError" in play(ansible, [visit("first"), visit("second")], "-vvv").output


def test_nothing_outlives_a_run_however_it_ends(ansible, sshd):
    ansible.hosts["idle"] = sshd.host("bob")
    busy = visit("busy", "touch ~/busy; until [ -e ~/go ]; do sleep 0.1; done", when="ansible_user == 'alice'")
    sshd.path("/home/alice/go").touch()
    play(ansible, [visit("first"), busy])
    assert_nothing_is_left(ansible, sshd)

    for ending in ("Ctrl-C", "kill", "kill the worker"):
        for name in ("busy", "go"):
            sshd.path(f"/home/alice/{name}").unlink()
        playbook = [ansible.venv / "bin/ansible-playbook", "-i", "hosts.json", "play.yml"]
        # Tests that a script starts in the background ignore Ctrl-C, and their children would too.
        command = ["env", "--default-signal=INT", *playbook]
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with subprocess.Popen(command, env=ansible.env, cwd=ansible.folder, start_new_session=True, **silent) as run:
            try:
                assert eventually(sshd.path("/home/alice/busy").exists)
                assert sum("rust-channel;" in line for line in controller_processes(ansible).values()) == 2
                if ending == "Ctrl-C":
                    os.killpg(run.pid, signal.SIGINT)
                elif ending == "kill":
                    run.kill()
                else:
                    for worker in sh("ps", "-o", "pid=", "--ppid", run.pid).stdout.split():
                        with contextlib.suppress(ProcessLookupError):
                            os.kill(int(worker), signal.SIGKILL)
                assert eventually(lambda: not sockets(ansible)), ending
            finally:
                # A module that has started runs to its end.
                sshd.path("/home/alice/go").touch()
        assert_nothing_is_left(ansible, sshd)


@one_version
@pytest.mark.thorough
def test_many_hosts_and_many_tasks_leave_nothing_behind(ansible, sshd):
    for number in range(50):
        ansible.hosts[f"web{number}"] = sshd.host("alice", ansible_control_path=f"%(directory)s/{number}")
    # The keeper is the only process of the run that has the socket's name among its arguments.
    count = "ls /proc/$(pgrep -f '{{ playbook_dir }}/home/tmp/.*/rust-channel[s]')/fd | wc -l"
    descriptors = {"debug": {"msg": '{{ lookup("pipe", count) }}'}, "run_once": True}
    on_host = "ls /proc/$(cat /proc/$session/task/*/children | tr -d ' ')/fd; find ~ | sort"
    echoes = {"tests.probe.visit": {"log": "~/log"}, "loop": list(range(25))}
    tasks = [
        visit("first", "touch ~/log"),
        visit("before", on_host),
        {"name": "held before", **descriptors},
        *[echoes] * 20,
        visit("after", on_host),
        {"name": "held after", **descriptors},
    ]
    run = play(ansible, tasks, hosts="host", count=count)
    assert sshd.path("/home/alice/log").read_text() == "visit\n" * 500
    assert (run["before"]["output"], run["held before"]["msg"]) == (run["after"]["output"], run["held after"]["msg"])
    assert_nothing_is_left(ansible, sshd)

    sessions = sshd.sessions()
    # A channel may stay idle for a quarter of ControlPersist, and 50 logins can take a while.
    patient = {"ansible_ssh_args": "-o ControlMaster=auto -o ControlPersist=10m", "ansible_ssh_timeout": 60}
    tasks = [{"tests.probe.visit": {}}] * 3 + [{"name": "held", **descriptors}]
    many = play(ansible, tasks, "--forks", "50", hosts="web*", count=count, **patient)
    assert sshd.sessions() - sessions == 50 * 2
    assert int(many["held"]["msg"]) - int(run["held after"]["msg"]) == 49 * 3
    assert_nothing_is_left(ansible, sshd)
