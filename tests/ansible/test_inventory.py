"""Inventory plugins: `pg_hosts` on a real PostgreSQL, and the probe for what that one does not use."""

import json
import re

import pytest
from support.ansible import Ansible
from support.services import postgres, services_collection

PLUGIN = "larkspur.services.pg_hosts"
TEMPLATE = "{{ 6 * 7 }}"
MACHINES = """
CREATE TYPE tier AS ENUM ('gold', 'tin');
CREATE TABLE machines (
    name text, role text, cores int, address inet, active bool, load numeric, since date, tier tier,
    labels text[], extra jsonb, found text, note text
);
INSERT INTO machines VALUES
    ('web1', 'web', 4, '192.0.2.1', true, 0.5, '2024-02-29', 'gold', '{a,b}',
     '{"__ansible_vault": "x", "deep": ["{{ 6 * 7 }}"]}', 'é', '{{ 6 * 7 }}'),
    ('db1', 'db', 32, NULL, false, 2, NULL, 'tin', '{}', '{}', '', 'plain');
CREATE SEQUENCE reads;
"""


class Inventories(Ansible):
    def __init__(self, version, folder, layout=None):
        super().__init__(version, folder, layout)
        self.env.pop("PG_DSN", None)
        self.env["ANSIBLE_VAULT_PASSWORD_FILE"] = str(self.write("vault-password", "opens-the-vault"))
        if layout is None:
            self.env["ANSIBLE_COLLECTIONS_PATH"] = str(services_collection())

    def listed(self, source, *flags):
        """The output of `ansible-inventory`, without the marks that it puts on text, and its warnings."""
        done = self.command("ansible-inventory", "-i", source, "--list", "--playbook-dir", ".", *flags)
        if self.is_before("2.19"):
            assert all("{" in text for text in re.findall('"__ansible_unsafe": (.*)', done.stdout))
        listed = json.loads(done.stdout, object_hook=lambda entry: entry.get("__ansible_unsafe", entry))
        return listed, " ".join(done.stderr.split())

    def vaulted_dsn(self, dsn):
        return self.command("ansible-vault", "encrypt_string", "--name", "dsn", dsn).stdout

    def cache_text(self):
        (entry,) = (self.folder / "inventory-cache").iterdir()
        return entry.name + entry.read_text()


@pytest.fixture(scope="module")
def database():
    with postgres() as server:
        server.sql(MACHINES)
        yield server


@pytest.fixture
def ansible(version, tmp_path):
    return Inventories(version, tmp_path)


def source(query, plugin=PLUGIN, **keys):
    lines = {"plugin": plugin, "query": query, **keys}
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in lines.items() if value is not None)


def hosts(listed):
    """Groups list the hosts that have no variables too."""
    return {host for group in listed.values() for host in group.get("hosts", [])}


CACHED = {"cache": True, "cache_plugin": "jsonfile", "cache_connection": "inventory-cache"}


@pytest.mark.every_release
def test_a_play_gets_the_same_untemplated_hosts_from_the_database_and_from_the_cache(ansible, database):
    vaulted = ansible.vaulted_dsn(database.dsn)
    text = source(
        "SELECT * FROM machines",
        strict=True,
        compose={
            "copied": "note",
            "joined": "'<' ~ note ~ '>'",
            "as_json": "[note] | to_json ~ '.'",
            "decoded": "note | b64encode | b64decode",
            "doubled": "cores * 2",
        },
        groups={"large": "cores >= 16"},
        keyed_groups=[{"key": "role", "prefix": "role"}, {"key": "note", "prefix": "note"}],
        **CACHED,
    )
    ansible.write("site.pg_hosts.yml", f"{text}{vaulted}\n")
    ansible.hosts = {}
    tasks = """
        - {name: stored, set_fact: {stored: "{{ [note, copied, joined, as_json, decoded] }}"}}
        - {name: texts, debug: {var: stored}}
        - {name: others, debug: {msg: "{{ [extra.deep[0], hostvars.web1.note, group_names, doubled | int] }}"}}
        - {name: large, debug: {msg: "{{ groups.large }}"}}
    """

    def check_play():
        run = ansible.play(tasks, "-i", "site.pg_hosts.yml", "-vvv", hosts="role_web")
        assert run["texts"]["stored"] == [TEMPLATE, TEMPLATE, f"<{TEMPLATE}>", f'["{TEMPLATE}"].', TEMPLATE]
        assert run["others"]["msg"] == [TEMPLATE, TEMPLATE, ["note____6___7___", "role_web"], 8]
        assert run["large"]["msg"] == ["db1"]
        assert database.PASSWORD not in run.output
        run.assert_quiet()

    check_play()
    assert "web1" in ansible.cache_text()
    assert database.PASSWORD not in ansible.cache_text()

    database.sql("ALTER TABLE machines RENAME TO away")
    try:
        check_play()
        listed, warnings = ansible.listed("site.pg_hosts.yml")
    finally:
        database.sql("ALTER TABLE away RENAME TO machines")
    assert warnings == ""
    assert listed["role_db"] == listed["large"] == {"hosts": ["db1"]}
    expected = {
        "address": "192.0.2.1",
        "active": True,
        "cores": 4,
        "load": 0.5,
        "since": "2024-02-29",
        "tier": "gold",
        "labels": ["a", "b"],
        "extra": {"__ansible_vault": "x", "deep": [TEMPLATE]},
        "found": "é",
    }
    variables = listed["_meta"]["hostvars"]
    assert {name: variables["web1"][name] for name in expected} == expected
    assert variables["db1"]["address"] is None
    assert "name" not in variables["db1"]


def test_the_cache_gives_way_to_other_options_and_never_holds_a_secret(ansible, database):
    ansible.env["PG_DSN"] = database.dsn
    ansible.write("pg_hosts.yml", source("SELECT md5(random()::text) AS name", **CACHED))

    def found(*flags):
        return hosts(ansible.listed("pg_hosts.yml", *flags)[0])

    first = found()
    assert len(first) == 1
    assert found() == first

    ansible.write("refresh.yml", "- {hosts: localhost, gather_facts: false, tasks: [meta: refresh_inventory]}")
    ansible.command("ansible-playbook", "-i", "pg_hosts.yml", "refresh.yml")
    (first_name,) = first
    assert first_name not in ansible.cache_text()

    before = ansible.cache_text()
    ansible.env["PG_DSN"] += " application_name=other"
    (name,) = found()
    assert name not in before

    ansible.write("pg_hosts.yml", source(f"SELECT 'a' AS name, '{ansible.env['PG_DSN']}' AS dsn", **CACHED))
    listed, warnings = ansible.listed("pg_hosts.yml")
    assert hosts(listed) == {"a"}
    assert "holds a secret, so it is not cached" in warnings
    assert database.PASSWORD not in ansible.cache_text()
    assert name not in ansible.cache_text()


@pytest.mark.parametrize("version", ["2.22"])
def test_the_cache_never_holds_the_password_of_a_url(version, tmp_path):
    ansible = Inventories(version, tmp_path, "collection")
    ansible.write("hosts", "postgres://app:Pw-12345@db\n")
    ansible.write("listed.yml", source(None, plugin="tests.probe.listed", file="hosts", **CACHED))
    _listed, warnings = ansible.listed("listed.yml")
    assert "holds a secret, so it is not cached" in warnings
    assert [entry for entry in tmp_path.glob("inventory-cache/*") if "Pw-12345" in entry.read_text()] == []


def test_files_as_people_save_them(ansible, database):
    def plain(name, dsn=database.dsn, ending=""):
        return source(f"SELECT '{name}' AS name{ending}", dsn=dsn)

    ansible.env["OTHER_DSN"] = database.dsn
    files = {
        "windows.pg_hosts.yml": "\ufeff" + f"---\n# Hosts\n{plain('windows')}".replace("\n", "\r\n"),
        "long_pg_hosts.yaml": plain("long"),
        "semicolon.pg_hosts.yml": plain("semicolon", ending=";\n"),
        "comment.pg_hosts.yml": plain("comment", ending=" -- only one"),
        "with space é.pg_hosts.yml": plain("spaced"),
        "lookup.pg_hosts.yml": plain("lookup", dsn="{{ lookup('env', 'OTHER_DSN') }}"),
        "extra.pg_hosts.yml": plain("extra", dsn="{{ extra_dsn }}"),
        "vaulted.pg_hosts.yml": plain("vaulted"),
        "empty.pg_hosts.yml": plain("empty", ending=" WHERE false"),
        "nulls.pg_hosts.yml": plain("nulls") + "compose:\ngroups:\nkeyed_groups:\n",
        "unsafe.pg_hosts.yml": source(None, dsn=database.dsn)
        + "query: !unsafe SELECT 'unsafe' AS name, '{{1},{2}}'::int[] AS grid\n",
    }
    for name, text in files.items():
        ansible.write(f"sources/{name}", text)
    ansible.command("ansible-vault", "encrypt", "sources/vaulted.pg_hosts.yml")

    listed, warnings = ansible.listed("sources", "-e", json.dumps({"extra_dsn": database.dsn}))
    assert warnings == ""
    assert hosts(listed) == {
        "windows",
        "long",
        "semicolon",
        "comment",
        "spaced",
        "lookup",
        "extra",
        "vaulted",
        "nulls",
        "unsafe",
    }
    assert listed["_meta"]["hostvars"]["unsafe"]["grid"] == [[1], [2]]


def test_a_failure_names_the_file_and_the_cause_and_no_secret(ansible, database, closed_port):
    good = "SELECT 'a' AS name"
    secret = "wrong-pass-77"
    locked = ansible.vaulted_dsn(secret)
    ansible.write("vault-password", "opens-another-vault")

    def with_dsn(query, **keys):
        return source(query, **{"dsn": database.dsn, **keys})

    cases = {
        "closed": (
            with_dsn(good, dsn=f"postgresql://u:{secret}@127.0.0.1:{closed_port}/d"),
            "cannot connect to PostgreSQL",
        ),
        "password": (
            with_dsn(good, dsn=database.dsn.replace(database.PASSWORD, secret)),
            "password authentication failed",
        ),
        "missing": (source(good), "missing required arguments: dsn"),
        "misspelt": (with_dsn(good, dns=secret), "Unsupported parameters for (pg_hosts) inventory: dns."),
        "template": (with_dsn(good, dsn=f"password={secret}{{{{"), "cannot render the template in `dsn`"),
        "vault": (f"{source(good)}{locked}\n", "decrypt"),
        "syntax": (with_dsn("SELEC 1"), 'syntax error at or near "SELEC"'),
        "writes": (with_dsn("SELECT nextval('reads')::text AS name"), "in a read-only transaction"),
        "deletes": (with_dsn("DELETE FROM machines RETURNING name"), "the query failed"),
        "nameless": (with_dsn("SELECT 1 AS id WHERE false"), "it has no column `name`"),
        "columns": (with_dsn(f"{good}, 1 AS x, 2 AS x"), "two columns called `x`"),
        "rows": (with_dsn(f"{good} UNION ALL {good}"), 'two rows have the name "a"'),
        "null": (with_dsn("SELECT NULL::text AS name"), "`name` is null"),
        "number": (with_dsn("SELECT 1 AS name"), "`name` is not text"),
        "braces": (with_dsn("SELECT '{' || '{ 6 * 7 }}' AS name"), "could be taken for a template"),
        "group": (with_dsn("SELECT 'earlier' AS name"), "is also the name of a group"),
        "strict": (
            with_dsn("SELECT 'partial' AS name", strict=True, compose={"x": "absent"}),
            "Could not set x for host partial",
        ),
        "type": (with_dsn(good, keyed_groups=7), "keyed_groups"),
    }
    ansible.write("sources/0-static", "[earlier]\nfirst\n")
    for name, (text, _) in cases.items():
        ansible.write(f"sources/{name}.pg_hosts.yml", text)

    done = ansible.command("ansible-inventory", "-i", "sources", "--list", "-vvv")
    output = done.stdout + done.stderr
    assert secret not in output
    assert database.PASSWORD not in output

    # 2.16 wraps its warnings, even inside a path.
    warnings = ["".join(warning.split()).lower() for warning in done.stderr.split("[WARNING]")]
    for name, (_, cause) in cases.items():
        start = f"{PLUGIN}failedfor{ansible.folder}/sources/{name}.pg_hosts.yml:".lower()
        reasons = [warning.partition(start)[2] for warning in warnings if start in warning]
        assert len(reasons) == 1, (name, reasons)
        assert "".join(cause.split()).lower() in reasons[0], (name, reasons)
    assert database.sql("SELECT count(*), (SELECT is_called FROM reads) FROM machines") == "2|f"


def test_ansible_doc_lists_it_with_ansibles_own_options(ansible):
    listed = ansible.command("ansible-doc", "-t", "inventory", "--list", "--json", "larkspur.services")
    assert json.loads(listed.stdout) == {PLUGIN: "Take hosts from a PostgreSQL query"}

    options = ansible.doc(PLUGIN, "-t", "inventory")["doc"]["options"]
    assert options["dsn"]["env"] == [{"name": "PG_DSN"}]
    # A key that a new release adds would be rejected as unknown, until the library lists it.
    (build,) = services_collection().glob("ansible_collections/larkspur/services/plugins/plugin_utils/*/build.json")
    assert set(options) == {"dsn", "query", *json.loads(build.read_text())["ansible_inventory_keys"]}


@pytest.mark.parametrize("layout", ["collection", "playbook"])
def test_groups_files_and_sources_of_options(version, tmp_path, layout):
    ansible = Inventories(version, tmp_path, layout)
    plugin = "tests.probe.listed" if layout == "collection" else "listed"
    ansible.write("sources/files/names.txt", "one\ntwo\n")
    ansible.write(
        "sources/a.listed.yml",
        f"plugin: {plugin}\nfile: names.txt\ngroup_vars: {{site: {{motto: !unsafe '{TEMPLATE}'}}}}\n",
    )
    ansible.env["ANSIBLE_CONFIG"] = str(ansible.write("ansible.cfg", "[probe]\nchain = web, site\n"))
    ansible.hosts = {}

    tasks = """
        - {name: shown, debug: {msg: "{{ [motto, group_names] }}"}}
    """
    run = ansible.play(tasks, "-i", "sources/a.listed.yml", hosts="two")
    assert run["shown"]["msg"] == [TEMPLATE, ["site", "web"]]
    run.assert_quiet()

    listed, _ = ansible.listed("sources/a.listed.yml", "-e", "probe_chain=rack,row")
    assert listed["rack"] == {"hosts": ["one", "two"]}
    assert listed["row"] == {"children": ["rack"]}

    ansible.env["PROBE_PIN"] = "not-a-number-4711"
    _, warnings = ansible.listed("sources/a.listed.yml")
    assert "argument 'pin'" in warnings
    assert "4711" not in warnings
