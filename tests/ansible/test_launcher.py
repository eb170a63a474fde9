"""The launcher, over a real SSH connection."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from support import eventually, lacking, require, sh
from support.builds import built
from support.relay import Relay
from support.sshd import KERNEL_ARCHITECTURE, PASSWORD

VISIT = "- {name: visit, tests.probe.visit: {}}\n"
CACHE = "/home/alice/.ansible/rust"

every_way = pytest.mark.parametrize("way", ["channel", "commands", "transfer"])
one_way = pytest.mark.parametrize("way", ["channel"])
# For what happens on the host alone, whichever release of Ansible sends it.
one_version = pytest.mark.parametrize("version", ["2.22"])


@pytest.fixture(params=["channel", "commands"])
def way(request):
    """How a task reaches the host: through the kept channel, as SSH commands, or as those without the cache."""
    return request.param


@pytest.fixture
def ansible(ansible, sshd, way):
    ansible.hosts = {"host": sshd.host("alice")}
    if way == "commands":
        ansible.env["ANSIBLE_RUST_KEEP_CHANNEL"] = "false"
    if way == "transfer":
        ansible.env["ANSIBLE_RUST_CACHE"] = "false"
    ansible.env["TOKEN"] = "launch-7c1-token"
    return ansible


def is_cached(result):
    return "/.ansible/rust/" in result["executable"]


@pytest.mark.every_release
def test_a_task_costs_at_most_one_command_and_no_python(ansible, sshd, way):
    ansible.hosts["host"]["ansible_python_interpreter"] = "/missing/python"
    first = ansible.play(VISIT)["visit"]
    assert (first["user"], first["cwd"], is_cached(first)) == ("alice", "/home/alice", True)
    sessions = sshd.sessions()
    assert sessions == {"channel": 2, "commands": 3}[way]
    # The pattern is split, so that this task's own command line does not match it.
    search = "grep -rlsE 'launch-7c[1]' /proc/[0-9]*/cmdline /home/alice; echo searched"
    task = {"name": "search", "tests.probe.visit": {"token": "{{ lookup('env', 'TOKEN') }}", "then": search}}
    run = ansible.play(VISIT * 3 + f"- {json.dumps(task)}", "-vvv")
    run.assert_quiet()
    assert sshd.sessions() - sessions == {"channel": 1, "commands": 4}[way]
    commands = [line for line in run.output.splitlines() if "EXEC" in line]
    assert len(commands) == 4
    assert all("tests.probe.visit" in line and len(line) < 1000 for line in commands)
    assert run["search"]["output"] == "searched"
    assert "launch-7c1" not in run.output
    assert "the token is" in run.output
    assert sshd.path(CACHE).stat().st_mode & 0o777 == 0o700


KEYWORDS = """
- {name: python, shell: umask, changed_when: false}
- {name: root, tests.probe.visit: {}, become: true}
- {name: service, tests.probe.visit: {}, become: true, become_user: service}
- name: environment
  tests.probe.visit: {}
  environment: {PROBE_NOTE: "it's \\"$(id)\\" `id` \\\\ ā;\\n", PATH: /missing}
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


@pytest.mark.parametrize("way", ["channel", "commands", "transfer", "mitogen"])
def test_task_keywords_work_as_for_python(ansible, sshd, way):
    if way == "mitogen":
        ansible.use_mitogen()
    run = ansible.play(KEYWORDS, "-v", ansible_system_tmpdirs=[f"{sshd.folder}/shared"])
    assert "launch-7c1" not in run.output
    assert [run[name]["user"] for name in ("root", "service", "awaited")] == ["root", "service", "service"]
    assert {is_cached(run[name]) for name in ("root", "service", "group", "polled", "awaited")} == {way != "transfer"}
    assert run["group"]["umask"] == run["python"]["stdout"]
    assert run["environment"]["note"] == 'it\'s "$(id)" `id` \\ ā;\n'
    assert [item["note"] for item in run["loop"]["results"]] == ["a", "b"]
    assert (run["until"]["attempts"], "censored" in run["hidden"]) == (3, True)
    assert [run[name]["note"] for name in ("defaults", "group", "polled")] == ["own", "shared", "from a job"]
    assert (run["dry"]["changed"], run["dry"]["visits"], "log the visit" in run.output) == (True, 0, True)
    assert (run["polled"]["visits"], run["polled"]["changed"]) == (1, True)
    assert eventually(lambda: not any(sshd.path("/home/alice").glob(".ansible/tmp/*/tests.probe-*")))
    # The upload for the job of an unprivileged user holds its arguments.
    shared = sshd.path(sshd.folder / "shared")
    assert way == "mitogen" or any(shared.iterdir())
    assert eventually(lambda: not any(shared.glob("ansible-tmp-*/*")))


@pytest.mark.every_release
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
        "become_homeless": sshd.host(
            "alice",
            ansible_become=True,
            ansible_become_user="homeless",
            ansible_system_tmpdirs=[f"{sshd.folder}/shared"],
        ),
        "full_cache": sshd.host("alice", ansible_rust_cache=f"{sshd.folder}/small"),
    }
    task = '- {name: visit, tests.probe.visit: {log: "{{ logs }}/{{ inventory_hostname }}"}}'
    results = ansible.play(task, logs=sshd.folder / "shared").by_host("visit")
    assert {host: result["visits"] for host, result in results.items()} == dict.fromkeys(ansible.hosts, 1)
    assert [host for host, result in results.items() if is_cached(result)] == ["password"]
    users = [results[host]["user"] for host in ("password", "requiretty", "su", "become_homeless")]
    assert users == ["root", "root", "service", "homeless"]
    assert [path for path in sshd.path(sshd.folder / "small").rglob("*") if path.is_file()] == []


@every_way
def test_become_through_a_login_shell(ansible, sshd, way):
    become = {"ansible_become": True, "ansible_become_user": "service"}
    ansible.hosts = {flag: sshd.host("alice", ansible_become_flags=f"-{flag}", **become) for flag in "is"}
    task = "- {name: visit, tests.probe.visit: {}, environment: {PROBE_NOTE: $HOME $$ $}}"
    results = ansible.play(task).by_host("visit").values()
    assert [(result["user"], result["note"], is_cached(result)) for result in results] == [
        ("service", "$HOME $$ $", way != "transfer")
    ] * 2


# The least that Ansible needs to drive these shells. The full plugins are in the collection ansible.posix.
SHELL_PLUGIN = """
DOCUMENTATION = "{{name: {family}, extends_documentation_fragment: [shell_common]}}"
from ansible.plugins.shell import sh

class ShellModule(sh.ShellModule):
    SHELL_FAMILY = "{family}"
    COMPATIBLE_SHELLS = frozenset()
    _SHELL_SUB_LEFT, _SHELL_SUB_RIGHT, _SHELL_GROUP_LEFT, _SHELL_GROUP_RIGHT = {brackets}

    def env_prefix(self, **variables):
        return "".join(f"{setter} {{name}} {{self.quote(value)}}; " for name, value in variables.items())
"""


@one_version
@every_way
def test_the_shell_may_be_noisy_or_not_posix(ansible, sshd, way):
    require("zsh", "fish", "tcsh")
    fish = SHELL_PLUGIN.format(family="fish", setter="set -x", brackets=("(", ")", "", ""))
    csh = SHELL_PLUGIN.format(family="csh", setter="setenv", brackets=('"`', '`"', "(", ")"))
    ansible.write("shell_plugins/fish.py", fish)
    ansible.write("shell_plugins/csh.py", csh)
    sshd.path("/home/alice/.zshenv").write_text("printf hello; trap 'echo bye' EXIT\n")
    ansible.hosts = {}
    for user, shell, family in [("alice", "zsh", "sh"), ("bob", "fish", "fish"), ("asked", "tcsh", "csh")]:
        program = shutil.which(shell)
        sshd.set_shell(user, program)
        ansible.hosts[shell] = sshd.host(user, ansible_shell_type=family, ansible_shell_executable=program)
    note = "it's \\\\ \\' !! $HOME (id)\n"
    task = {"name": "own", "tests.probe.visit": {}, "environment": {"PROBE_NOTE": note}}
    as_root = {**task, "name": "root", "become": True}
    run = ansible.play(f"- {json.dumps(task)}\n- {json.dumps(as_root)}", ansible_become_password=PASSWORD)
    for name, users in {"own": ["alice", "bob", "asked"], "root": ["root"] * 3}.items():
        results = [run.by_host(name)[shell] for shell in ansible.hosts]
        assert [(result["user"], result["note"], is_cached(result)) for result in results] == [
            (user, note, way != "transfer") for user in users
        ]
    assert way != "channel" or sshd.sessions() == 3 * 2


@one_version
@one_way
def test_busybox_is_enough_and_a_missing_program_is_named(ansible, sshd):
    require("busybox", "dash")
    programs = sshd.folder / "programs"
    programs.mkdir()
    shutil.copy(shutil.which("busybox"), programs)
    for name in set(sh("busybox", "--list").stdout.split()) - {"busybox", "cksum"}:
        (programs / name).symlink_to("busybox")
    sshd.mount(programs, "/usr/bin")
    assert is_cached(ansible.play(VISIT)["visit"])
    assert sshd.sessions() == 2

    # BusyBox's own shell may find its programs without their files.
    (programs / "sh").unlink()
    shutil.copy(shutil.which("dash"), programs / "sh")
    (programs / "ls").unlink()
    run = ansible.play(VISIT)
    assert not is_cached(run["visit"])
    assert "lacks these programs: ls." in " ".join(run.output.split())
    (programs / "sha256sum").unlink()
    assert "needs the program cksum or sha256sum" in ansible.play(VISIT, check=False)["visit"]["msg"]


@one_version
@one_way
def test_cache_and_transfer_agree_on_the_platform(ansible, sshd):
    require("linux32")
    if not KERNEL_ARCHITECTURE.exists():
        pytest.skip("on this kernel only uname can tell")
    shell = sshd.folder / "shell"
    shell.write_text('#!/bin/sh\nexec linux32 /bin/sh "$@"\n')
    shell.chmod(0o755)
    ansible.hosts["transfer"] = sshd.host("alice", ansible_rust_cache=False)
    run = ansible.play("- {name: visit, tests.probe.visit: {then: uname -m}}", ansible_shell_executable=shell)
    results = run.by_host("visit")
    assert results["host"]["output"] != os.uname().machine
    assert Path(results["host"]["executable"]).name == Path(results["transfer"]["executable"]).name


@one_version
def test_an_upload_that_is_cut_leaves_no_part(ansible, sshd):
    with Relay(sshd.port, cut_after_bytes=200_000) as relay:
        ansible.hosts["host"] = sshd.host("alice", relay.port)
        assert ansible.play(VISIT, check=False)["visit"]["unreachable"]
    assert eventually(lambda: sshd.processes() == [])
    assert list(sshd.path(CACHE).iterdir()) == []


@one_version
@one_way
def test_a_cache_that_the_first_release_filled_is_used_as_it_is(ansible, sshd):
    (executable,) = built("collection").glob("**/rust_tests_probe/bin/*")
    sshd.path(CACHE).mkdir(parents=True, mode=0o700)
    cached = Path(shutil.copy(executable, sshd.path(CACHE)))
    cached.chmod(0o700)
    sh("touch", "-t", "200006151200", cached)
    sh("chown", "-R", "61000:61000", sshd.path("/home/alice/.ansible"))
    assert ansible.play(VISIT)["visit"]["executable"] == f"{CACHE}/{executable.name}"
    assert sshd.sessions() == 1


@pytest.mark.parametrize("version", ["2.16"])
@one_way
def test_a_job_runs_on_python_2(ansible):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    python = next(pyenv.glob("versions/2.7.*/bin/python"), None) or shutil.which("python2.7")
    if not python:
        lacking("needs Python 2.7")
    # Python 2 is strict about the encoding of a source file, and a module's documentation may be any text.
    collections = shutil.copytree(built("collection"), ansible.folder / "collections")
    (module,) = collections.glob("**/probe/plugins/modules/visit.py")
    module.write_text(module.read_text().replace("A secret.", "A secret, or « clé »."))
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(collections)
    ansible.hosts["host"] = {"ansible_connection": "local", "ansible_python_interpreter": python}
    folders = {f"ansible_{name}": ansible.folder / name for name in ("rust_cache", "remote_tmp", "async_dir")}
    run = ansible.play("- {name: job, tests.probe.visit: {note: café}, async: 30, poll: 1}", **folders)
    assert run["job"]["note"] == "café"


@one_version
@one_way
def test_the_sandbox_variable_reaches_every_module(ansible, sshd):
    """Ansible keeps each task's files, and the arguments are among them."""
    ansible.env["ANSIBLE_KEEP_REMOTE_FILES"] = "1"
    run = ansible.play(
        """
        - {tests.probe.visit: {}, vars: {ansible_remote_tmp: ~/unset}}
        - {tests.probe.visit: {}, vars: {ansible_remote_tmp: ~/task, ansible_rust_sandbox: "{{ 1 == 1 }}"}}
        - {tests.probe.relay: {echo: x}, vars: {ansible_remote_tmp: ~/action, ansible_rust_sandbox: "no"}}
        - {tests.probe.visit: {}, async: 30, poll: 1, vars: {ansible_remote_tmp: ~/job, ansible_rust_sandbox: true}}
        - {name: invalid, tests.probe.visit: {}, vars: {ansible_rust_sandbox: maybe}, ignore_errors: true}
        """
    )
    home = sshd.path("/home/alice")
    files = home.glob("*/*/arguments")
    sent = {file.parent.parent.name: json.loads(file.read_text()).get("_ansible_rust_sandbox") for file in files}
    assert sent == {"unset": None, "task": True, "action": False}
    (job,) = home.glob("job/*/AnsiballZ_visit.py")
    assert '"_ansible_rust_sandbox": true' in job.read_text()
    assert "ansible_rust_sandbox must be true or false, but it is 'maybe'" in run["invalid"]["msg"]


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
    assert "noexec" in messages["cache"]
    assert "ansible_rust_cache" in messages["cache"]
    assert "noexec" in messages["tmp"]
    assert "remote_tmp" in messages["tmp"]
    assert "must be false, or start with /" in messages["relative"]
    assert "sudo password" in messages["password"]


@one_version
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
    assert not is_cached(run["visit"])
    assert "not private" in " ".join(run.output.split())


def test_parallel_forks_share_one_cache(ansible, sshd):
    ansible.hosts = {f"host{number}": sshd.host("alice") for number in range(6)}
    results = ansible.play(VISIT, "--forks", "6").by_host("visit")
    assert len(results) == 6
    assert all(map(is_cached, results.values()))
    assert len(list(sshd.path(CACHE).iterdir())) == 1


@every_way
def test_a_lost_connection_never_runs_a_module_twice(ansible, sshd):
    # Ends the session's own sshd, which is the nearest one above the module.
    hang_up = "rm -rf ~/.ansible/rust; p=$$; until grep -q ^sshd /proc/$p/comm; do p=$(cut -d' ' -f4 /proc/$p/stat); done; kill -9 $p"
    task = {"name": "visit", "tests.probe.visit": {"log": "~/log", "then": hang_up}}
    run = ansible.play(f"- {json.dumps(task)}", check=False, ansible_ssh_retries=2)
    assert run["visit"]["unreachable"]
    assert sshd.path("/home/alice/log").read_text() == "visit\n"
    assert ansible.play(VISIT, ansible_ssh_retries=2)["visit"]["user"] == "alice"


def test_retries_cover_connecting_whatever_ssh_says(ansible, tmp_path):
    refuse_once = f"""
        [ "$1" != -G ] && mkdir {tmp_path}/refused 2>/dev/null || exec ssh "$@"
        echo "Not yet" >&2; exit 255
    """
    ansible.write("flaky-ssh", f"#!/bin/sh\n{refuse_once}\n").chmod(0o755)
    run = ansible.play(VISIT, ansible_ssh_retries=1, ansible_ssh_executable=tmp_path / "flaky-ssh")
    assert is_cached(run["visit"])
    assert (tmp_path / "refused").exists()


@one_version
def test_retries_cover_an_upload_that_is_cut(ansible, sshd):
    with Relay(sshd.port, cut_after_bytes=200_000, cuts=1) as relay:
        ansible.hosts["host"] = sshd.host("alice", relay.port)
        assert is_cached(ansible.play(VISIT, ansible_ssh_retries=1)["visit"])
        assert relay.cuts == 0


@one_way
def test_a_become_user_needs_neither_a_home_nor_acls(ansible, sshd):
    sshd.mount("/bin/false", "/usr/bin/setfacl")
    run = ansible.play(
        """
        - {name: homeless, tests.probe.visit: {}, become: true, become_user: homeless}
        - {name: nobody, tests.probe.visit: {}, become: true, become_user: nosuchuser, ignore_errors: true}
        """,
        ansible_system_tmpdirs=[f"{sshd.folder}/shared"],
    )
    assert run["homeless"]["user"] == "homeless"
    assert "/shared/ansible-rust-61005/" in run["homeless"]["executable"]
    assert "sudo: unknown user" in run["nobody"]["module_stderr"]


@one_way
@one_version
def test_a_release_that_has_moved_what_the_launcher_needs_gives_one_error(ansible):
    (package,) = ansible.venv.glob("lib/*/site-packages/ansible")
    source = shutil.copytree(package, ansible.folder / "later/ansible") / "plugins/action/__init__.py"
    source.write_text(source.read_text().replace("_update_module_args", "_moved"))
    ansible.env["PYTHONPATH"] = str(ansible.folder / "later")
    run = ansible.play(VISIT, check=False)
    assert "rebuild it with a newer `cargo ansible`" in run["visit"]["msg"]
    assert "Traceback" not in run.output


@one_way
@one_version
def test_a_fault_of_the_launchers_own_is_not_blamed_on_ansible(ansible, tmp_path):
    collections = shutil.copytree(built("collection"), tmp_path / "collections")
    (source,) = collections.glob("**/rust_tests_probe/host.py")
    source.write_text(source.read_text().replace("os.urandom", "os.misspelt"))
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(collections)
    run = ansible.play(VISIT, check=False)
    assert "misspelt" in run.output
    assert "rebuild it" not in run.output


def test_the_host_that_runs_the_task_picks_the_executable(ansible, sshd, tmp_path):
    collections = tmp_path / "collections"
    shutil.copytree(built("collection"), collections)
    (record,) = collections.glob("**/rust_tests_probe/executables.json")
    build = json.loads(record.read_text())
    native = build["executables"][0]
    build["executables"].insert(0, {**native, "platforms": ["Linux riscv64"], "file": "tests.probe-linux-riscv64-0"})
    shutil.copy(record.parent / "bin" / native["file"], record.parent / "bin/tests.probe-linux-riscv64-0")
    record.write_text(json.dumps(build))
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(collections)
    for user, platform in {"bob": "Linux riscv64", "tty": "SunOS sun4v"}.items():
        ansible.hosts[user] = sshd.host_on_platform(user, platform)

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
    assert run["once"]["changed"]
    assert (ansible.folder / "local.conf").read_text() == "for host\n"
    assert list(sshd.path("/home/bob/.ansible/tmp").iterdir()) == []
