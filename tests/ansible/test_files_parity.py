"""Thin modules over the file toolkit, against Ansible's own `file` and `copy`.

Each case gets the same small tree twice, one for each side, and runs as a dry run and then for real.
"""

import json
import os
import re
import stat

import pytest
from support import require_root
from support.ansible import Ansible

PAST = "200102030405.06"
LONG_AGO = 500_000_000
# Any later time stems from the run itself.
RECENT = 1_500_000_000
PATH_INFO = ["state", "mode", "owner", "group", "uid", "gid", "size"]

FILE_CASES = [
    {"path": "plain", "state": "file", "mode": "u+x,g=u", "owner": "1", "group": "2"},
    {"path": "plain", "state": "file", "owner": "no-such-user"},
    {"path": "plain", "state": "file", "modification_time": PAST, "access_time": "now"},
    {"path": "plain", "state": "file", "access_time": "3 Feb 2001", "access_time_format": "%d %b %Y"},
    {"path": "plain", "state": "file", "modification_time": "yesterday"},
    {"path": "program", "state": "file", "owner": "1"},
    {"path": "missing", "state": "file"},
    {"path": "tree", "state": "file"},
    {"path": "link", "state": "file", "mode": "0600"},
    {"path": "link", "state": "file", "mode": "0600", "follow": False},
    {"path": "missing", "state": "touch", "mode": "0600", "modification_time": PAST},
    {"path": "missing/inner", "state": "touch"},
    {"path": "twin", "state": "touch"},
    {"path": "empty", "state": "touch"},
    {"path": "plain", "state": "touch", "modification_time": "preserve", "access_time": "preserve"},
    {"path": "missing/a/b", "state": "directory", "mode": "0750", "owner": "1"},
    {"path": "missing", "state": "directory", "modification_time": PAST},
    {"path": "plain", "state": "directory"},
    {"path": "tree_link", "state": "directory", "mode": "0700"},
    {"path": "tree_link", "state": "directory", "follow": False},
    {"path": "tree", "state": "directory", "recurse": True, "mode": "u=rwX,go="},
    {"path": "tree", "state": "directory", "recurse": True, "owner": "1", "follow": False},
    {"path": "tree", "state": "directory", "recurse": True, "group": "2"},
    {"path": "tree/inner", "state": "directory", "recurse": True, "modification_time": PAST},
    {"path": "missing", "state": "link", "src": "plain", "mode": "0600"},
    {"path": "missing", "state": "link", "src": "nowhere"},
    {"path": "missing", "state": "link", "src": "nowhere", "force": True},
    {"path": "link", "state": "link", "src": "plain"},
    {"path": "link", "state": "link", "src": "tree"},
    {"path": "link", "state": "link", "src": "plain", "owner": "1", "follow": False},
    {"path": "program", "state": "link", "src": "plain"},
    {"path": "program", "state": "link", "src": "plain", "force": True},
    {"path": "empty", "state": "link", "src": "plain", "force": True},
    {"path": "tree", "state": "link", "src": "plain", "force": True},
    {"path": "missing", "state": "hard", "src": "plain", "mode": "0600"},
    {"path": "missing", "state": "hard", "src": "nowhere"},
    {"path": "twin", "state": "hard", "src": "tree/twin"},
    {"path": "twin", "state": "hard", "src": "plain"},
    {"path": "twin", "state": "hard", "src": "plain", "force": True},
    {"path": "dangling", "state": "hard", "src": "plain"},
    {"path": "empty", "state": "hard", "src": "plain"},
    {"path": "tree", "state": "absent"},
    {"path": "tree_link", "state": "absent"},
    {"path": "missing", "state": "absent"},
]

COPY_CASES = [
    {"dest": "missing", "content": "new", "mode": "0640", "owner": "1"},
    {"dest": "missing/inner", "content": "new"},
    {"dest": "plain", "content": "plain"},
    {"dest": "plain", "content": "new", "backup": True},
    {"dest": "twin", "content": "new"},
    {"dest": "empty", "content": "new"},
    {"dest": "link", "content": "new"},
    {"dest": "link", "content": "plain"},
    {"dest": "link", "content": "new", "follow": True},
    {"dest": "dangling", "content": "new"},
    {"dest": "plain", "content": "new", "validate": "grep -q old %s"},
    {"dest": "a.service", "content": "new", "validate": "expr %s : '.*[.]service$'"},
    {"dest": "missing", "src": "program"},
    {"dest": "missing", "src": "program", "mode": "preserve"},
    {"dest": "missing", "src": "link", "mode": "preserve"},
    {"dest": "missing", "src": "nowhere"},
    {"dest": "twin", "src": "tree/twin"},
    {"dest": "plain", "src": "program", "mode": "preserve"},
    {"dest": "empty", "src": "plain"},
    {"dest": "tree_link", "src": "plain"},
    {"dest": "missing/inner/", "src": "plain"},
]


def plant(folder):
    (folder / "tree/inner").mkdir(parents=True)
    (folder / "empty").mkdir()
    for name, mode in {"plain": 0o664, "program": 0o4755, "twin": 0o644, "tree/inner/leaf": 0o755}.items():
        (folder / name).write_text(name)
        (folder / name).chmod(mode)
    os.link(folder / "twin", folder / "tree/twin")
    for name, target in {"link": "plain", "tree_link": "tree", "dangling": "nowhere", "tree/out": "../plain"}.items():
        (folder / name).symlink_to(target)
    for path in folder.rglob("*"):
        os.utime(path, (LONG_AGO, LONG_AGO), follow_symlinks=False)


def describe(path, case):
    status = path.lstat()
    facts = {"mode": stat.filemode(status.st_mode), "owner": (status.st_uid, status.st_gid), "names": status.st_nlink}
    if path.is_symlink():
        return {**facts, "target": os.readlink(path)}
    # The time of a copy, which a backup is too, is among the listed differences.
    if not ("dest" in case and ("src" in case or "backup" in case)):
        facts["modified"] = min(status.st_mtime, RECENT)
    if path.is_file():
        if "access_time" in case:
            facts["accessed"] = min(status.st_atime, RECENT)
        facts["content"] = path.read_text()
    return facts


def tree(folder, case):
    return {
        re.sub(r"\.\d+\..*~", "~", str(path.relative_to(folder))): describe(path, case) for path in folder.rglob("*")
    }


def placed(case, folder):
    """The case's arguments, with its paths in the folder. A symbolic link's target stays relative."""
    paths = {"path", "dest"} if case.get("state") == "link" else {"path", "dest", "src"}
    return {name: f"{folder}/{value}" if name in paths else value for name, value in case.items()}


def task(name, module, cases, check_mode):
    options = {option for case in cases for option in case}
    return {
        "name": name,
        module: {option: f"{{{{ item.{option} | default(omit) }}}}" for option in sorted(options)},
        "loop": cases,
        "check_mode": check_mode,
        "ignore_errors": True,
    }


def ending(result):
    # Ansible takes `failed` out of the items of a loop before a callback sees them.
    if "exception" in result:
        return "failed"
    return "changed" if result["changed"] else "ok"


@pytest.mark.parametrize(("module", "cases"), [("file", FILE_CASES), ("copy", COPY_CASES)], ids=["file", "copy"])
def test_the_toolkit_leaves_what_ansible_leaves(tmp_path, module, cases):
    require_root()
    ansible = Ansible("2.22", tmp_path)
    ansible.hosts["local"]["ansible_pipelining"] = True

    tasks = []
    for side, name in {"python": module, "rust": f"tests.probe.like_{module}"}.items():
        items = []
        for index, case in enumerate(cases):
            plant(tmp_path / side / str(index))
            items.append(placed(case, tmp_path / side / str(index)))
            if name == "copy" and "src" in case:
                items[-1]["remote_src"] = True
        tasks += [task(f"dry {side}", name, items, True), task(side, name, items, False)]
    run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks))

    def observed(side, index):
        dry, real = (run[name]["results"][index] for name in (f"dry {side}", side))
        facts = {"dry": ending(dry), "real": ending(real), **tree(tmp_path / side / str(index), cases[index])}
        # Python describes the end of a link that it followed, and nothing for a link that leads nowhere.
        reference = run["python"]["results"][index]
        path = reference.get("dest") or reference.get("path")
        is_comparable = ending(reference) != "failed" and "mode" in reference
        if is_comparable and path == run["rust"]["results"][index].get("dest", "").replace("/rust/", "/python/"):
            info = real["info"] if side == "rust" else real
            facts["info"] = {key: info[key] for key in PATH_INFO}
        return facts

    differences = []
    for index, case in enumerate(cases):
        python, rust = observed("python", index), observed("rust", index)
        for key in sorted(python.keys() | rust.keys()):
            if python.get(key) != rust.get(key):
                differences.append(f"{case}: {key} is {python.get(key)} in Python and {rust.get(key)} in Rust")
    assert not differences, "\n".join(differences)
    assert {ending(result) for result in run["rust"]["results"]} == {"ok", "changed", "failed"}
