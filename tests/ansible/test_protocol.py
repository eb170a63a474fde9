"""What a module receives from Ansible and what it sends back, as a bare binary and through the launcher."""

import base64
import json
import re
import urllib.request

import pytest
from support.ansible import Ansible
from support.builds import release_server

# No escaping changes this part of a token, and it is too long to turn up in a temporary name by chance.
TRACE = "9z3w7hq2m5xv"
TOKEN = f'tok-"{TRACE} kq/é'
PLAIN_TOKEN = f"plain-{TRACE}-token"
# The module `misbehave` learns the reversed token as a second secret.
TOKEN_TRACES = [TRACE, TRACE[::-1]]


@pytest.fixture(params=["plain", "collection"])
def ansible(request, version, tmp_path):
    ansible = Ansible(version, tmp_path, request.param)
    ansible.header = "collections: [larkspur.web, tests.probe]" if request.param == "collection" else ""
    # From the environment, since Ansible quotes the playbook around an error.
    ansible.env["TOKEN"] = TOKEN
    return ansible


def play(ansible, tasks, *flags, **variables):
    run = ansible.play(
        tasks, "-vvv", "--diff", *flags, header=ansible.header, token="{{ lookup('env', 'TOKEN') }}", **variables
    )
    assert not any(trace in run.output for trace in TOKEN_TRACES), run.output
    return run


@pytest.mark.every_release
def test_a_release_is_predicted_made_and_then_left_alone(ansible):
    with release_server(PLAIN_TOKEN) as url:
        ansible.env.update(TOKEN=PLAIN_TOKEN, RELEASE_URL=url)
        run = play(
            ansible,
            """
            - {name: dry, app_release: &release {app: shop, version: "1.10", token: "{{ token }}"}, check_mode: true}
            - {name: after dry, uri: &writes {url: "{{ url }}/writes", return_content: true}}
            - {name: real, app_release: *release}
            - {name: again, app_release: *release}
            - {name: rejected, app_release: {app: shop, state: gone, token: "{{ token }}"}, ignore_errors: true}
            - {name: refused, app_release: {app: shop, version: "2", token: "not-{{ token }}"}, ignore_errors: true}
            """,
            url=url,
        )
        assert json.load(urllib.request.urlopen(f"{url}/writes")) == 1
    run.assert_quiet()
    assert run["after dry"]["content"] == "0"
    assert [run[name]["changed"] for name in ("dry", "real", "again")] == [True, True, False]
    assert run.output.count("\n+1.10\n") == 2
    assert run["real"]["version"] == "1.10"
    assert run["rejected"]["msg"] == "value of state must be one of: present, absent, got: gone"
    assert (run["refused"]["status"], "Bearer ********" in run["refused"]["msg"]) == (401, True)
    page = ansible.doc("larkspur.web.app_release" if ansible.header else "app_release")
    assert page["doc"]["options"]["state"]["choices"] == {"present": "Deploy it.", "absent": "Take it down."}
    assert page["doc"]["attributes"]["check_mode"]["support"] == "full"
    assert page["return"]["version"]["sample"] == "1.4.2"
    assert "name: Deploy the shop" in page["examples"]


@pytest.mark.every_release
def test_awkward_values_make_the_round_trip(ansible):
    run = play(
        ansible,
        r"""
        - {name: numbers, echo: {value: [.nan, -.inf, 123456789012345678901234567890123456789012, 1.0e+30, 0644]}}
        - {name: text, echo: {text: !unsafe "a\u2028b\u0085 \U0001F600 {{ 6 * 7 }}"}, register: text}
        - {name: later, debug: {msg: "{{ [text.text, ansible_facts.echoed] }}"}}
        - {name: bytes, echo: {value: "{{ 'Y2Fm6Q==' | b64decode }}"}}
        - {name: bytes as text, echo: {text: "{{ 'Y2Fm6Q==' | b64decode }}"}, ignore_errors: true}
        - {name: pairs, echo: text=yes value=1}
        - {name: unsupported, misbehave: {way: panic, token: "{{ token }}"}, check_mode: true}
        """,
    )
    run.assert_quiet()
    assert run["numbers"]["seen"] == "[NaN, -Infinity, 123456789012345678901234567890123456789012, 1e+30, 420]"
    assert run["numbers"]["value"][2] == 123456789012345678901234567890123456789012
    assert run["later"]["msg"] == ["a\u2028b\u0085 \U0001f600 {{ 6 * 7 }}"] * 2
    assert (run["bytes"]["seen"], run["bytes"]["value"]) == ('"caf\\udce9"', "caf\ufffd")
    assert "'text' must be valid UTF-8" in run["bytes as text"]["msg"]
    assert (run["pairs"]["text"], run["pairs"]["value"]) == ("yes", "1")
    assert run["unsupported"]["skipped"]
    assert run["unsupported"]["msg"] == "remote module (misbehave) does not support check mode"


@pytest.mark.every_release
def test_every_way_of_going_wrong_gives_one_masked_result(ansible):
    ways = ["panic", "thread_panic", "stray", "exit", "overflow", "fail_after_change", "leak", "command"]
    tasks = [
        f'- {{name: {way}, misbehave: {{way: {way}, token: "{{{{ token }}}}"}}, ignore_errors: true}}' for way in ways
    ]
    run = play(ansible, "\n".join(tasks))
    assert [way for way in ways if not run[way]["failed"]] == ["stray", "leak"]
    assert run["panic"]["msg"].startswith("panicked at ")
    assert run["panic"]["msg"].endswith('cannot use "********"')
    assert run["thread_panic"]["msg"].endswith("cannot use ********")
    assert "printed ********" in run["stray"]["module_stdout"]
    assert run["stray"]["module_stderr"] == "child ********\n"
    assert "called exit" in run["exit"]["msg"]
    assert "stack overflow" in run["overflow"]["msg"]
    assert run["fail_after_change"]["changed"]
    assert run["fail_after_change"]["msg"] == "cannot read the key: No such file or directory (os error 2)"
    assert not (ansible.folder / run["fail_after_change"]["scratch"]).exists()
    assert "-<secret 1>\n+<secret 2>\n" in run.output
    assert 'warned "********" ********' in run.output
    assert "deprecated ********" in run.output
    assert (run["command"]["rc"], run["command"]["stderr_lines"]) == (3, ["********"])


@pytest.mark.every_release
def test_debug_lines_and_the_place_of_a_failure_are_shown_when_asked_for(ansible):
    ansible.env["ANSIBLE_DISPLAY_TRACEBACK"] = "error"
    run = play(
        ansible,
        """
        - {name: shown, misbehave: &debug {way: debug, token: "{{ token }}"}}
        - {name: hidden, misbehave: *debug, no_log: true}
        - {name: failing, misbehave: {way: command, token: "{{ token }}"}, ignore_errors: true}
        """,
    )
    run.assert_quiet()
    assert run.output.count('"given ********, found ********"') == 1
    assert len(re.findall(r"true '\*+': exit code 0 in [\d.]+[mµ]?s", run.output)) == 1
    assert re.search(r": sh failed with exit code 3 in [\d.]+", run.output)
    assert re.search(r"failed at \S*src/protocol.rs:\d+:\d+", run.output)


@pytest.mark.every_release
def test_notices_reach_the_user(ansible):
    run = play(ansible, "- {name: old, echo: {old: 1, words: 1.10, value: {__ansible_type: Nope}}}")
    output = " ".join(run.output.split())
    assert "Param 'old' is deprecated" in output
    assert "Alias 'words' is deprecated" in output
    assert "from collection 'tests.probe' version 9.0.0" in output or "from tests.probe in version 9.0.0" in output
    assert "Put the value in quotes" in output
    assert run["old"]["value"] == {"__ansible_type_": "Nope"}


@pytest.mark.every_release
def test_secrets_are_masked_by_whoever_can(ansible):
    run = play(
        ansible,
        """
        - {echo: {token: "{{ token }}", text: "is {{ token }}", value: "{{ token | b64encode }}"}, register: echoed_back}
        - {name: registered, debug: {msg: "{{ echoed_back.text == 'is ' ~ token }}"}}
        - {debug: {var: echoed_back}}
        """,
    )
    run.assert_quiet()
    assert base64.b64encode(TOKEN.encode()).decode().rstrip("=") not in run.output
    assert run["registered"]["msg"] is (not ansible.is_before("2.22"))
    assert ("is ********" if ansible.is_before("2.22") else "is $REDACTED$") in run.output


def test_documentation_survives_yaml(ansible):
    doc = ansible.doc("tests.probe.awkward" if ansible.header else "awkward")["doc"]
    options = doc["options"]
    assert options["spelling"]["choices"] == [
        *["no", "ON", "1.10", "0644", "null", "2030-01-31"],
        "a: #b \"\"\" ''' \\ \u2028é\0",
    ]
    assert [options["spelling"][key] for key in ("default", "aliases", "description")] == ["no", ["null"], ["no"]]
    assert options["on"]["default"] == 1e30
    assert doc["short_description"] == "Have documentation that is hard to write down: all of it"
    assert doc["description"] == [
        r"Set O(spelling=no) or run V(f(x\)), as L(the guide,https://example.com/guide) and U(https://example.com) say.",
        r'C(echo "\n")',
    ]
    assert options["speed"]["choices"] == {
        "fast": "Like V(careful), but B(faster).",
        "careful": "Checks O(rules[].port).",
    }
    assert options["rules"]["suboptions"]["label"]["description"] == ["Depends on O(rules[].port)."]
    assert doc["attributes"]["check_mode"]["support"] == "none"
