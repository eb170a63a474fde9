"""Lookups, inventories and actions log in once a run."""

import json

import pytest
from support.web import TOKEN, serving


@pytest.fixture
def site():
    with serving() as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        yield server


def lookup(site, path, user="ann"):
    template = f"{{{{ lookup('tests.probe.page', '{path}', url='{site.address}', user='{user}') }}}}"
    return f"- {json.dumps({'name': path, 'debug': {'msg': template}})}\n"


def logins(site):
    return [arrival.target for arrival in site.seen if arrival.target.startswith("/login")]


@pytest.mark.every_release
def test_lookups_share_a_session_though_each_has_a_worker_of_its_own(ansible, site):
    tasks = lookup(site, "one") + lookup(site, "two") + lookup(site, "other", user="bob") + lookup(site, "whoami")
    run = ansible.play(tasks, "-vvv")

    assert logins(site) == ["/login?ann", "/login?bob"]
    sent = [arrival.headers["Authorization"] for arrival in site.seen if "login" not in arrival.target]
    assert sent == [f"Bearer {TOKEN}-{user}" for user in ("ann", "ann", "bob", "ann")]
    assert run["whoami"]["msg"] == "Bearer ********"
    assert TOKEN not in run.output


def test_inventories_lookups_and_actions_share_one(ansible, site):
    options = {"url": site.address, "user": "ann"}
    sources = [
        ansible.write(f"{name}.site.yml", json.dumps({"plugin": "tests.probe.site", **options})) for name in "ab"
    ]
    action = f"- {json.dumps({'tests.probe.browse': options})}\n"
    ansible.play(action + lookup(site, "one") + action, *(f"--inventory={source}" for source in sources), hosts="local")

    targets = [arrival.target for arrival in site.seen]
    assert targets == ["/login?ann", "/hosts", "/hosts", "/action", "/one", "/action"]


@pytest.mark.parametrize("version", ["2.22"])
def test_a_lookup_gets_a_session_that_is_not_sent_unasked(ansible, site):
    crowd = 'cd "$ANSIBLE_HOME"/tmp/*/rust-sessions-*; for slot in $(seq -f %022g 40); do seq 80 >$slot; done'
    run = ansible.play(lookup(site, "one") + f"- {json.dumps({'shell': crowd})}\n" + lookup(site, "two"))
    run.assert_quiet()
    assert logins(site) == ["/login?ann"]
