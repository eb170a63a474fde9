"""Persistent connections: a real FRR router through `network_cli`, and a web server through `httpapi`."""

import json

import pytest
from support import installed
from support.frr import network_collections, router
from support.web import TOKEN, serving

MODULE = "larkspur.network.frr_static_routes"
TAGGED = "ip route 203.0.113.0/24 10.0.0.9 tag 7"


@pytest.fixture
def frr(ansible, sshd):
    with router(sshd) as device:
        ansible.env["ANSIBLE_COLLECTIONS_PATH"] += f":{network_collections()}"
        ansible.hosts = {"router": {**device.host, "ansible_rust_cache": str(ansible.folder / "cache")}}
        yield device


def route(dest, *hops):
    return {"dest": dest, "next_hops": list(hops)} if hops else {"dest": dest}


ONE, BACKUP = {"address": "10.0.0.1"}, {"address": "10.0.0.2", "distance": 200}
# Each state with its config, the commands that it needs, and what the router then has, apart from TAGGED.
STEPS = [
    (
        "merged",
        [route("192.0.2.0/24", BACKUP), route("2001:DB8::/32", {"address": "fe80::1", "interface": "lo"})],
        ["ip route 192.0.2.0/24 10.0.0.2 200", "ipv6 route 2001:db8::/32 fe80::1 lo 1"],
        ["ip route 192.0.2.0/24 10.0.0.1", "ip route 192.0.2.0/24 10.0.0.2 200", "ipv6 route 2001:db8::/32 fe80::1 lo"],
    ),
    (
        "merged",
        [route("192.0.2.0/24", {**BACKUP, "distance": 9})],
        ["ip route 192.0.2.0/24 10.0.0.2 9"],
        ["ip route 192.0.2.0/24 10.0.0.1", "ip route 192.0.2.0/24 10.0.0.2 9", "ipv6 route 2001:db8::/32 fe80::1 lo"],
    ),
    (
        "replaced",
        [route("192.0.2.0/24", ONE, {"address": "10.0.0.3", "distance": 5})],
        ["ip route 192.0.2.0/24 10.0.0.3 5", "no ip route 192.0.2.0/24 10.0.0.2 9"],
        ["ip route 192.0.2.0/24 10.0.0.1", "ip route 192.0.2.0/24 10.0.0.3 5", "ipv6 route 2001:db8::/32 fe80::1 lo"],
    ),
    (
        "overridden",
        [route("192.0.2.0/24", ONE), route("0.0.0.0/0", {"interface": "blackhole"})],
        [
            "no ip route 192.0.2.0/24 10.0.0.3 5",
            "ip route 0.0.0.0/0 blackhole 1",
            "no ipv6 route 2001:db8::/32 fe80::1 lo 1",
        ],
        ["ip route 0.0.0.0/0 blackhole", "ip route 192.0.2.0/24 10.0.0.1"],
    ),
    ("deleted", [route("0.0.0.0/0")], ["no ip route 0.0.0.0/0 blackhole 1"], ["ip route 192.0.2.0/24 10.0.0.1"]),
    ("deleted", None, ["no ip route 192.0.2.0/24 10.0.0.1 1"], []),
]


def test_each_state_is_predicted_made_and_then_kept(ansible, frr):
    frr.configure("ip route 192.0.2.0/24 10.0.0.1", TAGGED)
    show = {"command": {"argv": [*frr.vtysh, "--command=show running-config"]}, "delegate_to": "localhost"}
    tasks = []
    for number, (state, config, _, _) in enumerate(STEPS):
        task = {MODULE: {"state": state, "config": config}, "diff": True}
        tasks += [
            {"name": f"dry {number}", **task, "check_mode": True},
            {"name": f"real {number}", **task},
            {"name": f"again {number}", **task},
            {"name": f"gathered {number}", MODULE: {"state": "gathered"}},
            {"name": f"shown {number}", **show},
        ]
    run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks))

    for number, (_, _, commands, lines) in enumerate(STEPS):
        dry, real, again, gathered, shown = (
            run[f"{name} {number}"] for name in ("dry", "real", "again", "gathered", "shown")
        )
        assert real["commands"] == commands and real["changed"] and real["diff"]
        assert all(dry[key] == real[key] for key in ("changed", "commands", "before", "after", "diff"))
        assert (again["changed"], again["commands"]) == (False, [])
        assert gathered["gathered"] == real["after"] != real["before"]
        assert sorted(line for line in shown["stdout_lines"] if " route " in line) == sorted([*lines, TAGGED])
    assert "The change" not in run.output


@pytest.mark.parametrize("version", ["2.22"])
def test_a_router_that_complains_and_values_that_it_must_not_get(ansible, frr):
    frr.configure(TAGGED)
    tasks = {
        "injected": {MODULE: {"config": [route("192.0.2.0/24", {"interface": "lo\nip route 0.0.0.0/0 reject"})]}},
        "tagged": {MODULE: {"config": [route("203.0.113.0/24", ONE)]}},
        "mixed": {
            MODULE: {"config": [route("192.0.2.0/24", ONE), route("198.51.100.0/24", ONE, {"interface": "blackhole"})]}
        },
        "unknown": {"tests.probe.dial": {"method": "get", "positional": [f"shw {TOKEN}"], "token": TOKEN}},
        "still": {MODULE: {"state": "gathered"}},
    }
    run = ansible.play(
        "".join(f"- {json.dumps({'name': name, **task, 'ignore_errors': True})}\n" for name, task in tasks.items())
    )
    assert "starts with a letter" in run["injected"]["msg"]
    assert "settings that this module does not know" in run["tagged"]["msg"]
    assert run["mixed"]["failed"] and run["mixed"]["after"] == run["still"]["gathered"], run["mixed"]
    assert run["mixed"]["commands"][0] == "ip route 192.0.2.0/24 10.0.0.1 1"
    assert "Unknown command" in run["unknown"]["msg"] and TOKEN not in run.output
    assert not any("0.0.0.0/0" in line for line in frr.routes())


@pytest.fixture
def appliance(ansible):
    with serving() as server:
        ansible.env["ANSIBLE_COLLECTIONS_PATH"] += f":{installed('collections', 'network')}"
        ansible.hosts["local"].update(
            ansible_connection="ansible.netcommon.httpapi",
            ansible_network_os="ansible.netcommon.restconf",
            ansible_host="127.0.0.1",
            ansible_httpapi_port=server.server_port,
            ansible_httpapi_use_proxy=False,
            ansible_httpapi_restconf_root="/",
        )
        yield server


def request(name, method, path="data", data=None, keywords=None, **options):
    call = {"method": "send_request", "positional": [data], "named": {"method": method, "path": path}, **options}
    return f"- {json.dumps({'name': name, 'tests.probe.dial': call, 'ignore_errors': True, **(keywords or {})}, ensure_ascii=False)}\n"


@pytest.mark.every_release
def test_an_appliance_is_read_and_written_through_httpapi(ansible, appliance):
    data = {"z": "Zürich 東京 🦀", "a": [1, 2.5, None, True, {"big": 2**70}], "template": "{{ 1 + 1 }}"}
    sent = {"z": "Zürich 東京 🦀", "a": [1, None]}
    error = {"errors": {"error": [{"error-message": f"no {TOKEN} for Zürich"}]}}
    appliance.script += [(200, json.dumps(data)), (200, "ünquoted"), (200, "{}"), (409, json.dumps(error))]
    run = ansible.play(
        request("read", "GET", keywords={"check_mode": True, "vars": {"ansible_rust_sandbox": True}})
        + request("bytes", "GET")
        + request("dry", "PUT", data=sent, how="run", keywords={"check_mode": True})
        + request("write", "PUT", data=sent, how="run")
        + request("refused", "PUT", data=TOKEN, how="run", token=TOKEN)
        + request("forgotten", "PUT", how="forget")
        + "- {name: unknown, tests.probe.dial: {method: dance}, ignore_errors: true}",
        "-vvv",
    )
    assert list(run["read"]["answer"].items()) == list(data.items()) and run["bytes"]["answer"] == "ünquoted"
    assert [arrival.method for arrival in appliance.seen] == ["GET", "GET", "PUT", "PUT"]
    assert json.loads(appliance.seen[2].body) == sent and run["dry"]["changed"] and run["write"]["changed"]
    assert run["refused"]["code"] == 409 and run["refused"]["msg"].endswith(" for Zürich")
    assert 'send_request(null, method=\\"GET\\", path=\\"data\\"): answered in ' in run.output
    assert "was never made" in run.output
    assert (run["unknown"]["msg"], run["unknown"]["code"]) == ("dance failed: Method not found", -32601)
    assert TOKEN not in run["refused"]["msg"] or not ansible.is_before("2.22")


def test_a_timeout_and_a_dead_connection_are_said_plainly(ansible, appliance):
    run = ansible.play(
        request("slow", "PUT", "hang", "text", how="run", keywords={"vars": {"ansible_command_timeout": 2}})
        + "- {name: dead, tests.probe.dial: {method: close, again: true}, ignore_errors: true}\n"
        + request("job", "GET", keywords={"async": 60, "poll": 1})
    )
    assert "timeout" in run["slow"]["msg"] or "timed out" in run["slow"]["msg"]
    assert [arrival.method for arrival in appliance.seen] == ["PUT"]
    assert "the connection to the device has died" in run["dead"]["msg"]
    assert "under `async`" in run["job"]["msg"]


def test_without_a_persistent_connection_the_error_names_the_variable(ansible):
    run = ansible.play(request("it", "GET"))
    assert "set `ansible_connection`" in run["it"]["msg"]
