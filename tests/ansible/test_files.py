"""The file toolkit from a static executable, and the example modules under Ansible."""

import itertools
import json
import os
import pwd
import re
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import lacking, require, require_name_service, require_private_mounts, require_root, require_success, sh
from support.ansible import Ansible
from support.builds import built, run_module


def in_namespace(setup, afterwards=""):
    """A prefix that runs a module with private mounts."""
    require_private_mounts()
    return ["unshare", "--mount", "sh", "-ec", f'{setup}; "$@" || true; {afterwards}', "sh"]


@pytest.fixture
def old(tmp_path):
    (tmp_path / "file").write_text("old")
    return tmp_path / "file"


def test_a_kill_in_mid_write_leaves_the_old_file(old):
    require("prlimit")
    # The kernel kills it as the new content passes one megabyte.
    command = ["prlimit", "--fsize=1000000", "--core=0", built("plain") / "library/put_file", "-"]
    done = sh(*command, input=json.dumps({"path": str(old), "size": "8M"}), check=False)
    (partial,) = old.parent.glob(".ansible_tmp*")
    assert (done.returncode, partial.stat().st_size, old.read_text()) == (-signal.SIGXFSZ, 1000000, "old")
    assert partial.stat().st_mode & 0o444 == 0


@pytest.mark.parametrize("unsafe_writes", [False, True])
def test_a_full_disk_leaves_the_old_file(tmp_path, unsafe_writes):
    disk = tmp_path / "disk"
    disk.mkdir()
    prefix = in_namespace(
        f"mount -t tmpfs -o size=64k tmpfs {disk}; printf old > {disk}/file", f"cp -r {disk} {tmp_path}/after"
    )
    result = run_module("put_file", prefix, path=f"{disk}/file", size="1M", unsafe_writes=unsafe_writes)
    assert (result["failed"], result["changed"], "No space left" in result["msg"]) == (True, False, True)
    assert {path.name: path.read_text() for path in (tmp_path / "after").iterdir()} == {"file": "old"}


def test_a_mounted_file_needs_unsafe_writes(old, tmp_path):
    prefix = in_namespace(f"mount --bind {old} {old}")
    denied = run_module("put_file", prefix, path=str(old), backup=True)
    assert "unsafe_writes is off: it is a mount point" in denied["msg"]
    assert (denied["changed"], old.read_text()) == (False, "old")

    written = run_module("put_file", prefix, path=str(old), size=2, unsafe_writes=True)
    assert (written["changed"], old.read_text()) == (True, "nn")
    assert list(tmp_path.iterdir()) == [old]


def test_a_read_only_disk_changes_nothing(old, tmp_path):
    (tmp_path / "tree/inner").mkdir(parents=True)
    prefix = in_namespace(f"mount --bind -o ro {tmp_path} {tmp_path}")
    for arguments in [
        {"path": old, "state": "file", "mode": "0600"},
        {"path": old, "state": "touch"},
        {"path": old, "state": "absent"},
        {"path": tmp_path / "tree", "state": "absent"},
        {"path": tmp_path / "new", "state": "touch"},
        {"path": tmp_path / "new/inner", "state": "directory"},
        {"path": tmp_path / "new", "state": "link", "src": old},
        {"path": tmp_path / "new", "state": "hard", "src": old},
    ]:
        result = run_module("like_file", prefix, **{name: str(value) for name, value in arguments.items()})
        assert (result["changed"], "Read-only file system" in result["msg"]) == (False, True), arguments


@pytest.mark.parametrize("locked", ["file", "."])
def test_an_immutable_file_or_directory_is_named(old, locked):
    require_root("lsattr")
    locked = old.parent / locked
    require_success("to make a file immutable", "chattr", "+i", locked)
    try:
        results = [run_module("put_file", path=str(old)), run_module("like_file", path=str(old), state="absent")]
    finally:
        sh("chattr", "-i", locked)
    for result in results:
        assert f"{locked} is immutable" in result["msg"]
        assert "unsafe_writes" not in result["msg"]
        assert not result["changed"]


@pytest.mark.parametrize(("options", "mode"), [({}, 0o660), ({"mode": "u+x"}, 0o760)])
def test_a_new_file_with_an_owner_gets_what_the_default_acl_gives(tmp_path, options, mode):
    require_success("a file system with ACLs", "setfacl", "-d", "-m", "u::rwx,u:34567:rwx,g::r,o::-", tmp_path)
    run_module("put_file", path=str(tmp_path / "new"), owner=str(os.geteuid()), **options)
    assert (tmp_path / "new").stat().st_mode & 0o777 == mode


def test_a_source_is_copied_and_compared_in_constant_memory(tmp_path):
    require("prlimit")
    source = tmp_path / "source"
    with source.open("wb") as file:
        file.truncate(48 << 20)
    arguments = {"src": str(source), "dest": str(tmp_path / "copy"), "_ansible_diff": True}
    results = [run_module("like_copy", ["prlimit", f"--data={24 << 20}"], **arguments) for _ in range(2)]
    assert [result["changed"] for result in results] == [True, False]
    assert (tmp_path / "copy").stat().st_size == 48 << 20


def test_a_replaced_file_keeps_what_it_had(old):
    require_root()
    os.chown(old, 12345, 23456)
    old.chmod(0o4750)
    require_success("a file system with ACLs", "setfacl", "-m", "u:34567:r", old)
    sh("setfacl", "-d", "-m", "u:45678:rwx", old.parent)
    try:
        os.setxattr(old, "user.note", b"kept")
        os.setxattr(old, "security.selinux", b"system_u:object_r:etc_t:s0:c1\0")
    except OSError as error:
        lacking(f"needs to set extended attributes: {error}")

    def state(path):
        status = path.stat()
        return (
            status.st_uid,
            status.st_gid,
            status.st_mode,
            {name: os.getxattr(path, name) for name in os.listxattr(path)},
        )

    before = state(old)
    assert run_module("put_file", path=str(old), backup=True)["changed"]
    (backup,) = old.parent.glob("file.*~")
    assert (state(old), state(backup), old.read_text(), backup.read_text()) == (before, before, "nnnn", "old")
    assert [run_module("put_file", path=str(old), setype="web_t")["changed"] for _ in range(2)] == [True, False]
    assert os.getxattr(old, "security.selinux") == b"system_u:object_r:web_t:s0:c1\0"

    plain = old.parent / "plain"
    plain.write_text("")
    sh("setfacl", "-b", plain)
    run_module("put_file", path=str(plain))
    assert "system.posix_acl_access" not in os.listxattr(plain)


def test_a_new_owner_does_not_inherit_the_set_id_bits(old):
    require_root()
    os.chown(old, 12345, 12345)
    old.chmod(0o6755)
    run_module("put_file", path=str(old), owner="root")
    assert (old.stat().st_uid, old.stat().st_mode & 0o7777) == (0, 0o755)


def test_new_content_is_never_more_readable_than_at_the_end(old):
    # A module hides its memory, and so the paths in its calls, from every other tracer.
    require_root()
    require_success("to trace a process", "strace", "true")
    old.chmod(0o644)
    trace = old.parent / "trace"
    run_module(
        "put_file",
        ["strace", "-o", trace, "-e", "trace=openat,open,chmod,fchmodat,fsync,/^rename"],
        path=str(old),
        mode="0600",
    )
    calls = [line for line in trace.read_text().splitlines() if re.search(r"O_CREAT|^(f?chmod|fsync|rename)", line)]
    assert [re.search(r"^(fsync|rename)|0[0-7]{3}(?=\))", call)[0] for call in calls] == [
        "0200",
        "0600",
        "fsync",
        "rename",
        "fsync",
    ]


def test_flags_are_set_and_cleared(old):
    require_root("lsattr")
    require_success("to make a file immutable", "chattr", "+i", old)
    sh("chattr", "-i", old)
    try:
        assert [run_module("put_file", path=str(old), attributes="+i")["changed"] for _ in range(2)] == [True, False]
        assert run_module("put_file", path=str(old), size=1)["failed"]
        assert [run_module("put_file", path=str(old), size=1, attr="-i")["changed"] for _ in range(2)] == [True, False]
    finally:
        sh("chattr", "-i", old)
    assert old.read_text() == "n"


def test_owners_resolve_through_the_hosts_name_service(old, tmp_path):
    """libnss-extrausers stands for LDAP: a source that a static executable cannot load."""
    require_name_service("extrausers")
    (tmp_path / "passwd").write_text("remote:x:54321:54321::/nowhere:/bin/sh\n")
    (tmp_path / "group").write_text("remotes:x:54322:\n")
    (tmp_path / "nsswitch.conf").write_text("passwd: files extrausers\ngroup: files extrausers\n")
    prefix = in_namespace(
        f"mount --bind {tmp_path} /var/lib/extrausers; mount --bind {tmp_path}/nsswitch.conf /etc/nsswitch.conf"
    )
    result = run_module("put_file", prefix, path=str(old), size=3, owner="remote", group="remotes", _ansible_diff=True)
    assert (old.stat().st_uid, old.stat().st_gid) == (54321, 54322)
    assert result["diff"][1]["after"] == {"owner": "remote", "group": "remotes"}
    run_module("put_file", path=str(old), owner="nobody", group="7")
    assert (old.stat().st_uid, old.stat().st_gid) == (pwd.getpwnam("nobody").pw_uid, 7)
    assert "failed to look up user remote" in run_module("put_file", path=str(old), owner="remote")["msg"]
    assert run_module("put_file", path=str(old), owner="remote", _ansible_check_mode=True)["failed"]


FILES = {
    "clean": b"a=1\nport=80\n\nport=81\n",
    "crlf": b"a=1\r\nport=80\r\n\r\n",
    "bom": b"\xef\xbb\xbfport=80\na=1\n",
    "latin1": b"# caf\xe9\nport=\xe980\n",
    "unterminated": b"port=80\na=1",
    "cr": b"a=1\rport=80\r",
    "empty": b"",
    "linked": b"port=80\n",
    "missing": None,
}
EDITS = [
    {"line": "a=1"},
    {"line": "é=2", "mode": "g+w,o-r", "create": True},
    {"line": "port=443", "regexp": "^port=.*0$"},
    {"line": "port=80", "regexp": "^nothing", "backup": True},
    {"line": "blank", "regexp": "^$", "validate": "test -s %s"},
    {"line": "a=1", "state": "absent", "mode": 0o600},
    {"regexp": r"port=\d+\s", "state": "absent"},
]


@pytest.mark.thorough
def test_config_line_leaves_what_lineinfile_leaves(tmp_path):
    ansible = Ansible("2.19", tmp_path)
    ansible.hosts["local"]["ansible_pipelining"] = True
    cases = [(name, index) for name, index in itertools.product(FILES, range(len(EDITS)))]
    # Through a link, lineinfile leaves the mode as it is.
    cases = [(name, index) for name, index in cases if name != "linked" or "mode" not in EDITS[index]]
    for side, (name, index) in itertools.product(["python", "rust"], cases):
        if FILES[name] is not None:
            path = ansible.write(f"{side}/{name}{index}", FILES[name])
            path.chmod(0o644)
            if name == "linked":
                path.symlink_to(path.rename(f"{path}.real").name)
    items = [{**EDITS[index], "path": f"{name}{index}"} for name, index in cases]
    options = ", ".join(
        f'{key}: "{{{{ item.{key} | default(omit) }}}}"' for key in sorted({key for edit in EDITS for key in edit})
    )
    task = '- {name: %s, %s: {path: "%s/{{ item.path }}", ' + options + '}, loop: "{{ items }}", ignore_errors: true}\n'
    run = ansible.play(
        task % ("python", "lineinfile", "python") + task % ("rust", "larkspur.web.config_line", "rust"), items=items
    )

    def outcome(side):
        files = {re.sub(r"\.\d+\..*~", "~", path.name): path for path in (tmp_path / side).iterdir()}
        results = {
            item["item"]["path"]: (item.get("changed", False), item.get("failed", False))
            for item in run[side]["results"]
        }
        return results, {
            name: (path.read_bytes(), path.stat().st_mode, path.is_symlink()) for name, path in files.items()
        }

    assert len(run["rust"]["results"]) == len(cases)
    assert outcome("rust") == outcome("python")


def test_config_line_sets_the_mode_through_a_link(old):
    (old.parent / "link").symlink_to(old)
    run_module("config_line", path=str(old.parent / "link"), line="old", mode="0640")
    assert old.stat().st_mode & 0o777 == 0o640


def test_config_line_from_eight_processes_keeps_every_line(old):
    lines = [f"line {number}" for number in range(40)]
    built("plain")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda line: run_module("config_line", path=str(old), line=line), lines))
    assert [result for result in results if result["failed"]] == []
    assert sorted(old.read_text().splitlines()) == sorted(["old", *lines])


def test_config_line_reads_a_regexp_as_python_does(tmp_path):
    lines = [b"<a>", b"a", b"a{", b"aaa", b"[s]", b"]", b"&", b"-", "é".encode(), b"a{x}", b"# a", b" ", b"~"]
    patterns = [r"^\<a\>", "a{", r"a\n\Z", "^a{,2}$", "^a{2,}", "^[[]s]", "^[éè]", "[]a]", "^[^]a]$", "[a&&b]", "[~~]"]
    for pattern in [
        *patterns,
        "a{x}",
        r"^\#\ ",
        r"[\]\-]",
        "(?i)^A$",
        r"\x61$",
        r"~\Z|^a$",
        "^[+--]$",
        "[--/]",
        r"a$\n",
    ]:
        (tmp_path / "file").write_bytes(b"".join(line + b"\n" for line in lines))
        assert not run_module("config_line", path=str(tmp_path / "file"), regexp=pattern, state="absent")["failed"]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            kept = [line for line in lines if not re.search(pattern.encode(), line + b"\n")]
        assert (tmp_path / "file").read_bytes().splitlines() == kept != lines, pattern
    assert "possessive" in run_module("config_line", path=str(tmp_path / "file"), regexp="a++a", state="absent")["msg"]


def test_the_example_modules_under_ansible(ansible):
    require("git")
    for name in ("tree/a.txt", "tree/sub/b.txt", "tree/.hidden", "tree/.git/config"):
        ansible.write(name, name)
    (ansible.folder / "tree/link").symlink_to("a.txt")
    run = ansible.play(
        """
        - {name: dry line, larkspur.web.config_line: &line {path: app.conf, line: a=1, create: true, mode: 0640}, check_mode: true}
        - {name: line, larkspur.web.config_line: *line}
        - {name: same line, larkspur.web.config_line: *line}
        - {name: dry git, larkspur.web.git_setting: &git {path: gitconfig, key: user.name, value: A B}, check_mode: true}
        - {name: git, larkspur.web.git_setting: *git}
        - {name: same git, larkspur.web.git_setting: *git}
        - {name: tree, larkspur.web.tree_info: {path: tree}, check_mode: true}
        - {name: find, find: {paths: tree, recurse: true, get_checksum: true}}
        """,
        "--diff",
    )
    run.assert_quiet()
    assert [run[f"{step}{module}"]["changed"] for module in ("line", "git") for step in ("dry ", "", "same ")] == [
        True,
        True,
        False,
    ] * 2
    assert (run.output.count("\n+a=1\n"), run.output.count("\n+- A B\n")) == (2, 2)
    assert (ansible.folder / "app.conf").stat().st_mode & 0o777 == 0o640
    assert sh("git", "config", "--file", ansible.folder / "gitconfig", "user.name").stdout == "A B\n"
    ours, theirs = (
        {(file["path"], file["size"], file["checksum"]) for file in run[name]["files"]} for name in ("tree", "find")
    )
    assert ours == theirs
    assert len(ours) == 3
