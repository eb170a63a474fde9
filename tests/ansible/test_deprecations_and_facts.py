"""Renamed and deprecated plugins, facts and free-form results, and an action that reads a module's output."""

import json
import re

import pytest
from support import VERSIONS
from support.ansible import Ansible

SECRET = "open-sesame-4e2"


def as_one_line(text):
    return " ".join(text.split())


def deprecations(run):
    """Each one that was shown. Releases before 2.19 wrap them."""
    return [as_one_line(text) for text in re.findall(r"\[DEPRECATION WARNING\]: (.*?)(?=\n\S*\[|\Z)", run.output, re.S)]


@pytest.mark.every_release
def test_former_names_run_and_deprecations_show(ansible):
    run = ansible.play(
        """
        - {name: renamed, tests.probe.census: {}}
        - {name: deprecated name, tests.probe.poll: {racks: 2}}
        - {name: job, tests.probe.census: {racks: 3}, async: 20, poll: 1}
        - {name: action, tests.probe.order: {}}
        - {name: filter, debug: {msg: "{{ 'a' | tests.probe.yell }}"}}
        - {name: retired, tests.probe.retired: {}}
        """,
        header="module_defaults: {tests.probe.survey: {racks: 9}}",
    )
    racks = [run[name]["ansible_facts"]["site_racks"] for name in ("renamed", "deprecated name", "job")]
    assert racks == [9, 2, 3]
    assert (run["action"]["doubled"], run["filter"]["msg"]) == (8, "A")

    shown = deprecations(run)
    for advice, removal in [
        ("Use tests.probe.survey instead.", "3.0.0"),
        ("Use tests.probe.commission instead.", "2099-01-31"),
        ("Use tests.probe.shout instead.", "5.0.0"),
        ("It does nothing. Use tests.probe.survey.", "4.0.0"),
    ]:
        assert any(advice in text and removal in text for text in shown), run.output
    assert "poll has been deprecated" in run.output
    assert "census has been deprecated" not in run.output


@pytest.mark.every_release
def test_a_deprecated_value_warns_only_where_it_is_used(ansible):
    task = "- {name: retired, tests.probe.retired: {}, register: old}\n"
    unused = deprecations(ansible.play(task + "- {debug: {msg: '{{ old.racks }}'}}"))
    (own,) = [text for text in unused if "Cabinets are going. Buy racks." in text]
    assert "acme.rooms" in own
    assert "8.0.0" in own
    assert not any("return value" in text for text in unused)

    run = ansible.play(task + "- {name: used, debug: {msg: '{{ old.cabinets + 1 }} {{ old.room.name }}'}}")
    assert run["used"]["msg"] == "5 cellar"
    for words in [
        ("return value 'cabinets' of retired is deprecated", "tests.probe", "7.0.0"),
        ("return value 'room.name' of retired is deprecated", "acme.rooms", "2098-01-31"),
    ]:
        is_shown = any(all(word in text for word in words) for text in deprecations(run))
        assert is_shown != ansible.is_before("2.19"), run.output


def test_ansible_doc_marks_a_plugins_deprecated_option(ansible):
    options = ansible.doc("tests.probe.variable", "--type", "lookup")["doc"]["options"]
    deprecated = options["depth"]["deprecated"]
    assert (deprecated["version"], deprecated["collection_name"]) == ("6.0.0", "tests.probe")
    assert "deprecated" not in options["copies"]
    assert "6.0.0" in ansible.command("ansible-doc", "--type", "lookup", "tests.probe.variable").stdout


def test_ansible_doc_shows_a_modules_life(ansible):
    names = ["tests.probe.survey", "tests.probe.retired"]
    survey, retired = map(json.loads(ansible.command("ansible-doc", "--json", *names).stdout).get, names)

    assert retired["doc"]["deprecated"] == {
        "removed_in": "4.0.0",
        "removed_from_collection": "tests.probe",
        "why": "It does nothing.",
        "alternative": "Use M(tests.probe.survey).",
    }
    diff_mode = retired["doc"]["attributes"]["diff_mode"]
    assert (diff_mode["support"], diff_mode["details"]) == ("partial", ["It shows nothing."])
    assert survey["doc"]["short_description"] == "Survey a site"
    assert survey["doc"]["seealso"] == [
        {"module": "ansible.builtin.setup", "description": "Gathers the other facts."},
        {"plugin": "ansible.builtin.env", "plugin_type": "lookup"},
        {"name": "The guide", "link": "https://example.org/guide", "description": "The guide"},
    ]
    assert list(survey["doc"]["options"]["extra"]["suboptions"]) == ["colour"]
    assert list(survey["return"]["ansible_facts"]["contains"]) == ["site_racks"]

    page = as_one_line(ansible.command("ansible-doc", *names).stdout)
    assert "DEPRECATED: Reason: It does nothing." in page
    assert "SEE ALSO" in page
    assert "This option is deprecated, and will be removed in version 2.0.0." in page
    assert "This value is deprecated, and will be removed in version 7.0.0." in page


def test_facts_and_free_form_keys(ansible):
    ansible.write("token", SECRET)
    run = ansible.play(
        """
        - name: plain
          tests.probe.survey: {extra: {colour: red, changed: true, failed: true, failed_when_result: true}}
          register: plain
        - name: seen
          debug: {msg: "{{ ansible_facts.site_racks }} {{ ansible_facts.site_surveyed }} {{ 'update' in plain }}"}
        - {name: choice, tests.probe.survey: {update_password: on_create}}
        - {name: secret, tests.probe.survey: {token: "{{ lookup('file', 'token') }}"}}
        - {name: job, tests.probe.survey: {extra: {started: 1}}, async: 20, poll: 1}
        """,
        "-v",
    )
    plain = run["plain"]
    assert (plain["colour"], plain["changed"], plain["returned_changed"]) == ("red", False, True)
    assert run["seen"]["msg"] == "4 True False"
    assert run["choice"]["update"] == "on_create"
    assert "no_log" not in run.output
    assert '"for ' in run.output
    assert SECRET not in run.output
    assert run["job"]["returned_started"] == 1


def test_an_action_reads_a_modules_output(ansible):
    run = ansible.play(
        """
        - {name: defaults, tests.probe.commission: {}}
        - name: given
          tests.probe.commission: {survey: {racks: 5, extra: {colour: red, stdout: text}}}
          environment: {COMMISSION_PATH: "$SITE/{{ 1 + 1 }}", SITE: 7}
        - ignore_errors: true
          block:
            - {name: failed, tests.probe.commission: {survey: {status: 503}}}
            - {name: misspelt, tests.probe.commission: {survey: {rack: 1}}}
            - {name: skipped, tests.probe.commission: {retired: true}, check_mode: true}
        """
    )
    defaults, given = run["defaults"], run["given"]
    assert (defaults["doubled"], defaults["extra"], defaults["path"]) == (8, {}, None)
    assert (given["doubled"], given["extra"], given["path"]) == (10, {"colour": "red", "stdout": "text"}, "7/2")
    assert given["ansible_facts"] == {"site_racks": 5, "site_surveyed": True}
    assert (run["failed"]["msg"], run["failed"]["status"]) == ("survey failed: the site is closed", 503)
    assert not {"error_changed", "error_failed", "error_msg", "error_warnings"} & set(run["failed"])
    assert "Unsupported parameters for (survey) module: rack" in run["misspelt"]["msg"]
    assert run["skipped"]["msg"] == "retired was skipped: remote module (retired) does not support check mode"


def test_fact_gathering_shows_the_task_to_write_instead(ansible):
    gather = "- {name: gather, gather_facts: {}, ignore_errors: true}"
    run = ansible.play(gather, ansible_facts_modules=["tests.probe.survey"])
    explanation, task = run["gather"]["failed_modules"]["tests.probe.survey"]["msg"].split("\n", 1)
    assert "ansible_facts_modules" in explanation
    assert ansible.play(task)["Run tests.probe.survey"]["ansible_facts"]["site_racks"] == 4


def test_a_plain_module_gathers_facts_alone_and_beside_setup(tmp_path):
    ansible = Ansible(VERSIONS[-1], tmp_path, "plain")
    run = ansible.play(
        """
        - {name: alone, gather_facts: {}, vars: {ansible_facts_modules: [survey]}}
        - name: beside
          gather_facts: {gather_subset: "!all,!min,user"}
          vars: {ansible_facts_modules: [setup, survey]}
        """
    )
    assert run["alone"]["ansible_facts"]["site_racks"] == 4
    assert {"site_racks", "ansible_user_id"} <= set(run["beside"]["ansible_facts"])
