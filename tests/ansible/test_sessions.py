"""One login a run, against real Vault."""

import json
import sys
from urllib.error import HTTPError

import pytest
from support import sh
from support.ansible import Ansible
from support.services import services_collection, vault

MODULE = "larkspur.services.vault_user"
newest = pytest.mark.parametrize("version", ["2.22"])


@pytest.fixture
def server():
    with vault() as server:
        yield server


@pytest.fixture
def ansible(version, tmp_path):
    ansible = Ansible(version, tmp_path, None)
    ansible.env.update(ANSIBLE_COLLECTIONS_PATH=str(services_collection()), ANSIBLE_LOG_PATH=str(tmp_path / "log"))
    return ansible


def play(ansible, server, tasks, *flags, **options):
    login = {"url": server.url, "login_user": "operator", "login_password": server.PASSWORD, "use_proxy": False}
    header = f"module_defaults: {json.dumps({'group/larkspur.services.vault': login})}"
    return ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks), *flags, header=header, **options)


def look(**keywords):
    return {MODULE: {"name": "operator"}, **keywords}


def on_controller(*words):
    return {"command": {"argv": [str(word) for word in words]}, "delegate_to": "controller"}


def add_controller(ansible):
    ansible.hosts["controller"] = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}


@pytest.mark.every_release
@pytest.mark.parametrize("where", ["local", "ssh"])
def test_twenty_tasks_make_one_token_that_shows_nowhere(ansible, server, where, request, tmp_path):
    places = [tmp_path]
    if where == "ssh":
        sshd = request.getfixturevalue("sshd")
        ansible.hosts = {where: sshd.host("alice")}
        places += [sshd.path("/home")]
    add_controller(ansible)
    user = {"password": "their-pass-word", "update_password": "on_create", "token_ttl": "1h"}
    tasks = [
        {MODULE: {"name": f"user{number}", **user}, "check_mode": number % 3 == 0, "register": "last"}
        for number in range(15)
    ]
    tasks += [
        {MODULE: {"name": "user{{ item }}", "state": "absent"}, "loop": [1, 2, 3, 4, 5]},
        {"debug": {"var": "last"}},
    ]
    # The files as they are during the run, with Ansible's temporary ones among them.
    during = tmp_path.with_name(f"{tmp_path.name}-during")
    during.mkdir()
    tasks += [on_controller("cp", "-a", *places, during)]
    run = play(ansible, server, tasks, "-vvvv", "--diff", hosts=where)

    run.assert_quiet()
    (token,) = server.issued()
    assert server.api("auth/userpass/users/user14")["data"]["token_ttl"] == 3600
    assert token not in run.output
    assert "__ansible_rust_sessions" not in json.dumps(run.events)
    assert len(list(during.glob("**/rust-sessions-*/*"))) == 1
    assert not list(tmp_path.glob("**/rust-sessions-*"))
    found = sh(
        "grep",
        "--recursive",
        "--devices=skip",
        "--files-with-matches",
        "--fixed-strings",
        token,
        during,
        *places,
        check=False,
    )
    assert (found.returncode, found.stdout) == (1, "")


@pytest.mark.every_release
def test_a_revoked_token_is_replaced_and_a_wrong_password_fails(ansible, server):
    revoke = {"url": f"{server.url}/v1/sys/leases/revoke-prefix/auth/userpass", "method": "PUT", "use_proxy": False}
    revoke.update(headers={"X-Vault-Token": server.token}, status_code=204)
    tasks = [
        look(),
        {"name": "wrong", MODULE: {"name": "operator", "login_password": "wrong-word"}, "ignore_errors": True},
        {"uri": revoke},
        {"name": "after", MODULE: {"name": "ann", "password": "her-pass-word"}},
        look(),
    ]
    run = play(ansible, server, tasks)
    assert run["wrong"]["failed"]
    assert "cannot log in" in run["wrong"]["msg"]
    assert run["after"]["changed"]
    assert (len(server.issued()), server.attempts(), server.live_tokens()) == (2, 3, 1)


@newest
def test_a_session_goes_only_to_the_host_and_user_that_got_it(ansible, server, sshd):
    ansible.hosts = {"one": sshd.host("alice"), "two": sshd.host("alice")}
    tasks = [look(), look(become=True), look(become=True, become_user="service"), look(vars={"ansible_user": "bob"})]
    play(ansible, server, [*tasks, *tasks, look(delegate_to="one")])
    assert len(server.issued()) == 2 * len(tasks)

    # Another run starts afresh.
    play(ansible, server, [look()], hosts="one")
    assert len(server.issued()) == 2 * len(tasks) + 1


@newest
def test_many_forks_may_each_log_in_and_then_share(ansible, server):
    ansible.hosts.update({f"host{number}": {} for number in range(8)})
    run = play(ansible, server, [look(delegate_to="local")] * 3, "--forks=8", hosts="host*")
    assert len(run.events) == 24
    assert 1 <= len(server.issued()) <= 8


@newest
def test_where_it_cannot_be_kept_each_task_logs_in_and_out(ansible, server, tmp_path):
    play(
        ansible,
        server,
        [
            look(**{"async": 30, "poll": 1}),
            look(vars={"ansible_rust_cache": False}),
            look(vars={"ansible_rust_cache": False}),
        ],
    )
    (program,) = services_collection().glob("**/bin/larkspur.services-*")
    by_hand = {"url": server.url, "login_user": "operator", "login_password": server.PASSWORD, "name": "operator"}
    assert not json.loads(sh(program, "--module", "vault_user", "-", input=json.dumps(by_hand), env={}).stdout)[
        "failed"
    ]
    assert (len(server.issued()), server.live_tokens()) == (4, 0)
    left = sh(
        "grep",
        "--recursive",
        "--files-with-matches",
        "--fixed-strings",
        "\n".join(server.issued()),
        tmp_path,
        check=False,
    )
    assert left.stdout == ""


@newest
def test_a_session_that_is_not_sent_unasked_is_still_used(ansible, server):
    # Later sessions, as from logins that the play has no more use for.
    crowd = 'cd "$ANSIBLE_HOME"/tmp/*/rust-sessions-*; for slot in $(seq -f %022g 400); do seq 800 >$slot; done'
    create = {"name": "create", MODULE: {"name": "ann", "password": "her-pass-word"}}
    run = play(ansible, server, [look(), {"shell": crowd}, create, look()])
    run.assert_quiet()
    assert run["create"]["changed"]
    assert len(server.issued()) == 1


@newest
def test_a_damaged_store_costs_a_login_and_nothing_else(ansible, server):
    damage = 'for file in "$ANSIBLE_HOME"/tmp/*/rust-sessions-*/*; do printf "\\377 junk" >"$file"; done'
    play(ansible, server, [look(), {"shell": damage}, look(), look()]).assert_quiet()
    assert len(server.issued()) == 2


@newest
def test_it_is_kept_under_mitogen_and_the_free_strategy(ansible, server):
    ansible.env["ANSIBLE_STRATEGY"] = "free"
    play(ansible, server, [look(), look()])
    ansible.use_mitogen()
    run = play(ansible, server, [look(), look()], "-vvvv")
    assert len(server.issued()) == 2
    assert server.issued()[1] not in run.output


@newest
def test_a_user_through_its_life(ansible, server):
    steps = [
        {"password": "first-word", "token_ttl": "1h30m", "token_policies": ["Readers", "writers"]},
        {"password": "second-word", "token_ttl": 60, "token_policies": []},
        {"state": "absent"},
    ]
    for step in steps:
        tasks = [
            {"name": kind, MODULE: {"name": "Ann", **step}, "check_mode": kind == "dry"}
            for kind in ("dry", "real", "again")
        ]
        run = play(ansible, server, tasks, "--diff")
        assert [run[kind]["changed"] for kind in ("dry", "real", "again")] == [True, True, False]
        assert not run["real"].get("warnings")
        assert not run["again"].get("warnings")
        if "password" in step:
            auth = server.api("auth/userpass/login/ann", {"password": step["password"]})["auth"]
            assert auth["lease_duration"] in (5400, 60)
            assert auth["lease_duration"] == run["real"]["token_ttl"]
            assert auth["policies"] == ["default", *map(str.lower, step["token_policies"])]
    assert server.api("auth/userpass/users", method="LIST")["data"]["keys"] == ["operator"]
    # One for each run, and the test's own two.
    assert server.live_tokens() == 3 + 2


def with_password(name, password, **keywords):
    return {"name": name, MODULE: {"name": name, "password": password}, **keywords}


@newest
def test_neither_dry_runs_nor_new_passwords_lock_a_user_out(ansible, server):
    for name in ("ann", "bob"):
        server.api(f"auth/userpass/users/{name}", {"password": "first-word"})
    # Vault locks a user out after five failed logins.
    six = {"loop": list(range(6))}
    tasks = [with_password("ann", "new-word", check_mode=True, **six), with_password("bob", "word-{{ item }}", **six)]
    run = play(ansible, server, tasks)

    assert server.api("sys/locked-users")["data"]["total"] == 0
    assert "login/ann" not in server.audit.read_text()
    assert server.live_tokens() == 1
    assert server.api("auth/userpass/login/ann", {"password": "first-word"})["auth"]
    assert server.api("auth/userpass/login/bob", {"password": "word-5"})["auth"]
    assert run["ann"]["changed"]
    assert "a dry run does not try it" in " ".join(run.output.split())


@newest
def test_a_password_is_checked_or_a_warning_says_why_not(ansible, server):
    settings = {
        "batch": {"token_type": "batch"},
        "near": {"token_bound_cidrs": ["127.0.0.0/8"]},
        "far": {"token_bound_cidrs": ["192.0.2.0/24"]},
        "bare": {"token_no_default_policy": True},
        "locked": {},
    }
    for name, more in settings.items():
        server.api(f"auth/userpass/users/{name}", {"password": "first-word", **more})
    for _ in range(5):
        with pytest.raises(HTTPError):
            server.api("auth/userpass/login/locked", {"password": "wrong-word"})
    run = play(ansible, server, [with_password(name, "first-word", ignore_errors=True) for name in settings])

    assert {name: run[name].get("msg") for name in settings if run[name].get("failed")} == {}
    assert [name for name in settings if run[name]["changed"]] == ["far", "bare", "locked"]
    warnings = " ".join(run.output.split()).split("[WARNING]: ")[1:]
    assert [warning.split(":")[0] for warning in warnings] == ["user far", "user bare", "user locked"]
    for warning, reason in zip(warnings, ["token_bound_cidrs", "token_no_default_policy", "locked out"], strict=True):
        assert reason in warning
    # The run's own.
    assert server.live_tokens() == 1
