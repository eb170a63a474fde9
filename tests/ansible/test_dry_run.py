"""A dry run of a whole play, judged by the real run that follows it."""

import json
import sys

import pytest
from support import sh
from support.ansible import Ansible
from support.services import consul, services_collection

newest = pytest.mark.parametrize("version", ["2.22"])
FILE, COPY, PUT, LINE = (f"tests.probe.{name}" for name in ("like_file", "like_copy", "put_file", "add_line"))


def play(ansible, tasks, *flags, **options):
    return ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks), *flags, **options)


def verdicts(run):
    """What each task, or each item of its loop, has reported."""
    found = []
    for event in run.events:
        for result in event["result"].get("results", [event["result"]]):
            found.append((event["task"], result.get("changed"), result.get("msg"), result.get("diff")))
    return found


def changes(run):
    return [changed for _, changed, _, _ in verdicts(run)]


def warnings(run):
    return [line for line in run.output.splitlines() if "cannot remember" in line]


@pytest.mark.every_release
def test_a_directory_a_file_and_its_lines_over_ssh(ansible, sshd):
    ansible.hosts = {"ssh": sshd.host("alice")}
    config = "/home/alice/app/app.conf"
    tasks = [
        {"name": "directory", FILE: {"path": "/home/alice/app", "state": "directory", "mode": "0750"}},
        {"name": "file", COPY: {"dest": config, "content": "port=80\n" + "# padding\n" * 100}},
        {"name": "lines", LINE: {"path": config, "line": "{{ item }}"}, "loop": ["tls=on", "tls=on", "log=off"]},
        {"name": "link", FILE: {"path": "/home/alice/current", "state": "link", "src": "app", "force": True}},
        {"name": "edit", LINE: {"path": "/home/alice/current/app.conf", "line": "port=443"}},
        {"name": "remove", FILE: {"path": config, "state": "absent"}},
        {"name": "too late", LINE: {"path": config, "line": "x"}, "ignore_errors": True},
    ]
    dry = play(ansible, tasks, "--check", "--diff")
    assert not sshd.path("/home/alice/app").exists()
    real = play(ansible, tasks, "--diff")

    dry.assert_quiet()
    assert verdicts(dry) == verdicts(real)
    assert changes(real) == [True, True, True, False, True, True, True, True, False]
    assert "based_on_prediction" not in dry["directory"]
    assert dry["edit"]["based_on_prediction"]
    assert "prediction" not in json.dumps(real.events)


@pytest.mark.every_release
def test_consuls_policies_roles_and_a_token(version, tmp_path):
    ansible = Ansible(version, tmp_path, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(services_collection())
    policy, policies, role, roles, token, info = (
        f"larkspur.services.consul_{name}" for name in ("policy", "policies", "role", "roles", "token", "role_info")
    )
    rules = 'key_prefix "" { policy = "read" }'
    tasks = [
        {"name": "policies", policies: {"policies": [{"name": "readers", "rules": rules}, {"name": "nodes"}]}},
        {"name": "role", role: {"name": "shop", "policies": ["readers", "old"]}},
        {"name": "token", token: {"description": "shop", "roles": ["shop"], "policies": ["nodes"]}},
        {"name": "same token", token: {"description": "shop", "roles": ["shop"]}},
        {"name": "update", policy: {"name": "readers", "description": "Reads"}},
        {"name": "misspelt", role: {"name": "shop", "policies": ["raeders"]}, "ignore_errors": True},
        {"name": "rename", policy: {"name": "kv", "renamed_from": "readers"}},
        {"name": "old name", role: {"name": "other", "policies": ["readers"]}, "ignore_errors": True},
        {"name": "append", role: {"name": "shop", "policies": ["nodes"], "append": True}},
        {"name": "purge", policies: {"policies": [{"name": "kv"}], "purge": True}},
        {"name": "what is left", roles: {"roles": [{"name": "shop", "policies": ["kv"]}]}},
        {"name": "info", info: {}},
    ]
    with consul() as server:
        server.api("acl/policy", {"Name": "old"}, method="PUT")
        header = "module_defaults: " + json.dumps(
            {"group/larkspur.services.consul": {"url": server.url, "token": server.token}}
        )
        dry = play(ansible, tasks, "--check", "--diff", "-vvv", header=header)
        assert sorted(server.by_name("policies")) == ["global-management", "old"]
        assert not server.by_name("roles")
        real = play(ansible, tasks, "--diff", "-vvv", header=header)

    def in_any_order(verdict):
        *rest, diff = verdict
        return *rest, sorted(map(json.dumps, diff)) if isinstance(diff, list) else diff

    dry.assert_quiet()
    # Before 2.22, a real result that holds the token is hidden.
    shown = [
        (ours, theirs) for ours, theirs in zip(verdicts(dry), verdicts(real), strict=True) if "token" not in ours[0]
    ]
    assert [in_any_order(ours) for ours, _ in shown] == [in_any_order(theirs) for _, theirs in shown]
    assert (
        changes(dry) == changes(real) == [True, True, True, False, True, False, True, False, True, True, False, False]
    )
    assert ansible.is_before("2.22") or dry["token"]["diff"] == real["token"]["diff"]
    assert dry["misspelt"]["msg"] == "role shop: policies: there is no policy named `raeders`"
    assert (dry["same token"]["accessor_id"], dry["same token"]["secret_id"]) == (None, None)
    assert dry["info"]["roles"] == [{**real["info"]["roles"][0], "id": None}]
    assert "new object" not in dry.output


def test_predictions_show_nowhere_and_stay_with_their_user(ansible, sshd, tmp_path):
    ansible.env["ANSIBLE_LOG_PATH"] = str(tmp_path / "log")
    ansible.hosts = {
        "ssh": sshd.host("alice", ansible_rust_keep_channel=False),
        "controller": {"ansible_connection": "local", "ansible_python_interpreter": sys.executable},
    }
    during = tmp_path.with_name(f"{tmp_path.name}-during")
    during.mkdir()
    # Put together by Jinja, so that it is in no file to begin with.
    write = {COPY: {"dest": "/home/alice/file", "content": "{{ ('hidden' ~ '-word') * item }}"}, "loop": [1, 100, 100]}
    tasks = [
        {**write, "no_log": True},
        {"name": "own", FILE: {"path": "/home/alice/file", "state": "absent"}, "check_mode": False},
        {"name": "other", FILE: {"path": "/home/alice/file", "state": "absent"}, "become": True},
        {"name": "same", FILE: {"path": "/home/alice/file", "state": "absent"}},
        {
            "command": f"cp -a {tmp_path} {sshd.path('/home')} {during}",
            "delegate_to": "controller",
            "check_mode": False,
        },
    ]
    run = play(ansible, tasks, "--check", "-vvvv", hosts="ssh")

    assert [run[name]["changed"] for name in ("own", "other", "same")] == [False, False, True]
    assert "__ansible_rust_memory" not in run.output + json.dumps(run.events)
    assert len(list(during.glob("**/rust-memory-*/*"))) == 2
    assert not list(tmp_path.glob("**/rust-memory-*"))
    # The second is in base64.
    words = ["-e", "hidden-word", "-e", "aGlkZGVuLXdvcm"]
    assert sh("grep", "-rlF", "--devices=skip", *words, during, check=False).stdout == ""


@newest
def test_a_real_run_remembers_nothing(ansible, tmp_path):
    write = {COPY: {"dest": str(tmp_path / "file"), "content": "a"}}
    look = {"shell": "ls $ANSIBLE_HOME/tmp/*/ | grep rust- || true", "name": "look"}
    run = play(ansible, [{**write, "check_mode": True}, {**write, "check_mode": True}, write, look])
    assert changes(run)[:3] == [True, True, True]
    assert run["look"]["stdout"] == ""


@newest
def test_long_contents_the_variable_and_the_limit(ansible, tmp_path):
    def put(name, size, **keywords):
        return {PUT: {"path": str(tmp_path / name), "size": size}, **keywords}

    steps = [
        # These are not sent unasked.
        (put("a", "100K"), True),
        (put("b", "100K"), True),
        (put("a", "100K"), False),
        (put("a", "100K", vars={"ansible_rust_remember": False}), True),
        (put("real", 9), True),
        (put("real", 5, check_mode=False), True),
        (put("real", 5), False),
        (put("sent as a file", 1, vars={"ansible_rust_cache": False}), True),
        (put("sent as a file", 1, vars={"ansible_rust_cache": False}), True),
        (put("b", "100K"), False),
        (put("too long", "65M"), True),
        (put("b", "100K"), True),
        (put("b", "100K"), True),
    ]
    run = play(ansible, [task for task, _ in steps], "--check")
    assert changes(run) == [changed for _, changed in steps]
    transferred, full = warnings(run)
    assert "sent as a file" in transferred
    assert "past the limit" in full


@newest
def test_hosts_that_delegate_at_once_lose_no_prediction(ansible, tmp_path):
    ansible.hosts = {f"host{number}": ansible.hosts["local"] for number in range(4)}
    write = {COPY: {"dest": f"{tmp_path}/{{{{ inventory_hostname }}}}", "content": "{{ inventory_hostname }}"}}
    run = play(ansible, [{**write, "delegate_to": "host0"}] * 2, "--check", "--forks=4")
    assert changes(run) == [True] * 4 + [False] * 4
