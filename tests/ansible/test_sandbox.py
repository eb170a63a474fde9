"""The sandbox: what it stops in a dry run, what it lets through, and who decides."""

import ctypes
import errno
import json
import os
import platform
import shutil
import socket
import ssl
import struct
import tempfile
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from support import lacking, require, require_private_mounts, require_root, require_success, sh
from support.ansible import Ansible
from support.builds import built
from support.crate import Crate

NOBODY = 65534
HERE = -100  # AT_FDCWD

# Calls by their x86_64 numbers. Each runs on a file of its own, "f", which is a directory where the name says so.
FILE_CALLS = {
    "create": [257, HERE, "f.new", os.O_CREAT | os.O_WRONLY, 0o600],
    "creat": [85, "f", 0o600],
    "open": [2, "f", os.O_WRONLY | os.O_TRUNC],
    "truncate": [76, "f", 1],
    "unlink": [87, "f"],
    "unlinkat": [263, HERE, "f", 0],
    "rename": [82, "f", "f.new"],
    "renameat": [264, HERE, "f", HERE, "f.new"],
    "renameat2": [316, HERE, "f", HERE, "f.new", 0],
    "link": [86, "f", "f.new"],
    "linkat": [265, HERE, "f", HERE, "f.new", 0],
    "symlink": [88, "anywhere", "f.new"],
    "symlinkat": [266, "anywhere", HERE, "f.new"],
    "mkdir": [83, "f.new", 0o700],
    "mkdirat": [258, HERE, "f.new", 0o700],
    "rmdir": [84, "f"],
    "mknod": [133, "f.new", 0o10600, 0],
    "mknodat": [259, HERE, "f.new", 0o10600, 0],
    "chmod": [90, "f", 0o600],
    "fchmod": [91, ["f"], 0o600],
    "fchmodat": [268, HERE, "f", 0o600],
    "fchmodat2": [452, HERE, "f", 0o600, 0],
    "chown": [92, "f", -1, NOBODY],
    "fchown": [93, ["f"], -1, NOBODY],
    "lchown": [94, "f", -1, NOBODY],
    "fchownat": [260, ["f"], "", -1, NOBODY, 0x1000],
    "utime": [132, "f", 0],
    "utimes": [235, "f", 0],
    "futimesat": [261, HERE, "f", 0],
    "utimensat": [280, HERE, "f", 0, 0],
    "futimens": [280, ["f"], 0, 0, 0],
    "setxattr": [188, "f", "user.new", "1", 1, 0],
    "lsetxattr": [189, "f", "user.new", "1", 1, 0],
    "fsetxattr": [190, ["f"], "user.new", "1", 1, 0],
    "setxattrat": [463, HERE, "f", 0, "user.new", "", 16],
    "removexattr": [197, "f", "user.old"],
    "lremovexattr": [198, "f", "user.old"],
    "fremovexattr": [199, ["f"], "user.old"],
    "removexattrat": [466, HERE, "f", 0, "user.old"],
    # These three clear the flag "no dump".
    "FS_IOC_SETFLAGS": [16, ["f"], 0x40086602, "\0\0\x08"],
    "FS_IOC_FSSETXATTR": [16, ["f"], 0x401C5820, ""],
    "file_setattr": [469, HERE, "f", "", 24, 0],
}
FLAG_CALLS = ["FS_IOC_SETFLAGS", "FS_IOC_FSSETXATTR", "file_setattr"]
RECENT_CALLS = ["fchmodat2", "setxattrat", "removexattrat", "file_setattr"]

# Every one has a bad address, length or flag, so that it does nothing even where it is let through.
BAD = 1
HOST_CALLS = {
    "mount": [165, BAD, BAD, BAD, 0, BAD],
    "umount2": [166, BAD, -1],
    "pivot_root": [155, BAD, BAD],
    "open_tree": [428, -1, BAD, -1],
    "open_tree_attr": [467, -1, BAD, -1, BAD, 1],
    "move_mount": [429, -1, BAD, -1, BAD, -1],
    "fsopen": [430, BAD, -1],
    "fsconfig": [431, -1, -1, BAD, BAD, 0],
    "fsmount": [432, -1, -1, -1],
    "fspick": [433, -1, BAD, -1],
    "mount_setattr": [442, -1, BAD, -1, BAD, 1],
    "swapon": [167, BAD, -1],
    "swapoff": [168, BAD],
    "acct": [163, BAD],
    "sethostname": [170, BAD, -1],
    "setdomainname": [171, BAD, -1],
    "settimeofday": [164, BAD, BAD],
    "clock_settime": [227, 9999, BAD],
    "adjtimex": [159, "\0\x40"],  # ADJ_TICK, with a tick of 0
    "clock_adjtime": [305, 9999, "\0\x40"],
    "init_module": [175, BAD, 0, BAD],
    "finit_module": [313, -1, BAD, -1],
    "delete_module": [176, BAD, 0],
    "kexec_load": [246, 0, 9999, BAD, 0xFF00],
    "kexec_file_load": [320, -1, -1, 0, BAD, 0xFF00],
    "reboot": [169, 0, 0, 0, 0],
}

SECCOMP = 317
LANDLOCK_CREATE_RULESET = 444


def without_system_call(number, with_flag=None):
    """For `preexec_fn`: the call is missing, as in an older kernel. `with_flag` is one in its second argument."""
    load, jump_if_equal, jump_if_set, answer = 0x20, 0x15, 0x45, 0x06
    flag_check = [(load, 0, 0, 24), (jump_if_set, 0, 1, with_flag)] if with_flag else []
    steps = [
        (load, 0, 0, 0),
        (jump_if_equal, 0, 1 + len(flag_check), number),
        *flag_check,
        (answer, 0, 0, 0x50000 | errno.ENOSYS),
        (answer, 0, 0, 0x7FFF0000),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl = ctypes.CDLL(None).prctl

    def install():
        set_no_new_privs, set_seccomp, filter_mode = 38, 22, 2
        assert prctl(set_no_new_privs, 1, 0, 0, 0) == 0
        assert prctl(set_seccomp, filter_mode, struct.pack("HP", len(steps), ctypes.addressof(code))) == 0

    return install


@pytest.fixture(autouse=True)
def kernel():
    if platform.machine() != "x86_64":
        lacking("needs x86_64, for the numbers of its system calls")
    if ctypes.CDLL(None).syscall(LANDLOCK_CREATE_RULESET, None, 0, 1) < 1:
        lacking("needs Landlock")


class Host:
    """A home directory, and a copy of the probe that any user can run."""

    def __init__(self, folder):
        self.home, self.temp, self.program = folder / "home", folder / "tmp", folder / "probe"
        shutil.copy(built("plain") / "library/confined", self.program)
        self.program.chmod(0o755)
        for directory in (self.home, self.temp):
            directory.mkdir()
            directory.chmod(0o777)
        self.options = {}

    def run(self, module="confined", check=True, sandbox=None, verbosity=3, prefix=(), **arguments):
        arguments.update(_ansible_check_mode=check, _ansible_rust_sandbox=sandbox, _ansible_verbosity=verbosity)
        env = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), "TMPDIR": str(self.temp)}
        command = [*prefix, self.program, "--module", module, "-"]
        done = sh(*command, input=json.dumps(arguments), check=False, cwd=self.home, env=env, **self.options)
        return json.loads(done.stdout)

    def errors(self, calls, **arguments):
        result = self.run(calls=list(calls.values()), **arguments)
        assert not result["failed"], result
        return dict(zip(calls, result["errors"], strict=True))

    def names(self):
        return sorted(str(path.relative_to(self.home)) for path in self.home.rglob("*"))


@pytest.fixture
def host():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Host(Path(folder))


def prepare_file_calls(host, owner):
    """Gives each call a directory with its file in it."""
    require_success("a /tmp with file flags", "chattr", "-d", host.home)
    calls = {}
    for name, words in FILE_CALLS.items():
        file = host.home / name / "f"
        file.parent.mkdir()
        file.mkdir() if name == "rmdir" else file.write_text("text")
        os.setxattr(file, "user.old", b"1")
        os.utime(file, (1, 1))
        for path in (file, file.parent):
            os.chown(path, owner, 0)
        text = json.dumps(words).replace('"f', f'"{name}/f')
        calls[name] = json.loads(text)
    sh("chattr", "+d", *(host.home / name / "f" for name in FLAG_CALLS))
    return calls


def file_states(host):
    states = {}
    for name in FILE_CALLS:
        states[name] = []
        for path in sorted((host.home / name).iterdir()):
            stat = path.lstat()
            attributes = os.listxattr(path, follow_symlinks=False)
            states[name] += [path.name, stat.st_mode, stat.st_gid, stat.st_size, stat.st_mtime, attributes]
        if name in FLAG_CALLS:
            states[name].append(sh("lsattr", host.home / name / "f").stdout)
    return states


@pytest.mark.parametrize("user", [0, NOBODY])
@pytest.mark.parametrize("origin", ["module", "thread", "child"])
def test_every_kind_of_write_is_stopped_in_a_dry_run_and_done_in_a_real_one(host, origin, user):
    require_root("chattr", "lsattr")
    calls = prepare_file_calls(host, user)
    host.options = {"user": user, "group": NOBODY, "extra_groups": []}
    before = file_states(host)

    # The second module has writable paths in this same home, which must not open up the rest of it.
    for module in ("confined", "confined_info"):
        errors = host.errors(calls, module=module, origin=origin)
        assert {
            name: code for name, code in errors.items() if code not in (errno.EACCES, errno.EPERM, errno.EXDEV)
        } == {}
        assert file_states(host) == before

    errors = host.errors(calls, check=False, origin=origin)
    missing = [name for name in RECENT_CALLS if errors[name] == errno.ENOSYS]
    assert {name: code for name, code in errors.items() if code and name not in missing} == {}
    after = file_states(host)
    assert [name for name in calls if after[name] == before[name]] == missing


@pytest.mark.parametrize("origin", ["module", "thread", "child"])
def test_the_host_cannot_be_mounted_on_renamed_reset_or_rebooted(host, origin):
    require_private_mounts()
    private = ["unshare", "--mount", "--uts"]
    result = host.run(calls=list(HOST_CALLS.values()), origin=origin, prefix=private)
    assert result["errors"] == [errno.EPERM] * len(HOST_CALLS)
    assert sum(line.startswith("the sandbox denied") for line in result["invocation"]["debug"]) == len(HOST_CALLS)

    # A container withholds the rights to the other calls even from root.
    real = host.errors(HOST_CALLS, check=False, origin=origin, prefix=private)
    assert (real["sethostname"], real["mount"], real["fsopen"]) == (errno.EINVAL, errno.EFAULT, errno.EINVAL)


def test_the_clock_can_be_read(host):
    assert host.errors({"adjtimex": [159, ""]}) == {"adjtimex": 0}


@pytest.mark.parametrize("module", ["confined", "confined_info"])
def test_a_call_with_nothing_to_do_fails_as_it_usually_does(host, module):
    calls = {"mkdir": [83, "/etc", 0], "unlink": [87, "missing"], "chmod": [90, "missing", 0]}
    assert host.errors(calls, module=module) == {"mkdir": errno.EEXIST, "unlink": errno.ENOENT, "chmod": errno.ENOENT}


def test_io_uring_and_other_abis_are_no_way_around(host):
    x32_chmod = 0x40000000 + 90
    result = host.run(calls=[[425, 1, ""], [x32_chmod, "missing", 0]])
    assert result["errors"] == [errno.ENOSYS, errno.ENOSYS]
    assert f"the sandbox denied system call {x32_chmod}" in result["invocation"]["debug"]

    require("/usr/bin/python3")
    (host.home / "i386.py").write_text(
        "import ctypes, mmap\n"
        "code = mmap.mmap(-1, 4096, prot=7)\n"
        "code.write(bytes.fromhex('b8 14000000 cd80 c3'))  # getpid, through int 0x80\n"
        "ctypes.CFUNCTYPE(None)(ctypes.addressof(ctypes.c_char.from_buffer(code)))()\n"
    )
    message = host.run(script="exec python3 i386.py")["msg"]
    assert message.startswith("sh was killed by signal 31. This ran in the sandbox")


def test_the_scratch_directory_is_tmpdir_and_fully_writable_and_is_removed(host):
    require("git", "tar")
    (host.home / "outside").write_text("text")
    script = """
        cd "$(mktemp -d)"; git init -q repository; touch -d 2001-01-01 file; chmod 700 file; cp -p file copy
        ln -s ~/outside link; touch -h link; tar cf archive link file; mkdir unpacked; tar xpf archive -C unpacked
        echo text > /dev/null; echo text > /dev/stderr; pwd
    """
    for module in ("confined", "confined_info"):
        result = host.run(module, script=script)
        assert not result["failed"], result
        assert Path(result["output"]).parent == Path(result["temp_dir"]) != host.temp
        assert list(host.temp.iterdir()) == []

    before = (host.home / "outside").stat()
    for escape in ("chmod 700 link", "echo more >> link", "ln ~/outside hard", "chmod 700 ../../home/outside"):
        for module in ("confined", "confined_info"):
            assert host.run(module, script=f'cd "$TMPDIR"; ln -s ~/outside link; {escape}')["failed"], escape
    assert (host.home / "outside").stat() == before


def test_tmpdir_in_an_option_means_what_it_does_in_a_real_run(host):
    result = host.run("visit", sandbox=True, log="$TMPDIR/log")
    assert result["invocation"]["module_args"]["log"] == str(host.temp / "log")


def test_named_paths_are_writable_whether_they_exist_or_not(host):
    script = "mkdir -p ~/.cache/app; echo 1 > ~/.cache/app/new; mv ~/.cache/app/new ~/.cache/app/index; touch app.lock"
    for _ in ("missing", "there"):
        assert not host.run("confined_info", check=False, script=script)["failed"]
        for stray in ("touch other", "touch .cache/other", "mv app.lock other", "chmod 700 .cache"):
            assert host.run("confined_info", check=False, script=stray)["failed"], stray
        assert host.names() == [".cache", ".cache/app", ".cache/app/index", "app.lock"]
    assert not host.run("confined_info", script="rm app.lock")["failed"]


@pytest.mark.parametrize("module", ["confined", "confined_info"])
def test_an_existing_file_can_be_locked(host, module):
    require("flock")
    (host.home / "there").write_text("text")
    assert not host.run(module, script="flock there true")["failed"]
    assert host.run(module, script="flock absent true")["failed"]


def test_emptying_a_file_by_reading_it_is_not_left_to_landlock(host):
    """Before Linux 6.2, Landlock allows it. Only seccomp's denials have a debug line."""
    (host.home / "there").write_text("text")
    flags = os.O_RDONLY | os.O_TRUNC
    for module in ("confined", "confined_info"):
        result = host.run(module, calls=[[2, "there", flags], [257, HERE, "there", flags], [2, "there", flags | 3]])
        assert result["errors"] == [errno.EACCES] * 3
        assert result["invocation"]["debug"].count(f"the sandbox denied a change to {host.home}/there") == 3
    assert (host.home / "there").read_text() == "text"


def test_a_failure_says_why_and_how_to_allow_a_path(host):
    result = host.run(script="mkdir made")
    assert "Permission denied. This ran in the sandbox, where a dry run" in result["msg"]
    assert "sandbox(writable = " in result["msg"]
    assert "ansible_rust_sandbox: false" in result["msg"]
    assert host.run(script="exit 3")["msg"] == "sh failed with exit code 3"


@pytest.mark.parametrize("user", [0, NOBODY])
def test_ordinary_queries_work(host, user):
    require_root("git", "dpkg-query", "getent")
    host.options = {"user": user}
    assert not host.run(check=False, script="git init -q repository; touch repository/new")["failed"]
    script = "git -C repository status --short; dpkg-query -W -f '${Package}\\n' dpkg; getent passwd root | cut -d: -f3"
    assert host.run(script=script)["output"] == "?? new\ndpkg\n0"


def test_https_by_host_name_works(host):
    require("openssl")

    def certificate(name, *words):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        sh("openssl", "req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.pem", *words, cwd=host.home)

    certificate("ca")
    extensions = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:false"]
    certificate("localhost", "-CA", "ca.pem", "-CAkey", "ca.key", *extensions)
    (host.home / "page").write_text("served")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(host.home / "localhost.pem", host.home / "localhost.key")

    with HTTPServer(
        ("127.0.0.1", 0), lambda *request: SimpleHTTPRequestHandler(*request, directory=host.home)
    ) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        result = host.run("fetch", sandbox=True, url=f"https://localhost:{server.server_port}/page", ca_path="ca.pem")
    assert result.get("body") == "served", result


def test_the_system_log_works(host):
    require_private_mounts()
    private_log = (
        'touch null && mount --bind /dev/null null && mount -t tmpfs tmpfs /dev && ln -s "$PWD"/* /dev && exec "$@"'
    )
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as log:
        log.bind(str(host.home / "log"))
        assert not host.run(prefix=["unshare", "--mount", "sh", "-c", private_log, "sh"])["failed"]
        assert b"ansible-confined: Invoked with" in log.recv(4096)


def test_without_landlock_seccomp_does_what_it_can(host):
    require_root("chattr", "lsattr")
    calls = prepare_file_calls(host, 0)
    before = file_states(host)
    host.options = {"preexec_fn": without_system_call(LANDLOCK_CREATE_RULESET)}

    assert set(host.errors(calls).values()) == {errno.EACCES, errno.EPERM}
    assert file_states(host) == before
    assert "warnings" not in host.run(verbosity=0, script="mktemp > /dev/null")
    (warning,) = host.run(verbosity=1)["warnings"]
    assert warning.startswith("The sandbox is incomplete on this host: Landlock is not available")

    demanded = host.run(sandbox=True, calls=[calls["unlink"]])
    assert demanded["msg"].startswith("ansible_rust_sandbox is true, but this host cannot give the sandbox: Landlock")
    assert not host.run(sandbox=True, check=False)["failed"]
    assert list(host.temp.iterdir()) == []


def test_without_seccomp_landlock_still_stops_writes(host):
    host.options = {"preexec_fn": without_system_call(SECCOMP)}
    result = host.run("confined_info", script="mkdir made")
    assert result["failed"]
    assert "seccomp is not available" in result["warnings"][0]
    assert host.names() == []


def test_without_notifications_no_attribute_changes_anywhere(host):
    new_listener = 8
    host.options = {"preexec_fn": without_system_call(SECCOMP, new_listener)}
    assert not host.run(sandbox=True, script="mktemp")["failed"]
    assert "Operation not permitted" in host.run(script='chmod 700 "$(mktemp)"')["msg"]
    assert host.run("confined_info", script="mkdir made")["failed"]


def test_the_playbook_has_the_last_word(ansible, tmp_path):
    run = ansible.play(
        """
        - {name: asked, tests.probe.confined: {script: "touch {{ made }}/asked"}}
        - {name: lifted, tests.probe.confined: {script: "touch {{ made }}/lifted"}, vars: {ansible_rust_sandbox: false}}
        - {name: not asked, tests.probe.visit: {then: "touch {{ made }}/not-asked"}}
        - {name: forced, tests.probe.visit: {then: "touch {{ made }}/forced"}, vars: {ansible_rust_sandbox: true}}
        - {name: real, tests.probe.confined: {script: "touch {{ made }}/real"}, check_mode: false}
        """,
        "--check",
        header="ignore_errors: true",
        made=tempfile.mkdtemp(dir=tmp_path, prefix="made"),
    )
    assert sorted(path.name for path in tmp_path.glob("made*/*")) == ["lifted", "not-asked", "real"]
    assert "may not write" in run["asked"]["msg"]
    assert "may not write" in run["forced"]["msg"]


@pytest.mark.parametrize("version", ["2.22"])
def test_in_the_plain_layout_the_environment_asks_for_it(version, tmp_path):
    (tmp_path / "made").mkdir()
    run = Ansible(version, tmp_path, "plain").play(
        """
        - {name: unset, visit: {then: "touch {{ made }}/unset"}}
        - {name: forced, visit: {then: "touch {{ made }}/forced"}, environment: {ANSIBLE_RUST_SANDBOX: true}}
        - {name: unclear, visit: {then: "touch {{ made }}/unclear"}, environment: {ANSIBLE_RUST_SANDBOX: maybe}}
        """,
        "--check",
        header="ignore_errors: true",
        made=tmp_path / "made",
    )
    assert [path.name for path in tmp_path.glob("made/*")] == ["unset"]
    assert "may not write" in run["forced"]["msg"]
    assert "must be true or false" in run["unclear"]["msg"]


@pytest.mark.parametrize("version", ["2.22"])
def test_over_ssh_with_become(ansible, sshd):
    ansible.hosts = {"remote": sshd.host("alice")}
    run = ansible.play(
        """
        - {name: root, tests.probe.confined: &root {script: "touch /root/made"}, check_mode: true}
        - {name: service, tests.probe.confined: {script: "touch ~/made"}, check_mode: true, become_user: service}
        - {name: scratch, tests.probe.confined: {script: "touch $(mktemp)"}, check_mode: true, become_user: service}
        - {name: absent, tests.probe.confined: {script: "test ! -e /root/made"}}
        - {name: real, tests.probe.confined: *root}
        """,
        header="become: true\nignore_errors: true",
    )
    assert "may not write" in run["root"]["msg"]
    assert "may not write" in run["service"]["msg"]
    assert [name for name in ("scratch", "absent", "real") if run[name].get("failed")] == []
    assert not sshd.path(run["scratch"]["temp_dir"]).exists()
    assert sshd.path("/root/made").exists()
    assert not sshd.path("/home/service/made").exists()


def test_cargo_ansible_run_uses_the_sandbox_and_explains_a_failure(tmp_path):
    crate = Crate(tmp_path, "acme.careless")
    touch = 'ansible_module_core::command::Command::new("touch").arg("made").query()?;'
    crate.edit("src/greeting.rs", "let greeting =", f"{touch}\nlet greeting =")
    shown = crate.tool("run", "greeting", "path=file", "--check", "-v", check=False).stdout
    assert "may not write" in shown
    assert not (crate.folder / "made").exists()
    assert "\ndebug: touch made" in shown
    assert "\n  failed at src/greeting.rs:" in shown
