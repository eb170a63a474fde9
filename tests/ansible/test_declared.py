"""The declared resources of larkspur.services, under real Ansible, judged by what Consul and Vault then hold."""

import json
import os

import pytest
from support import sh
from support.ansible import Ansible
from support.builds import QUICK
from support.crate import Crate
from support.services import consul, services_collection, vault

newest = pytest.mark.parametrize("version", ["2.22"])

READ = 'key_prefix "" { policy = "read" }'
FRESH_PLAY = """
- name: policies
  larkspur.services.consul_policies:
    policies:
      - {name: readers, rules: 'key_prefix "" { policy = "read" }', datacenters: [dc1]}
      - {name: nodes, rules: 'node_prefix "" { policy = "read" }'}
- name: role
  larkspur.services.consul_role:
    name: shop
    policies: [readers]
    service_identities: [{service_name: cart, datacenters: [dc1]}]
- name: token
  larkspur.services.consul_token: {description: The shop's, roles: [shop], policies: [nodes]}
  register: token
"""


@pytest.fixture
def ansible(version, tmp_path):
    ansible = Ansible(version, tmp_path, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(services_collection())
    return ansible


def defaults(group, **options):
    return f"module_defaults: {json.dumps({f'group/larkspur.services.{group}': options})}"


def at(server):
    return defaults("consul", url=server.url, token=server.token)


def names(links):
    return sorted(link["Name"] for link in links or [])


@pytest.mark.every_release
def test_a_fresh_play_its_second_run_and_a_rename(ansible):
    later = """
- name: store
  copy: {dest: "{{ playbook_dir }}/token", content: "{{ token.secret_id }}"}
  no_log: true
- name: misspelt
  larkspur.services.consul_roles:
    roles: [{name: new}, {name: shop, policies: [raeders]}]
  ignore_errors: true
"""
    renaming = """
- name: "{kind}"
  larkspur.services.consul_policy: {{name: kv-readers, renamed_from: readers}}
  check_mode: {check}
"""
    widening = """
- name: identity
  larkspur.services.consul_role: {name: shop, service_identities: [{service_name: cart}, {service_name: db}]}
"""
    with consul() as server:
        first = ansible.play(FRESH_PLAY + later, "-vvv", "--diff", header=at(server))
        policy_id = server.by_name("policies")["readers"]["ID"]
        steps = [renaming.format(kind=kind, check=kind == "dry") for kind in ("dry", "real", "again")]
        second = ansible.play(FRESH_PLAY + "".join(steps) + widening, "--diff", header=at(server))

        secret = (ansible.folder / "token").read_text()
        token = server.api("acl/token/self", authorization=f"Bearer {secret}")
        policy, roles = server.api(f"acl/policy/{policy_id}"), server.by_name("roles")

    first.assert_quiet()
    assert secret not in first.output
    assert server.token not in first.output
    assert (token["Description"], names(token["Roles"]), names(token["Policies"])) == (
        "The shop's",
        ["shop"],
        ["nodes"],
    )
    assert first["misspelt"]["msg"] == "role shop: policies: there is no policy named `raeders`"
    assert list(roles) == ["shop"]

    changes = {name: second[name]["changed"] for name in ("policies", "role", "token", "dry", "real", "again")}
    assert [name for name, changed in changes.items() if changed] == ["dry", "real"]
    assert second["dry"]["diff"] == second["real"]["diff"]
    assert (policy["Name"], policy["Rules"], policy["Datacenters"]) == ("kv-readers", READ, ["dc1"])
    assert names(roles["shop"]["Policies"]) == ["kv-readers"]
    identities = {item["ServiceName"]: item.get("Datacenters") for item in roles["shop"]["ServiceIdentities"]}
    assert identities == {"cart": ["dc1"], "db": None}


@newest
def test_five_forks_append_to_one_role_and_make_one_token(ansible):
    ansible.hosts = {f"host{number}": ansible.hosts["local"] for number in range(5)}
    tasks = """
    - larkspur.services.consul_role: {name: shared, policies: ["{{ inventory_hostname }}-{{ item }}"], append: true}
      loop: [0, 1, 2, 3]
    - larkspur.services.consul_token: {description: shared}
    """
    wanted = sorted(f"{host}-{number}" for host in ansible.hosts for number in range(4))
    with consul() as server:
        for name in wanted:
            server.api("acl/policy", {"Name": name}, method="PUT")
        ansible.play(tasks, "--forks=5", header=at(server))
        assert names(server.by_name("roles")["shared"]["Policies"]) == wanted
        assert [token["Description"] for token in server.api("acl/tokens")].count("shared") == 1


@newest
def test_an_export_of_300_replays_and_shows_just_the_drift(ansible):
    adopt = """
    - larkspur.services.consul_policy_info:
      register: export
    - copy: {dest: "{{ playbook_dir }}/export.yml", content: "{{ {'policies': export.policies} | to_nice_yaml }}"}
    - name: replay
      larkspur.services.consul_policies: {policies: "{{ export.policies }}", purge: true}
    """
    audit = """
    - name: audit
      larkspur.services.consul_policies: {policies: "{{ policies }}", purge: true}
      check_mode: true
    - larkspur.services.consul_policies: {policies: "{{ policies }}", purge: true}
    """
    with consul() as server:

        def state():
            listed = server.by_name("policies")
            full = {name: server.api(f"acl/policy/{policy['ID']}") for name, policy in listed.items()}
            return {
                name: [policy.get(key) for key in ("Description", "Rules", "Datacenters")]
                for name, policy in full.items()
            }

        for number in range(300):
            server.api("acl/policy", {"Name": f"p{number}", "Rules": READ if number % 2 else ""}, method="PUT")
        before, ids = state(), {name: policy["ID"] for name, policy in server.by_name("policies").items()}
        assert not ansible.play(adopt, header=at(server))["replay"]["changed"]

        server.api(f"acl/policy/{ids['p10']}", {"Name": "p10", "Rules": READ}, method="PUT")
        server.api(f"acl/policy/{ids['p21']}", {"Name": "p21", "Rules": READ, "Datacenters": ["dc9"]}, method="PUT")
        server.api(f"acl/policy/{ids['p30']}", method="DELETE")
        server.api("acl/policy", {"Name": "stray"}, method="PUT")
        diffs = ansible.play(audit, "--diff", "-e@export.yml", header=at(server))["audit"]["diff"]
        assert state() == before

    def differing(diff):
        return sorted(
            key for key in diff["before"] | diff["after"] if diff["before"].get(key) != diff["after"].get(key)
        )

    drift = {diff["after_header"]: differing(diff) for diff in diffs}
    assert sorted(drift) == ["policy p10", "policy p21", "policy p30", "policy stray"]
    assert (drift["policy p10"], drift["policy p21"]) == (["rules"], ["datacenters"])


@newest
def test_vault_policies_are_purged_but_for_those_in_use(ansible):
    tasks = """
    - larkspur.services.vault_policies: {policies: "{{ policies }}", purge: true}
    - name: again
      larkspur.services.vault_policies: {policies: "{{ policies }}", purge: true, parallelism: 1}
    - name: folded
      larkspur.services.vault_policies: {policies: [{name: P1, policy: "# other"}], purge: true}
      ignore_errors: true
    - larkspur.services.vault_policy: {name: p0, state: absent}
    - larkspur.services.vault_policy_info:
      register: export
    - name: replay
      larkspur.services.vault_policies: {policies: "{{ export.policies }}", purge: true}
    """
    policies = [{"name": f"p{number}", "policy": f"# {number}"} for number in range(20)]
    with vault() as server:
        rule = 'path "sys/policies/acl*" { capabilities = ["create", "read", "update", "delete", "list"] }'
        server.api("sys/policies/acl/users", {"policy": rule})
        protected = server.api("sys/policies/acl?list=true")["data"]["keys"]
        server.api("sys/policies/acl/stray", {"policy": "# stray"})
        login = defaults("vault", url=server.url, login_user="operator", login_password=server.PASSWORD)
        run = ansible.play(tasks, header=login, policies=policies)
        left = server.api("sys/policies/acl?list=true")["data"]["keys"]
        assert server.api("sys/policies/acl/p1")["data"]["policy"] == "# 1"
        assert len(server.issued()) == 1

    assert set(left) == {*protected, *(f"p{number}" for number in range(1, 20))}
    assert not run["again"]["changed"]
    assert not run["replay"]["changed"]
    assert run["folded"]["msg"] == "policy P1: the server calls it `p1`; spell it in that way"


def test_the_three_pages(ansible):
    one, many, info = (ansible.doc(f"larkspur.services.consul_{name}") for name in ("role", "roles", "role_info"))
    summaries = [page["doc"]["short_description"] for page in (one, many, info)]
    assert summaries == ["Manage a Consul ACL role", "Manage a list of Consul ACL roles", "List the Consul ACL roles"]
    suboptions = many["doc"]["options"]["roles"]["suboptions"]
    assert set(suboptions) - set(info["return"]["roles"]["contains"]) == {"state"}
    assert set(one["return"]) == {"description", "policies", "service_identities", "id"}


@newest
@pytest.mark.thorough
def test_a_new_crate_can_start_with_a_resource(version, tmp_path):
    crate = Crate(tmp_path, "acme.forge", "--resource")
    crate.tool("build", "--debug")
    ansible = Ansible(version, tmp_path, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(crate.folder / "target/ansible")
    assert "purge" in ansible.doc("acme.forge.teams")["doc"]["options"]
    assert "1 passed" in sh("cargo", "test", cwd=crate.folder, env={**os.environ, **QUICK}).stdout
