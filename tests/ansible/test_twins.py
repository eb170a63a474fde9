"""Which of two twins runs, and how `compare` judges them."""

import json
import re
import shutil

import pytest
from support.builds import cargo_ansible
from support.existing_collection import RUNTIME, SITE, copy_of, play_each_spelling, stages, using, warnings_of, writers
from support.frr import network_collections, router


@pytest.mark.every_release
def test_rust_runs_where_it_can_and_python_elsewhere(version, tmp_path, sshd):
    ansible = using("twins-installed", version, tmp_path)
    ansible.hosts = {"linux": sshd.host("alice"), "solaris": sshd.host_on_platform("bob", "SunOS sun4v")}
    shared = sshd.folder / "shared"
    run = play_each_spelling(ansible, shared, "-vvv")
    assert run.returncode == 0, run.output
    assert writers(sshd.path(shared / "linux")) == ["Rust"] * 3
    assert writers(sshd.path(shared / "solaris")) == ["Python"] * 3
    assert "<linux> TWIN: acme.site.banner ran in Rust" in run.output
    assert re.search("<solaris> TWIN: acme.site.banner runs in Python, as .*no executable for SunOS", run.output)
    for result in run.by_host("banner").values():
        assert result["diff"] == [{"after": "banner"}]
    run.assert_quiet()


def test_a_twin_that_is_not_accepted_runs_only_on_request(tmp_path):
    assert "compare --accept banner stamp sonic_key" in (stages() / "stub.log").read_text()
    run = using("stub", "2.22", tmp_path).play(
        """
        - {acme.site.banner: {path: banner, text: a}}
        - {acme.site.banner: {path: banner, text: b}, vars: {ansible_rust_twin: rust}}
        - {name: stub, acme.site.banner: {path: banner, text: c}, vars: {ansible_rust_twin: require}, ignore_errors: true}
        """,
        "-vvv",
    )
    assert writers(tmp_path / "banner") == ["Python"] * 2
    assert re.findall("runs in Python, as (.*)", run.output) == [
        "the maintainer has not accepted the Rust twin",
        "Rust has handed it back: not ported yet",
    ]
    assert run["stub"]["msg"].endswith("Rust did not run acme.site.banner: Rust has handed it back: not ported yet")


@pytest.mark.every_release
def test_the_variables_choose_and_a_twin_hands_back(version, tmp_path):
    ansible = using("twins", version, tmp_path)
    ansible.env["ANSIBLE_RUST_TWIN"] = "python"
    run = ansible.play(
        """
        - {acme.site.banner: {path: banner, text: a}}
        - {acme.site.banner: {path: banner, text: b}, vars: {ansible_rust_twin_banner: require}}
        - {acme.site.banner: {path: banner, text: c}, vars: {ansible_rust_twin_stamp: require}}
        - vars: {ansible_rust_twin: rust}
          block:
          - {acme.site.banner: {path: "{{ playbook_dir }}/banner", text: d}, async: 60, poll: 1}
          - {name: back, acme.site.sonic_key: {path: back, text: hand back}}
          - {name: late, acme.site.sonic_key: {path: late, text: too late}, ignore_errors: true}
        - {name: job, acme.site.banner: {path: banner, text: e}, vars: {ansible_rust_twin: require}, async: 60, poll: 1, ignore_errors: true}
        - {name: typo, acme.site.banner: {path: banner, text: f}, vars: {ansible_rust_twin: Rsut}, ignore_errors: true}
        """
    )
    assert writers(tmp_path / "banner") == ["Python", "Rust", "Python", "Python"]
    assert (tmp_path / "back").read_text() == "hand back"
    assert not run["back"].get("failed")
    assert (tmp_path / "late").read_text() == "half"
    assert "Python cannot take over, as the task has made a change" in run["late"]["msg"]
    assert "is require, but Rust did not run acme.site.banner: an async job" in run["job"]["msg"]
    assert "must be python, rust, require or compare, but it is 'Rsut'" in run["typo"]["msg"]
    assert "__ansible_rust_twin" not in json.dumps(run.events)


@pytest.mark.every_release
def test_the_collections_own_actions_stay_and_reach_the_twin(version, tmp_path):
    ansible = using("twins-installed", version, tmp_path)
    ansible.env["ANSIBLE_NETWORK_GROUP_MODULES"] = "sonic"
    run = ansible.play(
        """
        - {name: rust, acme.site.stamp: {path: rust}}
        - {name: python, stamp: {path: python}, vars: {ansible_rust_twin: python}}
        - {name: rust key, sonic_key: {path: rust-key, text: other content}}
        - {name: python key, acme.site.sonic_key: {path: python-key, text: other content}, vars: {ansible_rust_twin: python}}
        - name: bypassed
          acme.site.sonic_key: {path: none, text: a}
          vars: {ansible_rust_twin: require, sonic_answers_itself: true}
          ignore_errors: true
        """,
        header="collections: [acme.site]",
    )
    assert (tmp_path / "rust").read_text() == "Stamped by Rust\n"
    assert (tmp_path / "python").read_text() == "Stamped by Python\n"
    assert [run[name]["upload_exists"] for name in ("rust", "python")] == [True, True]
    assert [run[name]["platform"] for name in ("rust key", "python key")] == ["sonic", "sonic"]
    assert (tmp_path / "rust-key").read_text() == "OTHER CONTENT"
    assert (tmp_path / "python-key").read_text() == "other content"
    assert "the collection's action plugin has not called the module" in run["bypassed"]["msg"]
    assert list((tmp_path / "remote").iterdir()) == []
    run.assert_quiet()


def test_a_platforms_action_that_imports_the_module_reaches_the_twin(tmp_path, sshd):
    root, ansible = copy_of("twins-installed", tmp_path)
    action = "from ansible_collections.ansible.netcommon.plugins.action.network import ActionModule\n"
    (root / "plugins/action/sonic.py").write_text(action)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] += f":{network_collections()}"
    ansible.env["ANSIBLE_NETWORK_GROUP_MODULES"] = "sonic"
    with router(sshd) as device:
        ansible.hosts = {"router": {**device.host, "ansible_rust_cache": str(tmp_path / "cache")}}
        run = ansible.play(
            """
            - {acme.site.sonic_key: {path: "{{ playbook_dir }}/rust", text: other content}}
            - {acme.site.sonic_key: {path: "{{ playbook_dir }}/python", text: hand back}}
            """,
            "-vvvv",
        )
    assert run.output.count("IMPORT_MODULES: running acme.site.sonic_key") == 2
    assert (tmp_path / "rust").read_text() == "OTHER CONTENT"
    assert (tmp_path / "python").read_text() == "hand back"


@pytest.mark.parametrize(
    ("lost", "reason"),
    [
        ("*.sh", "this copy of the collection lacks"),
        ("*.json", "this copy of the collection lacks"),
        ("bin/*", "This copy of acme.site lacks"),
        ("executables.json", "has no executable with that module"),
    ],
)
def test_a_damaged_copy_runs_python(tmp_path, lost, reason):
    root, ansible = copy_of("twins-installed", tmp_path)
    for path in (root / RUNTIME).glob(lost):
        path.unlink()
    run = ansible.play("- acme.site.stamp: {path: stamps}", "-vvv")
    assert (tmp_path / "stamps").read_text() == "Stamped by Python\n"
    assert reason in run.output


def test_a_debug_or_stale_executable_in_a_tarball_is_noticed(tmp_path):
    root, ansible = copy_of("twins-installed", tmp_path)
    shutil.copy(stages() / "twins" / SITE / RUNTIME / "executables.json", root / RUNTIME)
    task = "- {name: it, acme.site.banner: {path: banner, text: a}}"
    (warning,) = warnings_of(ansible.play(task))
    assert "packed with the executables of `cargo ansible build --debug`" in warning

    with open(root / "rust/src/banner.rs", "a") as source:
        source.write("// Mended.\n")
    run = ansible.play(task, check=False, ansible_rust_twin="require")
    assert "the executables are older than rust/src/banner.rs" in run["it"]["msg"]


@pytest.mark.every_release
def test_compare_is_silent_for_a_right_twin_and_leaves_the_task_alone(version, tmp_path):
    report = tmp_path / "report.jsonl"
    run = using("twins", version, tmp_path).play(
        """
        - {name: new, acme.site.sonic_key: {path: "{{ playbook_dir }}/key", text: ""}}
        - {name: altered, acme.site.sonic_key: {path: key, text: b}, diff: true}
        - {name: same, acme.site.sonic_key: {path: "{{ playbook_dir }}/key", text: b}}
        - {name: dry, acme.site.sonic_key: {path: key, text: c}, check_mode: true, diff: true}
        - {acme.site.sonic_key: {path: meant, text: other content}, vars: {ansible_rust_compare_ignore: ["{{ playbook_dir }}/meant"]}}
        """,
        ansible_rust_twin="compare",
        ansible_rust_compare_report=report,
    )
    assert [run[name]["changed"] for name in ("new", "altered", "same", "dry")] == [True, True, False, True]
    assert (tmp_path / "key").read_text() == "b"
    run.assert_quiet()
    assert (
        "tasks: 5, with differences: 0, not wholly compared: 0" in cargo_ansible("compare", "--report", report).stderr
    )


def test_a_trial_leaves_no_prediction(tmp_path):
    run = using("twins", "2.22", tmp_path).play(
        """
        - {acme.site.sonic_key: {path: key, text: a}, vars: {ansible_rust_twin: compare}}
        - {name: first, acme.site.sonic_key: {path: key, text: a}}
        - {name: second, acme.site.sonic_key: {path: key, text: a}}
        """,
        "--check",
    )
    assert run["first"]["changed"]
    assert not run["second"]["changed"]


@pytest.mark.every_release
def test_compare_names_a_wrong_twin_and_says_what_it_left_out(version, tmp_path):
    report = tmp_path / "report.jsonl"
    run = using("twins", version, tmp_path).play(
        """
        - acme.site.sonic_key: {path: a, text: other content}
        - acme.site.sonic_key: {path: b, text: other mode}
        - acme.site.sonic_key: {path: "{{ playbook_dir }}/c", text: other path}
        - {acme.site.sonic_key: {path: b, text: other content}, check_mode: true, diff: true}
        - {acme.site.sonic_key: {path: a, text: unshown}, check_mode: true}
        - {acme.site.sonic_key: {path: hushed, text: other mode}, no_log: true}
        - acme.site.banner: {path: banner, text: é}
        - acme.site.banner: {path: banner, text: é, token: hush-hush-1}
        - {acme.site.banner: {path: banner, text: é, token: hush-hush-1}, vars: {ansible_rust_compare_ignore: "stamp.changed, banner.size"}}
        - acme.site.stamp: {path: stamps}
        """,
        "-v",
        ansible_rust_twin="compare",
        ansible_rust_compare_report=report,
    )
    assert writers(tmp_path / "banner") == ["Python"] * 2
    assert (tmp_path / "stamps").read_text() == "Stamped by Python\n"
    besides_files = "not compared: what Rust would change besides files, as by a command or a request."
    found = [re.sub(r"^.*?play.yml:\d+: ", "", warning).replace(f"{tmp_path}/", "") for warning in warnings_of(run)]
    assert found == [
        "the content of a differs.",
        "the mode of b is 0600 after Python, and would be 0666 after Rust.",
        "c is a file after Python, and would be absent after Rust.",
        "c.new is absent after Python, and would be a file after Rust.",
        "the content of b differs.",
        "not compared: the content of a, which Python's dry run does not show.",
        "something differs (hidden by no_log).",
        "size differs: 2 in Python, and 1 in Rust.",
        besides_files,
        "size differs.",
        besides_files,
        "not compared: the whole task, as the Rust module has no check mode.",
    ]
    assert [event for event in run.events if event["result"].get("warnings")] == []
    for secret in ("hush-hush-1", "unshown", "hushed"):
        assert secret not in run.output + report.read_text()

    done = cargo_ansible("compare", "--report", report, check=False)
    assert done.returncode == 1
    assert "tasks: 9, with differences: 7, not wholly compared: 4" in done.stderr
    assert f"acme.site.sonic_key on local: the content of {tmp_path}/a differs" in done.stdout


def test_a_report_without_a_comparison_does_not_pass(tmp_path):
    report = tmp_path / "report.jsonl"
    task = "- acme.site.banner: {path: banner, text: a}"
    using("clone", "2.22", tmp_path).play(task, ansible_rust_twin="compare", ansible_rust_compare_report=report)
    assert writers(tmp_path / "banner") == ["Python"]
    done = cargo_ansible("compare", "--report", report, check=False)
    assert done.returncode == 1
    assert "has no executable with that module" in done.stderr
