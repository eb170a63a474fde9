"""The launcher, over a real SSH connection."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from support import eventually, require
from support.builds import ASK_UNAME, built
from support.sshd import PASSWORD

VISIT = "- {name: visit, tests.probe.visit: {}}\n"
CACHE = "/home/alice/.ansible/rust"


@pytest.fixture
def ansible(ansible, sshd):
    ansible.hosts = {"host": sshd.host("alice")}
    ansible.env["TOKEN"] = "launch-7c1-token"
    return ansible


def is_cached(result):
    return "/.ansible/rust/" in result["executable"]


def test_a_task_costs_one_command_and_no_python(ansible, sshd):
    ansible.hosts["host"]["ansible_python_interpreter"] = "/missing/python"
    first = ansible.play(VISIT)["visit"]
    assert (first["user"], first["cwd"], is_cached(first)) == ("alice", "/home/alice", True)
    assert sshd.sessions() == 3
    # The pattern is split, so that this task's own command line does not match it.
    search = "grep -rlsE 'launch-7c[1]' /proc/[0-9]*/cmdline /home/alice; echo searched"
    task = {"name": "search", "tests.probe.visit": {"token": "{{ lookup('env', 'TOKEN') }}", "then": search}}
    run = ansible.play(VISIT * 3 + f"- {json.dumps(task)}", "-vvv")
    run.assert_quiet()
    assert sshd.sessions() == 3 + 4
    assert run["search"]["output"] == "searched"
    assert "launch-7c1" not in run.output and "the token is" in run.output
    assert sshd.path(CACHE).stat().st_mode & 0o777 == 0o700


KEYWORDS = """
- {name: python, shell: umask, changed_when: false}
- {name: root, tests.probe.visit: {}, become: true}
- {name: service, tests.probe.visit: {}, become: true, become_user: service}
- name: environment
  tests.probe.visit: {}
  environment: {PROBE_NOTE: "it's \\"$(id)\\" `id` \\\\ ;\\n", PATH: /missing}
- {name: loop, tests.probe.visit: {note: "{{ item }}"}, loop: [a, b]}
- {name: until, tests.probe.visit: {log: ~/until}, register: seen, until: seen.visits == 3, delay: 0}
- {name: hidden, tests.probe.visit: {note: "{{ lookup('env', 'TOKEN') }}"}, no_log: true}
- {name: defaults, tests.probe.visit: {}, module_defaults: {tests.probe.visit: {note: own}, tests.probe.echo: {text: x}}}
- {name: group, tests.probe.visit: {}, module_defaults: {group/tests.probe.all: {note: shared}}}
- {name: dry, tests.probe.visit: {log: ~/dry}, check_mode: true, diff: true}
- name: polled
  tests.probe.visit: {log: /home/alice/polled, token: "{{ lookup('env', 'TOKEN') }}"}
  environment: {PROBE_NOTE: from a job, PATH: /missing}
  async: 30
  poll: 1
- {tests.probe.visit: {then: sleep 1}, async: 30, poll: 0, register: job, become: true, become_user: service}
- name: awaited
  async_status: {jid: "{{ job.ansible_job_id }}"}
  register: status
  until: status is finished
  retries: 30
  delay: 1
  become: true
  become_user: service
"""


@pytest.mark.parametrize("way", ["cache", "transfer", "mitogen"])
def test_task_keywords_work_as_for_python(ansible, sshd, way):
    if way == "mitogen":
        ansible.use_mitogen()
    run = ansible.play(KEYWORDS, "-v", ansible_rust_cache=way != "transfer")
    assert "launch-7c1" not in run.output
    assert [run[name]["user"] for name in ("root", "service", "awaited")] == ["root", "service", "service"]
    assert {is_cached(run[name]) for name in ("root", "service", "group", "polled", "awaited")} == {way != "transfer"}
    assert run["group"]["umask"] == run["python"]["stdout"]
    assert run["environment"]["note"] == 'it\'s "$(id)" `id` \\ ;\n'
    assert [item["note"] for item in run["loop"]["results"]] == ["a", "b"]
    assert (run["until"]["attempts"], "censored" in run["hidden"]) == (3, True)
    assert [run[name]["note"] for name in ("defaults", "group", "polled")] == ["own", "shared", "from a job"]
    assert (run["dry"]["changed"], run["dry"]["visits"], "log the visit" in run.output) == (True, 0, True)
    assert (run["polled"]["visits"], run["polled"]["changed"]) == (1, True)
    assert eventually(lambda: not any(sshd.path("/home/alice").glob(".ansible/tmp/*/tests.probe-*")))


def test_become_with_a_password_and_the_fallbacks(ansible, sshd):
    tmp = {"ansible_remote_tmp": f"{sshd.folder}/shared/tmp"}
    ansible.hosts = {
        "password": sshd.host("asked", ansible_become=True, ansible_become_password=PASSWORD),
        "requiretty": sshd.host("tty", ansible_become=True),
        "su": sshd.host(
            "bob",
            ansible_become=True,
            ansible_become_method="su",
            ansible_become_user="service",
            ansible_become_password=PASSWORD,
        ),
        "terminal": sshd.host("alice", ansible_ssh_extra_args="-tt"),
        "homeless": sshd.host("homeless", **tmp),
        "become_homeless": sshd.host("alice", ansible_become=True, ansible_become_user="homeless"),
        "full_cache": sshd.host("alice", ansible_rust_cache=f"{sshd.folder}/small"),
    }
    task = '- {name: visit, tests.probe.visit: {log: "{{ logs }}/{{ inventory_hostname }}"}}'
    results = ansible.play(task, logs=sshd.folder / "shared").by_host("visit")
    assert {host: result["visits"] for host, result in results.items()} == dict.fromkeys(ansible.hosts, 1)
    assert [host for host, result in results.items() if is_cached(result)] == ["password"]
    users = [results[host]["user"] for host in ("password", "requiretty", "su", "become_homeless")]
    assert users == ["root", "root", "service", "homeless"]
    assert [path for path in sshd.path(sshd.folder / "small").rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("cache", [True, False])
def test_become_through_a_login_shell(ansible, sshd, cache):
    become = {"ansible_become": True, "ansible_become_user": "service"}
    ansible.hosts = {flag: sshd.host("alice", ansible_become_flags=f"-{flag}", **become) for flag in "is"}
    task = "- {name: visit, tests.probe.visit: {}, environment: {PROBE_NOTE: $HOME $$ $}}"
    results = ansible.play(task, ansible_rust_cache=cache).by_host("visit").values()
    assert [(result["user"], result["note"], is_cached(result)) for result in results] == [
        ("service", "$HOME $$ $", cache)
    ] * 2


@pytest.mark.parametrize("cache", [True, False])
def test_the_shell_may_be_zsh_and_noisy(ansible, sshd, cache):
    require("zsh")
    sshd.path("/home/alice/.zshenv").write_text("printf hello; trap 'echo bye' EXIT\n")
    run = ansible.play(VISIT, ansible_shell_executable=shutil.which("zsh"), ansible_rust_cache=cache)
    assert is_cached(run["visit"]) == cache


def test_the_cache_is_that_of_the_delegate(ansible, sshd):
    ansible.hosts["host"]["own"] = "wrong"
    ansible.hosts["delegate"] = sshd.host("bob", own="right", ansible_rust_cache="~/{{ own }}")
    run = ansible.play("- {name: visit, tests.probe.visit: {}, delegate_to: delegate}", hosts="host")
    assert run["visit"]["executable"].startswith("/home/bob/right/")


def test_a_job_may_have_another_home(ansible):
    task = "- {name: job, tests.probe.visit: {}, environment: {HOME: /tmp}, async: 30, poll: 1}"
    assert ansible.play(task, ansible_async_dir="/home/alice/jobs")["job"]["executable"].startswith(CACHE)


def test_refusals_name_their_cause(ansible, sshd):
    noexec = f"{sshd.folder}/noexec"
    ansible.hosts = {
        "cache": sshd.host("alice", ansible_rust_cache=noexec),
        "tmp": sshd.host("alice", ansible_rust_cache=False, ansible_remote_tmp=noexec),
        "relative": sshd.host("alice", ansible_rust_cache="cache"),
        "password": sshd.host("asked", ansible_become=True),
    }
    messages = {host: result["msg"] for host, result in ansible.play(VISIT, check=False).by_host("visit").items()}
    assert "noexec" in messages["cache"] and "ansible_rust_cache" in messages["cache"]
    assert "noexec" in messages["tmp"] and "remote_tmp" in messages["tmp"]
    assert "must be false, or start with /" in messages["relative"]
    assert "sudo password" in messages["password"]


def test_nothing_damaged_or_foreign_is_run(ansible, sshd):
    cached = sshd.path(ansible.play(VISIT)["visit"]["executable"])
    whole, cache = cached.read_bytes(), cached.parent
    for age in (4, 3, 2, 1):
        (cache / f"{cached.name.rpartition('-')[0]}-{age}").touch()
        time.sleep(0.05)
    for name in ("part.rust-interrupted", "notes.txt"):
        (cache / name).write_bytes(whole[:100])
        os.utime(cache / name, (0, 0))

    damages = [
        lambda: cached.write_bytes(whole[:-4096]),
        lambda: cached.write_bytes(whole[:5000] + b"flip" + whole[5004:]),
        lambda: os.chown(cached, 61001, 61001),
        lambda: cached.chmod(0o777),
    ]
    for damage in damages:
        damage()
        assert is_cached(ansible.play(VISIT)["visit"])
        assert (cached.read_bytes() == whole, cached.stat().st_uid, cached.stat().st_mode & 0o777) == (
            True,
            61000,
            0o700,
        )
    assert sorted(path.name.rpartition("-")[2] for path in cache.iterdir() if path != cached) == ["1", "2", "notes.txt"]

    cache.chmod(0o777)
    run = ansible.play(VISIT)
    assert not is_cached(run["visit"]) and "not private" in " ".join(run.output.split())


def test_parallel_forks_share_one_cache(ansible, sshd):
    ansible.hosts = {f"host{number}": sshd.host("alice") for number in range(6)}
    results = ansible.play(VISIT, "--forks", "6").by_host("visit")
    assert len(results) == 6 and all(map(is_cached, results.values()))
    assert len(list(sshd.path(CACHE).iterdir())) == 1


@pytest.mark.parametrize("cache", [True, False])
def test_a_lost_connection_never_runs_a_module_twice(ansible, sshd, cache):
    # Ends the session's own sshd, which is the nearest one above the module.
    hang_up = "rm -rf ~/.ansible/rust; p=$$; until grep -q ^sshd /proc/$p/comm; do p=$(cut -d' ' -f4 /proc/$p/stat); done; kill -9 $p"
    task = {"name": "visit", "tests.probe.visit": {"log": "~/log", "then": hang_up}}
    run = ansible.play(f"- {json.dumps(task)}", check=False, ansible_ssh_retries=2, ansible_rust_cache=cache)
    assert run["visit"]["unreachable"]
    assert sshd.path("/home/alice/log").read_text() == "visit\n"
    assert ansible.play(VISIT, ansible_ssh_retries=2, ansible_rust_cache=cache)["visit"]["user"] == "alice"


def test_retries_still_cover_connecting(ansible, tmp_path, closed_port):
    refuse_once = (
        f'mkdir {tmp_path}/refused 2>/dev/null || exec ssh "$@"; exec ssh -p {closed_port} -o ControlPath=none "$@"'
    )
    ansible.write("flaky-ssh", f"#!/bin/sh\n{refuse_once}\n").chmod(0o755)
    run = ansible.play(VISIT, ansible_ssh_retries=1, ansible_ssh_executable=tmp_path / "flaky-ssh")
    assert is_cached(run["visit"]) and (tmp_path / "refused").exists()


def test_the_host_that_runs_the_task_picks_the_executable(ansible, sshd, tmp_path):
    """Two users stand for hosts of other platforms, by having a uname of their own."""
    collections = tmp_path / "collections"
    shutil.copytree(built("collection"), collections)
    (record,) = collections.glob("**/rust_tests_probe/build.json")
    build = json.loads(record.read_text())
    native = build["executables"][0]
    build["executables"].insert(0, {**native, "platforms": ["Linux riscv64"], "file": "tests.probe-linux-riscv64-0"})
    shutil.copy(record.parent / "bin" / native["file"], record.parent / "bin/tests.probe-linux-riscv64-0")
    record.write_text(json.dumps(build))
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(collections)
    for user, platform in {"bob": "Linux riscv64", "tty": "SunOS sun4v"}.items():
        tools = sshd.folder / user
        tools.mkdir()
        for name, script in {"uname": f"echo {platform}", "shell": f"PATH={tools}:$PATH {ASK_UNAME}"}.items():
            (tools / name).write_text(f"#!/bin/sh\n{script}\n")
            (tools / name).chmod(0o755)
        ansible.hosts[user] = sshd.host(user, ansible_shell_executable=f"{tools}/shell")

    tasks = "- {name: visit, tests.probe.visit: {}, ignore_errors: true}\n"
    run = ansible.play(tasks + "- {name: delegated, tests.probe.visit: {}, delegate_to: bob}")
    results = run.by_host("visit")
    assert Path(results["host"]["executable"]).name == native["file"]
    assert "riscv64" in results["bob"]["executable"]
    assert (
        f"no executable for SunOS sun4v. It was built for: Linux riscv64, {native['platforms'][0]}"
        in results["tty"]["msg"]
    )
    assert {result["executable"] for result in run.by_host("delegated").values()} == {results["bob"]["executable"]}


def test_each_side_does_its_own_part(ansible, sshd):
    """The test's folder is closed to the host's user, and /home differs between the two sides."""
    ansible.write("templates/site.j2", "for {{ inventory_hostname }}\n").chmod(0o600)
    ansible.write("files/new.bin", b"\xff\x00new")
    sshd.path("/etc/passwd").write_text(sshd.path("/etc/passwd").read_text() + "# on the host\n")
    ansible.hosts["other"] = sshd.host("bob")
    run = ansible.play(
        """
        - {name: closed, command: "cat {{ playbook_dir }}/templates/site.j2", failed_when: false}
        - larkspur.web.site_config: {src: site.j2, dest: ~/site.conf}
        - {name: lookup, debug: {msg: "{{ lookup('larkspur.web.lastline', '/etc/passwd') }}"}}
        - larkspur.web.swap_file: {src: new.bin, dest: "/home/{{ ansible_user }}/site.conf", keep: "{{ playbook_dir }}/{{ ansible_user }}"}
        - larkspur.web.swap_file: {src: templates/site.j2, dest: /home/alice/site.conf, keep: "{{ playbook_dir }}/as_root"}
          become: true
          run_once: true
        - {name: download, tests.probe.relay: {download: ~/site.conf}, when: ansible_user == "bob"}
        - name: once
          larkspur.web.site_config: {src: site.j2, dest: "{{ playbook_dir }}/local.conf"}
          delegate_to: localhost
          run_once: true
          vars: {ansible_rust_cache: "{{ playbook_dir }}/cache", ansible_remote_tmp: "{{ playbook_dir }}/remote"}
        """
    )
    assert {result["rc"] for result in run.by_host("closed").values()} == {1}
    assert {result["msg"] for result in run.by_host("lookup").values()} == {
        Path("/etc/passwd").read_text().splitlines()[-1]
    }
    assert [(ansible.folder / user).read_text() for user in ("alice", "bob")] == ["for host\n", "for other\n"]
    assert sshd.path("/home/bob/site.conf").read_bytes() == (ansible.folder / "as_root").read_bytes() == b"\xff\x00new"
    assert bytes(run.by_host("download")["other"]["downloaded"]) == b"\xff\x00new"
    assert run["once"]["changed"] and (ansible.folder / "local.conf").read_text() == "for host\n"
    assert list(sshd.path("/home/bob/.ansible/tmp").iterdir()) == []
