"""A secret that a module returns is whole in `register`, and no verbosity shows it."""

import json

import pytest
from support.ansible import Ansible

# No escaping changes this part of each secret. The module reverses its seed, so no playbook or option has it.
TRACE = "9z3w7hq2m5xv"


def secret(name):
    """Each task has its own, since 2.22 masks in one task what an earlier one has returned."""
    return f"{TRACE}.{name}"


def issue(name, options=None, **keywords):
    arguments = {"seed": secret(name)[::-1], **(options or {})}
    return {"name": name, "issue": arguments, "register": name, **keywords}


def play(ansible, tasks, kept, header=""):
    """Gives the run, and the values of the expressions in `kept` as `copy` has written them."""
    content = "{{ {" + ", ".join(f"'{name}': {expression}" for name, expression in kept.items()) + "} | to_json }}"
    keep = {"copy": {"content": content, "dest": str(ansible.folder / "kept.json")}, "no_log": True}
    tasks = [*tasks, {**keep, "delegate_to": "localhost"}]
    ansible.env["ANSIBLE_LOG_PATH"] = str(ansible.folder / "log")
    run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks), "-vvvv", header=header)

    assert TRACE not in run.output, run.output
    assert TRACE not in (ansible.folder / "log").read_text()
    if ansible.is_before("2.22"):  # From then on, a callback's own files are for that callback to mask.
        assert TRACE not in json.dumps(run.events)
    return run, json.loads((ansible.folder / "kept.json").read_text())


@pytest.mark.every_release
def test_a_returned_secret_is_registered_whole_and_never_shown(ansible, sshd):
    ansible.hosts = {"host": sshd.host("alice")}
    seeds = [secret(name)[::-1] for name in ("first", "second")]
    relay = {"module": "tests.probe.issue", "module_args": {"seed": secret("relayed")[::-1]}}
    tasks = [
        issue("alone"),
        issue("url", {"as_url": True}),
        issue("looped", {"seed": "{{ item }}"}, loop=seeds),
        issue("retried", until="retried.attempts == 2", retries=2, delay=0),
        issue("commands", vars={"ansible_rust_keep_channel": False}),
        issue("transfer", vars={"ansible_rust_cache": False}),
        issue("failing", {"fail": True}, ignore_errors=True),
        issue("job", ignore_errors=True, poll=1, **{"async": 60}),
        issue("quiet_job", no_log=True, poll=1, **{"async": 60}),
        {"relay": relay, "register": "relayed"},
        {"relay": {"echo": f"postgres://app:{{{{ '{secret('own')[::-1]}' | reverse }}}}@db"}, "register": "own"},
        {"name": "ordinary", "echo": {"text": "docker://nginx:stable@sha256:abcd"}},
    ]
    whole = ["alone", "retried", "commands", "transfer", "failing", "quiet_job"]
    kept = {name: f"{name}.issued" for name in [*whole, "url"]}
    kept["looped"] = "looped.results | map(attribute='issued') | list"
    kept["relayed"] = "relayed.called.issued"
    kept["own"] = "own.called.text"
    kept["job"] = "job.issued | default(none)"
    kept["keys"] = "alone.keys() | list + quiet_job.keys() | list + relayed.called.keys() | list"
    run, found = play(ansible, tasks, kept, "collections: [tests.probe]")

    assert {name: found[name] for name in whole} == {name: secret(name) for name in whole}
    assert found["url"] == f"postgres://app:{secret('url')}@db/app"
    assert found["looped"] == [secret("first"), secret("second")]
    assert found["relayed"] == secret("relayed")
    assert found["own"] == f"postgres://app:{secret('own')}@db"
    assert [key for key in found["keys"] if "rust" in key] == []
    assert run["ordinary"]["text"] == "docker://nginx:stable@sha256:abcd"
    assert "cannot store ********" in " ".join(run.output.split())
    if ansible.is_before("2.22"):
        assert found["job"] is None
        assert run["job"]["failed"]
        assert "under `async`" in run["job"]["msg"]
    else:
        assert found["job"] == secret("job")


@pytest.mark.every_release
def test_the_plain_layout_returns_a_secret_whole_or_fails(version, tmp_path):
    ansible = Ansible(version, tmp_path, "plain")
    run, found = play(ansible, [issue("alone", ignore_errors=True)], {"alone": "alone.issued | default(none)"})
    if ansible.is_before("2.22"):
        assert found["alone"] is None
        assert "`plain` layout" in run["alone"]["msg"]
    else:
        assert found["alone"] == secret("alone")
