"""The resources of larkspur.services, under real Ansible against real servers."""

import base64
import json
import os

import pytest
from support import ROOT, sh, venv
from support.ansible import Ansible
from support.relay import Relay
from support.services import gitea, meilisearch, postgres, services_collection

pytestmark = pytest.mark.about_the_server
newest = pytest.mark.parametrize("version", ["2.22"])

HOSTILE_NAME = "o'd\"d; DROP ROLE readers; --\\"
HOSTILE_PASSWORD = "it's \"café\" \\'; DROP ROLE readers; --"


@pytest.fixture
def ansible(version, tmp_path):
    ansible = Ansible(version, tmp_path, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(services_collection())
    return ansible


def play_thrice(ansible, module, connection, steps, warnings=()):
    """Runs each step as a dry run, for real and again. Gives the run, and each step's real result."""
    tasks = [
        {"name": f"{name} {kind}", module: {**connection, **arguments}, "check_mode": kind == "dry"}
        for name, arguments in steps.items()
        for kind in ("dry", "real", "again")
    ]
    run = ansible.play("".join(f"- {json.dumps({**task, 'ignore_errors': True})}\n" for task in tasks), "--diff", "-v")
    if not warnings:
        run.assert_quiet()
    assert all(warning in " ".join(run.output.split()) for warning in warnings)
    results = {}
    for name in steps:
        dry, real, again = (run[f"{name} {kind}"] for kind in ("dry", "real", "again"))
        if name.startswith("refused"):
            assert real["failed"], name
            assert again["failed"], name
        else:
            assert not any(result.get("failed") for result in (dry, real, again)), (name, dry, real, again)
            assert (dry["changed"], real["changed"], again["changed"]) == (True, True, False), name
            assert dry["diff"] == real["diff"], name
        results[name] = real
    return run, results


def states(results, keys):
    return {name: [result.get(key) for key in keys] for name, result in results.items() if not result.get("failed")}


def test_a_role_through_its_life(ansible):
    steps = {
        "create": {"login": True, "member_of": ["readers"], "password": HOSTILE_PASSWORD},
        "flag": {"createdb": True, "password": "never-set-word", "update_password": "on_create"},
        "limit": {"connection_limit": 5},
        "replace": {"member_of": ["writers", "Odd Group"]},
        "append": {"member_of": ["readers"], "append": True},
        "refused grant": {"createdb": False, "member_of": ["nobody"], "password": "refused-word"},
        "password": {"password": "second-pass-word"},
        "clear": {"member_of": [], "connection_limit": -1, "password": ""},
        "delete": {"state": "absent", "login": True},
    }
    # The oldest Ansible meets the machine's PostgreSQL, and the others a recent one.
    with postgres(recent=not ansible.is_before("2.19")) as server:
        server.sql('CREATE ROLE readers; CREATE ROLE writers; CREATE ROLE "Odd Group"')
        connection = {"dsn": server.dsn, "name": HOSTILE_NAME}
        results, output = {}, ""
        for names, password in [(list(steps)[:6], HOSTILE_PASSWORD), (["password"], "second-pass-word")]:
            run, part = play_thrice(
                ansible, "larkspur.services.pg_role", connection, {name: steps[name] for name in names}
            )
            assert server.accepts(HOSTILE_NAME, password)
            results, output = results | part, output + run.output
        results |= play_thrice(ansible, "larkspur.services.pg_role", connection, {"clear": steps["clear"]})[1]
        assert server.sql("SELECT count(*) FROM pg_authid WHERE rolcreatedb AND rolpassword IS NULL") == "1"
        results |= play_thrice(ansible, "larkspur.services.pg_role", connection, {"delete": steps["delete"]})[1]
        roles = server.sql("SELECT rolname FROM pg_roles WHERE oid >= 16384 ORDER BY 1").splitlines()
        log = server.log()

    assert roles == ["Odd Group", "readers", "writers"]
    assert states(results, ["login", "createdb", "connection_limit", "member_of"]) == {
        "create": [True, False, -1, ["readers"]],
        "flag": [True, True, -1, ["readers"]],
        "limit": [True, True, 5, ["readers"]],
        "replace": [True, True, 5, ["Odd Group", "writers"]],
        "append": [True, True, 5, ["Odd Group", "readers", "writers"]],
        "password": [True, True, 5, ["Odd Group", "readers", "writers"]],
        "clear": [True, True, -1, []],
        "delete": [None, None, None, None],
    }
    assert 'role "nobody" does not exist' in results["refused grant"]["msg"]
    assert '-    "password": "<hidden 1>"\n+    "password": "<hidden 2>"' in output
    assert "CONNECTION LIMIT 5\n" in log
    for secret in ("café", "caf\\u00e9", "second-pass-word", "refused-word", server.PASSWORD):
        assert secret not in output
        assert secret not in log


@newest
def test_a_membership_is_revoked_whoever_granted_it_and_a_creators_row_is_none(ansible):
    with postgres(recent=True) as server:
        server.sql(
            """CREATE ROLE writers; CREATE ROLE app; CREATE ROLE lead; CREATE ROLE maker CREATEROLE;
            GRANT writers TO lead WITH ADMIN OPTION; GRANT writers TO app GRANTED BY lead; GRANT writers TO app;
            SET ROLE maker; CREATE ROLE made"""
        )
        steps = {
            "revoke": {"name": "app", "member_of": []},
            "limit": {"name": "maker", "member_of": [], "connection_limit": 1},
        }
        _, results = play_thrice(ansible, "larkspur.services.pg_role", {"dsn": server.dsn}, steps)
        rights = "SELECT pg_has_role('app', 'writers', 'MEMBER'), pg_has_role('maker', 'made', 'MEMBER WITH ADMIN OPTION'), pg_has_role('maker', 'made', 'USAGE')"
        assert server.sql(rights) == "f|t|f"
        assert results["limit"]["diff"]["before"]["member_of"] == []

        play_thrice(
            ansible,
            "larkspur.services.pg_role",
            {"dsn": server.dsn},
            {"join": {"name": "maker", "member_of": ["made"]}},
        )
        assert server.sql(rights) == "f|t|t"


@newest
def test_five_forks_take_turns_at_one_role(ansible):
    groups = [f"group{number}" for number in range(5)]
    ansible.hosts.update({group: {} for group in groups})
    tasks = """
        - name: append
          larkspur.services.pg_role: {name: shop, member_of: ["{{ inventory_hostname }}"], append: true}
          delegate_to: local
        - name: create
          larkspur.services.pg_role: {name: same, login: true, password: same-word}
          delegate_to: local
          when: inventory_hostname < "group3"
    """
    # With the delay, tasks that took no turns would overlap.
    with postgres() as server, Relay(server.port, round_trip=0.04) as relay:
        server.sql("; ".join(f"CREATE ROLE {role}" for role in ["shop", *groups]))
        slow = server.dsn.replace(f"port={server.port}", f"port={relay.port}")
        defaults = {"group/larkspur.services.postgresql": {"dsn": slow}}
        run = ansible.play(tasks, "--forks=5", hosts="group*", header=f"module_defaults: {json.dumps(defaults)}")
        memberships = "SELECT pg_get_userbyid(roleid) FROM pg_auth_members WHERE member = 'shop'::regrole ORDER BY 1"
        assert server.sql(memberships).splitlines() == groups
        assert server.accepts("same", "same-word")
        log = server.log()

    # Each task has seen the work of all that came before it.
    assert sorted(len(result["member_of"]) for result in run.by_host("append").values()) == [1, 2, 3, 4, 5]
    assert sorted(run.by_host("create")[host]["changed"] for host in groups[:3]) == [False, False, True]
    assert log.count('CREATE ROLE "same"') == 1
    assert "ALTER ROLE" not in log


def account(result):
    return [(role["name"], role["operation"], role["status"], role["changed"]) for role in result["roles"]]


@pytest.mark.every_release
def test_a_list_of_roles(ansible):
    readers, shop = (
        {"name": "readers"},
        {"name": HOSTILE_NAME, "login": True, "member_of": ["readers"], "password": HOSTILE_PASSWORD},
    )
    failing = [{"name": "first"}, {"name": "second", "member_of": ["nobody"]}, {"name": "third"}]
    steps = {
        "create": {"roles": [readers, shop, {"name": "gone", "state": "absent"}]},
        "refused null": {"roles": None, "purge": True},
        "refused name": {"roles": [{"name": "early"}, {"name": "x" * 64}]},
        "refused grant": {"roles": failing, "purge": True},
        "purge": {"roles": [{**readers, "createdb": True}, shop], "purge": True},
    }
    with postgres() as server:
        server.sql("CREATE ROLE boss SUPERUSER; CREATE ROLE old; CREATE ROLE gone")
        run, results = play_thrice(ansible, "larkspur.services.pg_roles", {"dsn": server.dsn}, steps)
        assert server.accepts(HOSTILE_NAME, HOSTILE_PASSWORD)
        assert server.sql("SELECT rolname FROM pg_roles WHERE oid >= 16384 ORDER BY 1").splitlines() == [
            "boss",
            HOSTILE_NAME,
            "readers",
        ]

    assert [entry["after_header"] for entry in results["create"]["diff"]] == [
        f"role {name}" for name in ("readers", HOSTILE_NAME, "gone")
    ]
    assert "+++ after: role readers\n" in run.output
    assert "café" not in run.output
    assert "caf\\u00e9" not in run.output
    assert account(results["refused name"]) == [
        ("early", "create", "not_tried", False),
        ("x" * 64, None, "failed", False),
    ]
    assert account(results["refused grant"])[:4] == [
        ("first", "create", "done", True),
        ("second", "create", "failed", False),
        ("third", "create", "not_tried", False),
        (HOSTILE_NAME, "delete", "not_tried", False),
    ]
    assert results["refused grant"]["changed"]
    assert not run["refused grant again"]["changed"]
    assert 'role "nobody" does not exist' in results["refused grant"]["roles"][1]["msg"]
    assert account(results["purge"]) == [
        ("readers", "update", "done", True),
        (HOSTILE_NAME, "keep", "done", False),
        ("first", "delete", "done", True),
        ("old", "delete", "done", True),
    ]
    assert "createdb" in ansible.doc("larkspur.services.pg_roles")["return"]["roles"]["contains"]["after"]["contains"]


@newest
def test_a_purge_spares_the_role_that_runs_it_and_each_api_has_its_own_defaults(ansible, forge):
    with postgres() as server:
        server.sql("CREATE ROLE keeper LOGIN CREATEROLE PASSWORD 'keeper-word'; SET ROLE keeper; CREATE ROLE old")
        defaults = {
            "group/larkspur.services.postgresql": {
                "dsn": f"host=127.0.0.1 port={server.port} user=keeper password=keeper-word dbname=postgres"
            },
            "group/larkspur.services.gitea": {"url": forge.url, "token": forge.token, "use_proxy": False},
        }
        tasks = """
            - {name: purge, larkspur.services.pg_roles: {roles: [], purge: true, purge_all: true}}
            - {name: chief, larkspur.services.gitea_user: {username: chief}}
        """
        run = ansible.play(tasks, header=f"module_defaults: {json.dumps(defaults)}")
    assert account(run["purge"]) == [("old", "delete", "done", True)]
    assert run["chief"]["admin"]
    groups = ansible.doc("larkspur.services.pg_role")["doc"]["attributes"]["action_group"]
    assert groups["membership"] == ["larkspur.services.postgresql"]


@pytest.mark.every_release
def test_a_search_index_through_its_life(ansible):
    steps = {
        "create": {"synonyms": {"Sofa": ["settee", "couch"], "tv": ["téléviseur"]}},
        "key": {"primary_key": "id", "recreate": True},
        "fewer": {"synonyms": {"Sofa": ["couch"]}},
        "refused key": {"primary_key": "sku"},
        "refused name": {"name": "", "state": "absent"},
        "replace": {"primary_key": "sku", "recreate": True},
    }
    module = "larkspur.services.search_index"
    with meilisearch() as server:
        connection = {"url": server.url, "api_key": server.token, "use_proxy": False, "name": "products"}
        run, results = play_thrice(
            ansible, module, connection, steps, warnings=["would be deleted and created again, to change primary_key"]
        )
        assert server.api("indexes/products")["primaryKey"] == "sku"
        assert server.api("indexes/products/settings/synonyms") == {"Sofa": ["couch"]}
        assert server.api("tasks?types=indexDeletion")["total"] == 1

        play_thrice(ansible, module, connection, {"none": {"synonyms": {}}, "delete": {"state": "absent"}})
        assert server.api("indexes")["results"] == []

    assert results["refused key"]["msg"].startswith("index products: cannot change primary_key after creation")
    assert results["replace"]["diff"]["after"]["state"] == "replaced"
    assert server.token not in run.output


def test_the_examples_pass_the_test_kit():
    with postgres() as database, meilisearch() as search:
        env = {**os.environ, "PG_DSN": database.dsn, "MEILI_URL": search.url, "MEILI_API_KEY": search.token}
        # The workspace's features, with which the tests are compiled already.
        done = sh(
            "cargo",
            "test",
            "--workspace",
            "--all-features",
            "--bin",
            "larkspur-services",
            "--",
            "--ignored",
            cwd=ROOT,
            env=env,
        )
    assert "test result: ok. 2 passed" in done.stdout


def test_a_role_is_as_community_postgresql_leaves_it(tmp_path):
    ansible = Ansible("2.19", tmp_path, None)
    (packages,) = venv("collections").glob("lib/*/site-packages")
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = f"{services_collection()}:{packages}"
    ansible.hosts["local"]["ansible_python_interpreter"] = str(venv("psycopg") / "bin/python")
    # Ours, the same in the peer's words, and the password that must then work.
    steps = [
        ("login: true, password: first-word", "role_attr_flags: LOGIN, password: first-word", "first-word"),
        ("createdb: true, connection_limit: 3", "role_attr_flags: CREATEDB, conn_limit: 3", "first-word"),
        ("password: second-word, connection_limit: -1", "password: second-word, conn_limit: -1", "second-word"),
        ("login: false, password: ''", "role_attr_flags: NOLOGIN, password: ''", None),
        ("state: absent", "state: absent", None),
    ]
    catalogue = """SELECT to_jsonb(pg_authid) - 'oid' - 'rolname' || jsonb_build_object('rolpassword', left(rolpassword, 18))
        FROM pg_authid WHERE rolname = '{}'"""
    with postgres() as server:
        login = f"login_host: 127.0.0.1, login_port: {server.port}, login_password: {server.PASSWORD}"
        seen = []
        for ours, theirs, password in steps:
            tasks = f"""
                - larkspur.services.pg_role: {{dsn: "{server.dsn}", name: ours, {ours}}}
                - community.postgresql.postgresql_user: {{{login}, name: theirs, {theirs}}}
            """
            ansible.play(tasks)
            seen.append(server.sql(catalogue.format("ours")))
            assert seen[-1] == server.sql(catalogue.format("theirs")), ours
            assert not password or (server.accepts("ours", password) and server.accepts("theirs", password))
    assert len(set(seen)) == len(steps)


@pytest.fixture(scope="module")
def forge():
    with gitea() as server:
        server.api("orgs", {"username": "Shop"})
        for team in ("readers", "testers", "writers"):
            server.api("orgs/Shop/teams", {"name": team, "permission": "read", "units": ["repo.code"]})
        for number in range(4):
            account = {"username": f"filler{number}", "email": f"filler{number}@example.com", "password": "filler-word"}
            server.api("admin/users", account)
        yield server


def test_a_gitea_user_through_its_life(ansible, forge):
    name = f"ann{ansible.version}"
    connection = {"url": forge.url, "token": forge.token, "use_proxy": False}
    steps = {
        "refused creation": {"full_name": "Ann"},
        "refused half": {"email": f"{name}@example.net", "password": "half-made-word", "teams": ["Shop/none"]},
        "create": {
            "email": f"{name}@example.com",
            "password": HOSTILE_PASSWORD,
            "admin": True,
            "teams": ["shop/readers"],
        },
        "name": {"full_name": 'Ann "Ö"', "email": f"{name}@EXAMPLE.com"},
        "others": {"admin": False, "visibility": "limited", "email": f"{name}@example.org"},
        "replace": {"teams": ["Shop/writers", "Shop/testers"]},
        "append": {"teams": ["Shop/readers"], "append": True},
        "refused address": {"email": "chief@example.com"},
        "refused team": {"teams": ["Shop/none"], "full_name": "Never"},
        "password": {"password": "second-pass-word"},
    }
    module, user = "larkspur.services.gitea_user", {**connection, "username": name}
    run, results = play_thrice(ansible, module, user, steps)
    basic = base64.b64encode(f"{name}:second-pass-word".encode()).decode()
    assert forge.api("user", authorization=f"Basic {basic}")["login"] == name
    listed = ansible.play(f"- name: list\n  larkspur.services.gitea_user_info: {json.dumps(connection)}")["list"][
        "users"
    ]
    results |= play_thrice(
        ansible, module, user, {"clear": {"full_name": "", "teams": []}, "delete": {"state": "absent"}}
    )[1]

    keys = ["email", "full_name", "admin", "visibility", "teams"]
    every_team = ["Shop/readers", "Shop/testers", "Shop/writers"]
    assert states(results, keys) == {
        "create": [f"{name}@example.com", "", True, "public", ["Shop/readers"]],
        "name": [f"{name}@example.com", 'Ann "Ö"', True, "public", ["Shop/readers"]],
        "others": [f"{name}@example.org", 'Ann "Ö"', False, "limited", ["Shop/readers"]],
        "replace": [f"{name}@example.org", 'Ann "Ö"', False, "limited", ["Shop/testers", "Shop/writers"]],
        "append": [f"{name}@example.org", 'Ann "Ö"', False, "limited", every_team],
        "password": [f"{name}@example.org", 'Ann "Ö"', False, "limited", every_team],
        "clear": [f"{name}@example.org", "", False, "limited", []],
        "delete": [None] * 5,
    }
    assert (
        run["refused creation dry"]["msg"] == f"user {name}: missing required arguments for creation: email, password"
    )
    assert results["refused address"]["status"] in (400, 422)
    assert "chief@example.com" in results["refused address"]["msg"]
    assert run["create dry"]["diff"]["before"] == {"state": "absent"}
    assert results["refused team"]["msg"] == f"user {name}: there is no team Shop/none"
    assert not any(results[f"refused {step}"]["changed"] for step in ("half", "address", "team"))
    assert [user["username"] for user in listed][:6] == [name, "chief", "filler0", "filler1", "filler2", "filler3"]
    assert listed[0] == {"username": name, **{key: results["password"][key] for key in keys}}
    for secret in ("café", "caf\\u00e9", "second-pass-word", basic, forge.token):
        assert secret not in run.output


@newest
def test_only_the_user_who_has_the_name_now_is_touched(ansible, forge):
    for name in ("old-name", "zbarred"):
        forge.api(
            "admin/users",
            {"username": name, "email": f"{name}@example.com", "password": "first-word", "must_change_password": False},
        )
    forge.api("admin/users/old-name/rename", {"new_username": "renamed"})
    forge.api("admin/users/zbarred", {"login_name": "zbarred", "source_id": 0, "prohibit_login": True}, method="PATCH")
    connection = {"url": forge.url, "token": forge.token, "use_proxy": False}
    tasks = """
        - {name: former, larkspur.services.gitea_user: {username: old-name, state: absent}}
        - {name: organization, larkspur.services.gitea_user: {username: Shop, state: absent}}
        - {name: empty, larkspur.services.gitea_user: {username: "", state: absent}, ignore_errors: true}
        - {name: barred, larkspur.services.gitea_user: {username: zbarred, password: first-word}}
    """
    run = ansible.play(tasks, header=f"module_defaults: {json.dumps({'group/larkspur.services.gitea': connection})}")
    assert not run["former"]["changed"]
    assert not run["organization"]["changed"]
    assert forge.api("users/renamed")["email"] == "old-name@example.com"
    assert forge.api("orgs/Shop")
    assert "'' cannot be a name" in run["empty"]["msg"]
    warning = "user zbarred: The password counts as a change, since it cannot be checked: the user may not sign in"
    assert warning in " ".join(run.output.split())


def test_one_struct_documents_the_options_and_both_results(ansible):
    user, info = (ansible.doc(f"larkspur.services.{name}") for name in ("gitea_user", "gitea_user_info"))
    returned = {"email", "full_name", "admin", "visibility", "teams"}
    assert returned | {"password"} < set(user["doc"]["options"])
    assert set(user["return"]) == returned
    assert set(info["return"]["users"]["contains"]) == returned | {"username"}
