"""Vault's policies across a network, beside OpenTofu."""

import json
import math
import os
import statistics
from functools import partial

from common import medians, seconds
from processes import megabytes, spawn
from support import installed, sh
from support.ansible import Ansible
from support.relay import Relay
from support.services import services_collection, vault

COUNT = 200
ROUNDS = 3
# The default of the option `parallelism`.
OUR_LIMIT = 32
CASES = ["Create", "Unchanged", "Change"]
MANAGER = 'path "sys/policies/acl*" { capabilities = ["create", "read", "update", "delete", "list"] }'


def policy(number, version):
    return f'path "secret/{number}/{version}" {{ capabilities = ["read"] }}'


def listed(count, version):
    return [{"name": f"p{number}", "policy": policy(number, version)} for number in range(count)]


def prepare(server):
    server.api("sys/policies/acl/users", {"policy": MANAGER})
    server.api("sys/audit/file", method="DELETE")


def assert_holds(server, count, version):
    names = server.api("sys/policies/acl?list=true")["data"]["keys"]
    assert sum(name.startswith("p") for name in names) == count
    for number in range(0, count, 20):
        assert server.api(f"sys/policies/acl/p{number}")["data"]["policy"] == policy(number, version)


def clear(server, count):
    for number in range(count):
        server.api(f"sys/policies/acl/p{number}", method="DELETE")


def with_ansible(folder, server, url):
    ansible = Ansible("2.22", folder, None)
    ansible.env.update(ANSIBLE_COLLECTIONS_PATH=str(services_collection()), PYTHONDONTWRITEBYTECODE="")

    def apply(version):
        login = {"url": url, "login_user": "operator", "login_password": server.PASSWORD}
        task = {"larkspur.services.vault_policies": {**login, "policies": listed(COUNT, version)}}
        return seconds(partial(ansible.play, f"- {json.dumps(task)}"))

    return apply


def with_tofu(folder, server, url, *flags):
    tofu = installed("conda", "tofu")
    env = {"PATH": os.defpath, "HOME": str(folder), "CHECKPOINT_DISABLE": "1"}

    def configure(version):
        # A block for each, since `for_each` over a long map costs OpenTofu time that is not the network's.
        policies = {item["name"]: item for item in listed(COUNT, version)}
        configuration = {
            "terraform": {"required_providers": {"vault": {"source": "registry.terraform.io/hashicorp/vault"}}},
            "provider": {"vault": {"address": url, "token": server.token, "skip_child_token": True}},
            "resource": {"vault_policy": policies},
        }
        (folder / "main.tf.json").write_text(json.dumps(configuration))

    def apply(version):
        configure(version)
        return seconds(partial(sh, tofu / "bin/tofu", "apply", "-auto-approve", *flags, cwd=folder, env=env))

    configure(0)
    (folder / "terraform.tfstate").unlink(missing_ok=True)
    sh(tofu / "bin/tofu", "init", f"-plugin-dir={tofu}/plugins", cwd=folder, env=env)
    return apply


def fewest_round_trips(case):
    """A login, and then at our limit: one listing or reading of each, and for a change a write and a reading more."""
    waves = math.ceil(COUNT / OUR_LIMIT)
    return 1 + {"Create": 1 + 2 * waves, "Unchanged": waves, "Change": 3 * waves}[case]


def across_a_network(folder):
    ways = {
        "ours": with_ansible,
        "tofu": with_tofu,
        "tofu at our limit": lambda *place: with_tofu(*place, f"-parallelism={OUR_LIMIT}"),
    }
    yield (
        *("Round trip", f"{COUNT} policies", "Round trips alone", "`ansible-playbook`", "`tofu apply`", "Ratio"),
        *(f"`tofu apply -parallelism={OUR_LIMIT}`", "Ratio"),
    )
    with vault() as server:
        prepare(server)
        for milliseconds in (0, 20, 50):
            samples = {(way, case): [] for way in ways for case in CASES}
            with Relay(int(server.url.rpartition(":")[2]), milliseconds / 1000) as relay:
                for _ in range(ROUNDS):
                    for way, start in ways.items():
                        apply = start(folder, server, f"http://127.0.0.1:{relay.port}")
                        for case, version in zip(CASES, (1, 1, 2), strict=True):
                            samples[way, case].append(apply(version))
                            assert_holds(server, COUNT, version)
                        clear(server, COUNT)
            for case in CASES:
                ours, tofu, wider = (statistics.median(samples[way, case]) for way in ways)
                limit = fewest_round_trips(case) * milliseconds / 1000
                yield (
                    *(f"{milliseconds} ms", case, f"{limit:.2f} s", f"{ours:.2f} s"),
                    *(f"{tofu:.2f} s", f"{ours / tofu:.2f}", f"{wider:.2f} s", f"{ours / wider:.2f}"),
                )


def ten_times_as_many(folder):
    (program,) = services_collection().glob("**/bin/larkspur.services-*")
    command = [program, "--module", "vault_policies", folder / "arguments"]
    versions = iter(range(1, 1000))
    figures = {}
    for count in (COUNT, 10 * COUNT):
        with vault() as server:
            prepare(server)

            def all_changed(measure, count=count, server=server):
                version = next(versions)
                login = {"url": server.url, "login_user": "operator", "login_password": server.PASSWORD}
                (folder / "arguments").write_text(json.dumps({**login, "policies": listed(count, version)}))
                figure = measure(command)
                assert_holds(server, count, version)
                return figure

            def created(measure, count=count, server=server):
                clear(server, count)
                return all_changed(measure)

            def duration(command):
                return seconds(partial(spawn, command))

            measures = {}
            for unit, measure in [("time", duration), ("memory", megabytes)]:
                measures["Create", unit] = partial(created, measure)
                measures["Unchanged", unit] = partial(measure, command)
                measures["Change", unit] = partial(all_changed, measure)
            figures[count] = medians(measures, ROUNDS)
    few, many = figures.values()
    yield "`vault_policies`", f"Time for {COUNT}", "Peak memory", f"Time for {10 * COUNT:,}", "Peak memory"
    for case in CASES:
        time, memory = (case, "time"), (case, "memory")
        growth = (f"{many[key] / few[key]:.1f}×" for key in (time, memory))
        yield case, f"{few[time] * 1e3:.0f} ms", f"{few[memory]:.0f} MB", *growth
