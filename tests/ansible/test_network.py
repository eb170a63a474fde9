"""Persistent connections: a real FRR router through `network_cli`, and a web server through `httpapi`."""

import json

import pytest
from support import eventually, installed
from support.frr import network_collections, router
from support.web import TOKEN, serving

MODULE = "larkspur.network.frr_static_routes"
newest = pytest.mark.parametrize("version", ["2.22"])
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
            "ip route 0.0.0.0/0 blackhole 1",
            "no ip route 192.0.2.0/24 10.0.0.3 5",
            "no ipv6 route 2001:db8::/32 fe80::1 lo 1",
        ],
        ["ip route 0.0.0.0/0 blackhole", "ip route 192.0.2.0/24 10.0.0.1"],
    ),
    ("deleted", [route("0.0.0.0/0")], ["no ip route 0.0.0.0/0 blackhole 1"], ["ip route 192.0.2.0/24 10.0.0.1"]),
    ("deleted", None, ["no ip route 192.0.2.0/24 10.0.0.1 1"], []),
]


@pytest.mark.about_the_server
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
        assert real["commands"] == commands
        assert real["changed"]
        assert real["diff"]
        assert all(dry[key] == real[key] for key in ("changed", "commands", "before", "after", "diff"))
        assert (again["changed"], again["commands"]) == (False, [])
        assert gathered["gathered"] == real["after"] != real["before"]
        assert sorted(line for line in shown["stdout_lines"] if " route " in line) == sorted([*lines, TAGGED])
    assert "The change" not in run.output


def play(ansible, tasks):
    lines = [json.dumps({"name": name, **task, "ignore_errors": True}) for name, task in tasks.items()]
    return ansible.play("".join(f"- {line}\n" for line in lines))


def through(interface, **others):
    return {"interface": interface, **others}


# What a destination has, the next hops that replace that, and what it must then have.
REPLACEMENTS = [
    (["blackhole"], [through("reject")], ["reject"]),
    (["Null0"], [through("null0")], ["Null0"]),
    (["reject 5"], [through("Null0")], ["Null0"]),
    (["10.0.0.1"], [through("blackhole")], ["blackhole"]),
    (["blackhole"], [ONE], ["10.0.0.1"]),
    (["10.0.0.1"], [{**ONE, "distance": 5}, through("reject")], ["10.0.0.1 5", "reject"]),
    (["10.0.0.1", "reject 5"], [{**ONE, "distance": 5}, through("reject")], ["10.0.0.1 5", "reject"]),
    (["10.0.0.1 eth0"], [through("eth0")], ["eth0"]),
    (["10.0.0.1 eth0"], [ONE], ["10.0.0.1"]),
]


@newest
def test_any_next_hop_is_replaced_by_any_other(ansible, frr):
    cases = {f"10.1.{number}.0/24": case for number, case in enumerate(REPLACEMENTS)}
    watched = "ip route 192.0.2.0/24 10.0.0.1 bfd"
    frr.configure(watched, *(f"ip route {dest} {hop}" for dest, (stored, _, _) in cases.items() for hop in stored))
    task = {MODULE: {"state": "overridden", "config": [route(dest, *hops) for dest, (_, hops, _) in cases.items()]}}
    run = play(ansible, {"dry": {**task, "check_mode": True}, "real": task, "again": task})

    expected = [f"ip route {dest} {hop}" for dest, (_, _, hops) in cases.items() for hop in hops]
    assert frr.routes() == sorted([watched, *expected]), run["real"].get("msg")
    assert [(run[name].get("failed", False), run[name]["changed"]) for name in ("dry", "real", "again")] == [
        (False, True),
        (False, True),
        (False, False),
    ]
    assert run["dry"]["commands"] == run["real"]["commands"]
    assert "bfd" not in json.dumps(run["real"]["before"])


@newest
@pytest.mark.parametrize("pause", [0.1, 0])
def test_a_failed_batch_tells_which_routes_arrived_and_removes_none(ansible, frr, pause):
    # With no pause after a prompt, the connection hands the router's answer over in pieces.
    ansible.hosts["router"]["ansible_buffer_read_timeout"] = pause
    frr.configure("ip route 192.0.2.0/24 10.0.0.1", "ip route 198.51.100.0/24 10.0.0.1")
    new = [f"10.1.{number}.0/24" for number in range(40)]
    config = [route(dest, ONE) for dest in new]
    # FRR reserves this name.
    config.insert(20, route("192.0.2.0/24", through("Reject")))
    run = play(
        ansible,
        {"batch": {MODULE: {"state": "overridden", "config": config}}, "then": {MODULE: {"state": "gathered"}}},
    )

    kept = [*new, "192.0.2.0/24", "198.51.100.0/24"]
    assert frr.routes() == sorted(f"ip route {dest} 10.0.0.1" for dest in kept)
    assert run["batch"]["failed"]
    assert run["batch"]["changed"]
    assert "`ip route 192.0.2.0/24 Reject 1`" in run["batch"]["msg"]
    assert "reserved keywords" in run["batch"]["msg"]
    assert run["batch"]["commands"] == [f"ip route {dest} 10.0.0.1 1" for dest in new]
    assert [found["dest"] for found in run["batch"]["after"]] == kept
    assert run["batch"]["after"] == run["then"]["gathered"]


@newest
def test_the_connection_still_works_after_it_has_broken_a_batch_off(ansible, frr):
    (frr.folder / "staticd.vty").unlink()
    config = [route(f"10.1.{number}.0/24", ONE) for number in range(40)]
    run = play(ansible, {"batch": {MODULE: {"config": config}}, "then": {MODULE: {"state": "gathered"}}})
    assert "staticd is not running" in run["batch"]["msg"]
    assert run["batch"]["commands"] == []
    assert run["then"].get("gathered") == [], run["then"]


@newest
def test_a_router_that_complains_and_values_that_it_must_not_get(ansible, frr):
    frr.configure(TAGGED)
    tasks = {
        "injected": {MODULE: {"config": [route("192.0.2.0/24", {"interface": "lo\nip route 0.0.0.0/0 reject"})]}},
        "tagged": {MODULE: {"config": [route("203.0.113.0/24", ONE)]}},
        "mixed": {
            MODULE: {"config": [route("192.0.2.0/24", ONE), route("198.51.100.0/24", ONE, {"interface": "blackhole"})]}
        },
        "keyword": {MODULE: {"config": [route("192.0.2.0/24", {**ONE, "interface": "vrf"})]}},
        "unknown": {"tests.probe.dial": {"method": "get", "positional": [f"shw {TOKEN}"], "token": TOKEN}},
        "still": {MODULE: {"state": "gathered"}},
    }
    run = play(ansible, tasks)
    assert "starts with a letter" in run["injected"]["msg"]
    assert "settings that this module does not know" in run["tagged"]["msg"]
    assert "at the same distance" in run["mixed"]["msg"]
    assert "the keyword `vrf`" in run["keyword"]["msg"]
    assert run["still"]["gathered"] == []
    assert "Unknown command" in run["unknown"]["msg"]
    assert TOKEN not in run.output
    assert frr.routes() == [TAGGED]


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
    assert list(run["read"]["answer"].items()) == list(data.items())
    assert run["bytes"]["answer"] == "ünquoted"
    assert [arrival.method for arrival in appliance.seen] == ["GET", "GET", "PUT", "PUT"]
    assert json.loads(appliance.seen[2].body) == sent
    assert run["dry"]["changed"]
    assert run["write"]["changed"]
    assert run["refused"]["code"] == 409
    assert run["refused"]["msg"].endswith(" for Zürich")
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


@pytest.mark.every_release
def test_a_module_finishes_its_writes_after_the_task_has_timed_out(ansible, appliance):
    """As a Python module does. To stop between two writes would leave the device half changed."""
    run = ansible.play(
        request("warm", "GET")
        + request("late", "PUT", "pause?3", "text", how="run", again=True, keywords={"timeout": 2})
        + request("next", "GET")
    )
    assert "timed" in run["late"]["msg"].lower() or "time frame" in run["late"]["msg"]
    assert eventually(lambda: [arrival.method for arrival in appliance.seen].count("PUT") == 2)
    assert not run["next"].get("failed"), run.output
    assert "Traceback" not in run.output


@newest
def test_too_deep_a_request_or_reply_names_the_limit(ansible, appliance):
    appliance.script += [(200, "[" * 200 + "]" * 200), (200, "[" * 100 + "]" * 100)]
    run = ansible.play(
        request("reply", "GET")
        + request("request", "PUT", nested=1500, keywords={"timeout": 20})
        + request("allowed", "GET")
    )
    assert "the call was made, but its answer cannot be read" in run["reply"]["msg"]
    assert "nesting deeper than 128 levels" in run["reply"]["msg"]
    assert "an argument is nested deeper than 128 levels" in run["request"]["msg"]
    assert json.dumps(run["allowed"]["answer"]) == "[" * 100 + "]" * 100
    assert [arrival.method for arrival in appliance.seen] == ["GET", "GET"]


NXOS_ERROR = {"ins_api": {"outputs": {"output": {"code": "400", "msg": "Input CLI command error", "input": "shw"}}}}


@newest
@pytest.mark.parametrize(
    ("platform", "answer", "code"),
    [
        ("arista.eos.eos", {"error": {"code": 1002, "message": "invalid command"}}, 1002),
        ("cisco.nxos.nxos", NXOS_ERROR, "400"),
    ],
)
def test_the_code_of_an_error_is_the_platform_plugins_own(ansible, appliance, platform, answer, code):
    ansible.hosts["local"]["ansible_network_os"] = platform
    appliance.script += [(200, json.dumps(answer))]
    call = {"method": "send_request", "positional": ["shw"]}
    run = play(ansible, {"it": {"tests.probe.dial": call}})
    assert run["it"]["code"] == code


def test_without_a_persistent_connection_the_error_names_the_variable(ansible):
    run = ansible.play(request("it", "GET"))
    assert "set `ansible_connection`" in run["it"]["msg"]
