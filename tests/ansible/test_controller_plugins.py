"""Filters, tests, lookups and actions, by fully qualified name and from the playbook layout."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import eventually
from support.ansible import Ansible
from support.builds import built

SECRET = "vaulted-4e2-value"


class Controller(Ansible):
    """Runs each task on two hosts, in parallel."""

    def __init__(self, version, folder, layout):
        super().__init__(version, folder, layout)
        self.layout = layout
        self.hosts = {"one": self.hosts["local"], "two": self.hosts["local"]}
        self.env["ANSIBLE_VAULT_PASSWORD_FILE"] = str(self.write("vault-password", "opens-the-vault"))

    def spelt(self, text):
        return text if self.layout == "collection" else re.sub(r"(larkspur\.web|tests\.probe)\.", "", text)

    def play(self, tasks, *flags, header="", **options):
        return super().play(self.spelt(tasks), *flags, header=self.spelt(header), **options)

    def evaluate(self, expressions, **options):
        """The value of each expression, by way of JSON since 2.16 has no native types."""
        tasks = [
            {"name": str(index), "debug": {"msg": f"={{{{ ({text}) | to_json }}}}"}}
            for index, text in enumerate(expressions)
        ]
        run = self.play(
            "".join(f"- {json.dumps({**task, 'ignore_errors': True})}\n" for task in tasks), hosts="one", **options
        )
        results = [run[task["name"]] for task in tasks]
        assert "Traceback" not in run.output
        return [Failure(result["msg"]) if result["failed"] else json.loads(result["msg"][1:]) for result in results]

    def check(self, expected, **options):
        assert dict(zip(expected, self.evaluate(expected, **options), strict=True)) == expected

    def leaves_no_process(self):
        def is_ours(process):
            try:
                return (
                    b"--serve" in (process / "cmdline").read_bytes()
                    and bytes(self.folder) in (process / "environ").read_bytes()
                )
            except OSError:
                return False

        return eventually(lambda: not any(map(is_ours, Path("/proc").glob("[0-9]*"))))


class Failure:
    """Equal to a failure whose message holds this one."""

    def __init__(self, message):
        self.message = message

    def __eq__(self, expected):
        return isinstance(expected, Failure) and expected.message in self.message

    def __repr__(self):
        return f"Failure({self.message!r})"


@pytest.fixture(params=["collection", "playbook"])
def ansible(request, version, tmp_path):
    return Controller(version, tmp_path, request.param)


def test_the_example_filters(ansible):
    ansible.check(
        {
            "[0, 1023, 1024, 1536, 5368709120] | map('larkspur.web.human_bytes')  | list": [
                "0 B",
                "1023 B",
                "1.0 KiB",
                "1.5 KiB",
                "5.0 GiB",
            ],
            "[1500 | larkspur.web.human_bytes(1000), '1500' | larkspur.web.human_bytes(base=1000)]": ["1.5 kB"] * 2,
            "1024 | larkspur.web.human_bytes(base=omit)": "1.0 KiB",
            "(-5) | larkspur.web.human_bytes": Failure("human_bytes expects a non-negative number, got -5"),
            "[1] | larkspur.web.human_bytes": Failure("'size' must be of type float, not list"),
            "1 | larkspur.web.human_bytes(7)": Failure("value of base must be one of: 1000, 1024, got: 7"),
            "1 | larkspur.web.human_bytes(bsae=1)": Failure("Unsupported parameters for (human_bytes) filter: bsae"),
            "1 | larkspur.web.human_bytes(1000, 2)": Failure("takes at most 1, and was given 2"),
            "pairs | larkspur.web.kv_to_dict": {"a": "1", "b": "two", "u": "http://x?a=b"},
            "['z=1', 'a=2'] | larkspur.web.kv_to_dict | list": ["z", "a"],
            "'oops' | larkspur.web.kv_to_dict": Failure("line 1 has no '=': oops"),
            "{'db': [{'Password': 1, 'user': 'u'}], 'api_key': [2]} | larkspur.web.mask_secrets": {
                "db": [{"Password": "********", "user": "u"}],
                "api_key": "********",
            },
            "[range(5) | larkspur.web.chunk(2), [] | larkspur.web.chunk(n=3)]": [[[0, 1], [2, 3], [4]], []],
            "[1] | larkspur.web.chunk(0)": Failure("chunk expects a size of at least 1, got 0"),
            "'a,b' | larkspur.web.chunk(1)": Failure("'items' must be of type list, not str"),
            "['1.2.3', '1.2', '1.0.0-rc.1+b', '01.2.3'] | select('larkspur.web.semver') | list": [
                "1.2.3",
                "1.0.0-rc.1+b",
            ],
            "'v1' is larkspur.web.semver": False,
        },
        pairs="a=1\n# c\n\nb = two\nu=http://x?a=b",
    )


@pytest.mark.every_release
def test_values_go_in_and_come_out_faithfully(ansible):
    vaulted = ansible.command("ansible-vault", "encrypt_string", "--name", "vaulted", SECRET).stdout
    ansible.write(
        "group_vars/all.yml",
        f"{vaulted}\nday: 2030-01-31\nlazy: {{a: ['{{{{ word }}}}']}}\nbroken: ['{{{{ missing }}}}']\nword: hello\ninfinite: inf\n",
    )
    ansible.check(
        {
            "lazy | tests.probe.identity": {"a": ["hello"]},
            "{'v': [vaulted]} | tests.probe.identity | to_json | length": len(SECRET) + 11,
            "missing | tests.probe.identity": Failure("'missing' is undefined"),
            "[missing] | tests.probe.identity | default('fallback')": Failure("'missing' is undefined")
            if ansible.is_before("2.19")
            else "fallback",
            "broken | tests.probe.identity": Failure("'missing' is undefined"),
            "{'a': omit, 'b': [omit, 1]} | tests.probe.identity": {"b": [1]},
            "[day, 10 ** 40, (1, 2), {'k': 1}.keys(), none, 1.5] | tests.probe.identity": [
                "2030-01-31",
                10**40,
                [1, 2],
                ["k"],
                None,
                1.5,
            ],
            "infinite | float | tests.probe.identity | string": "inf",
            "{1: 'a', '1': 'b'} | tests.probe.identity": Failure("the key 1 is not a string"),
        }
    )


@pytest.mark.every_release
def test_nothing_from_rust_is_templated_again(ansible):
    ansible.write("files/braces.txt", "{{ 6*7 }}\n")
    run = ansible.play(
        """
        - set_fact:
            direct: "{{ 0 | tests.probe.identity('<< 6*7 >>') }}"
            encoded: "{{ 0 | tests.probe.identity('<< 6*7 >>') | b64encode | b64decode }}"
            mapped: "{{ [0] | map('tests.probe.identity', '<< 6*7 >>') | join }}"
            looked_up: "{{ lookup('larkspur.web.lastline', 'braces.txt') }}"
        - {tests.probe.relay: {echo: "{{ direct }}"}, register: relayed}
        - {tests.probe.relay: {module: ansible.builtin.debug, module_args: {msg: "{{ direct }}"}}, register: named}
        - {name: read, debug: {msg: "{{ [direct, encoded, mapped, looked_up, relayed.called.text, ansible_facts.echoed, named.called.msg] }}"}}
        """,
        hosts="one",
    )
    assert run["read"]["msg"] == ["{{ 6*7 }}"] * 7


def test_the_example_lookups(ansible):
    clean = "# c\nA=1\nexport B='two words' # c\nC=\"$A {{ x }}\"\n"
    ansible.write("files/.env", clean)
    ansible.write("files/windows.env", ("\ufeff" + clean.replace("\n", "\r\n")).encode())
    ansible.write("files/wide.env", clean.encode("utf-16"))
    ansible.write("files/log.txt", "first\r\nlast\r\n \r\n\r\n")
    ansible.command("ansible-vault", "encrypt", ansible.write("files/vault.env", "A=opened\n"))
    values = ["1", "two words", "$A {{ x }}"]
    ansible.check(
        {
            "query('larkspur.web.envfile', 'A', 'B', 'C')": values,
            "query('larkspur.web.envfile', 'A', 'B', 'C', file='windows.env')": values,
            "query('larkspur.web.envfile', 'A', 'B', 'C', file='wide.env')": values,
            "[lookup('larkspur.web.envfile', 'A', 'B'), lookup('larkspur.web.envfile', 'B', wantlist=true)]": [
                "1,two words",
                ["two words"],
            ],
            "lookup('larkspur.web.envfile', 'A', file='vault.env')": "opened",
            "lookup('larkspur.web.envfile', 'Z', default='none set')": "none set",
            "lookup('larkspur.web.envfile', 'Z')": Failure("key Z is not in .env"),
            "lookup('larkspur.web.envfile', 'A', flie='x')": Failure(
                "Unsupported parameters for (envfile) lookup: flie"
            ),
            "query('larkspur.web.lastline', 'log.txt', '.env')": ["last", 'C="$A {{ x }}"'],
            "lookup('larkspur.web.lastline', 'absent.txt')": Failure("Could not find or access 'absent.txt'"),
            "query('larkspur.web.lastline', 'absent.txt', errors='ignore')": [],
            "query('tests.probe.variable', 'lazy', 'missing')": [["one"], ["one"], None, None],
            "query('tests.probe.variable', 'lazy', times=1)": [["one"]],
            "lookup('tests.probe.variable', 'broken') | default('fallback')": Failure("undefined")
            if ansible.is_before("2.19")
            else "fallback",
        },
        lazy=["{{ inventory_hostname }}"],
        broken="{{ missing }}",
        probe_copies="{{ 1 + 1 }}",
    )


@pytest.mark.every_release
def test_a_copy_without_executable_bits_runs(tmp_path):
    ansible = Controller("2.22", tmp_path, "collection")
    copy = "ansible_collections/larkspur/web"
    shutil.copytree(built("collection") / copy, tmp_path / "copy" / copy, copy_function=shutil.copyfile)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(tmp_path / "copy")
    ansible.write("files/.env", "A=1\n")
    ansible.check({"query('larkspur.web.envfile', 'A')": ["1"]})


def test_a_lookups_sources_have_ansibles_precedence(ansible):
    for source in ("ini", "env", "var", "keyword"):
        ansible.write(f"{source}.env", f"A={source}\nS={SECRET}")
    plain = "lookup('larkspur.web.envfile', 'A')"
    ansible.write("ansible.cfg", "[larkspur]\nenvfile = ini.env\n")
    assert ansible.evaluate([plain]) == ["ini"]
    ansible.env["LARKSPUR_ENVFILE"] = "env.env"
    assert ansible.evaluate([plain]) == ["env"]
    expressions = [plain, plain.replace(")", ", file='keyword.env')"), plain.replace("'A'", "'S', sensitive=true")]
    shown = SECRET if ansible.is_before("2.22") else "$REDACTED$"
    assert ansible.evaluate(expressions, larkspur_envfile="{{ 'var' }}.env") == ["var", "keyword", shown]


def test_a_path_in_ansible_cfg_is_relative_to_that_file(ansible):
    ansible.env["ANSIBLE_CONFIG"] = str(ansible.write("project/ansible.cfg", "[probe]\nfolder = secrets/token\n"))
    assert ansible.evaluate(["query('tests.probe.variable')"]) == [[str(ansible.folder / "project/secrets/token")]]


def test_a_lookups_options_are_validated_as_a_modules_are(ansible):
    ansible.env["PROBE_PIN"] = SECRET
    calls = ["query('tests.probe.variable', 'x')", "query('tests.probe.variable', 'x', pin=word)"]
    for variables in ({}, {"probe_pin": SECRET}):
        messages = [failure.message for failure in ansible.evaluate(calls, word=SECRET, **variables)]
        assert all("argument 'pin'" in message and SECRET not in message for message in messages), messages
    del ansible.env["PROBE_PIN"]
    task = "- {name: loop, debug: {msg: '{{ item }}'}, with_tests.probe.variable: [word]}"
    run = ansible.play(task, hosts="one", word="hello", probe_copies="{{ absent | default(omit) }}")
    assert [item["msg"] for item in run["loop"]["results"]] == ["hello"]


def test_controller_files_reach_a_module(ansible):
    ansible.write("templates/site.j2", '{"host":  "{{ inventory_hostname }}", "size": "{% include "part.j2" %}"}\n')
    ansible.write("templates/part.j2", ansible.spelt("{{ 1536 | larkspur.web.human_bytes }}"))
    ansible.command("ansible-vault", "encrypt", ansible.write("templates/lone.j2", "{{ 6 * 7 }}"))
    ansible.write("templates/broken.j2", "{{ missing }}")
    ansible.write("files/binary.dat", bytes(range(256)))
    ansible.write("files/text.txt", "{{ x }}")
    run = ansible.play(
        """
        - {name: dry, larkspur.web.site_config: &site {src: site.j2, dest: "{{ inventory_hostname }}.conf"}, check_mode: true}
        - {name: real, larkspur.web.site_config: *site}
        - {name: again, larkspur.web.site_config: *site}
        - larkspur.web.site_config: {src: lone.j2, dest: "{{ inventory_hostname }}.lone"}
        - {name: absent, larkspur.web.site_config: {src: absent.j2, dest: x}, ignore_errors: true, run_once: true}
        - {name: broken, larkspur.web.site_config: {src: broken.j2, dest: x}, ignore_errors: true, run_once: true}
        - {name: binary, tests.probe.receive: {parcels: [{}, {source: text.txt}]}, run_once: true}
        """,
        "--diff",
    )
    run.assert_quiet()
    changes = [{result["changed"] for result in run.by_host(name).values()} for name in ("dry", "real", "again")]
    assert changes == [{True}, {True}, {False}]
    assert (ansible.folder / "two.conf").read_text() == '{"host":  "two", "size": "1.5 KiB"}\n'
    assert run.output.count('+{"host":  "two"') == 2
    assert (ansible.folder / "one.lone").read_text() == "42"
    assert "Could not find or access 'absent.j2'" in run["absent"]["msg"]
    assert run["absent"]["msg"].endswith("on the Ansible Controller.")
    assert "'missing' is undefined" in run["broken"]["msg"]
    assert run["binary"]["bytes"] == {"binary.dat": list(range(256)), "text.txt": list(b"{{ x }}")}


def test_actions(ansible):
    ansible.write("templates/nested.j2", ansible.spelt("{{ inventory_hostname | tests.probe.identity }}"))
    ansible.write("files/new.txt", "new\n")
    for host in ansible.hosts:
        ansible.write(f"{host}.txt", f"old {host}\n")
    ansible.env["TOKEN"] = SECRET
    run = ansible.play(
        """
        - name: dry
          larkspur.web.swap_file: &swap
            src: new.txt
            dest: "{{ playbook_dir }}/{{ inventory_hostname }}.txt"
            keep: "{{ playbook_dir }}/kept/{{ inventory_hostname }}"
          check_mode: true
        - {name: untouched, stat: {path: "{{ playbook_dir }}/kept"}, run_once: true}
        - {name: real, larkspur.web.swap_file: *swap}
        - {name: again, larkspur.web.swap_file: *swap}
        - {name: nested, tests.probe.relay: {render: nested.j2, token: "{{ lookup('env', 'TOKEN') }}"}}
        - run_once: true
          ignore_errors: true
          block:
            - {name: failing, tests.probe.relay: {module: ansible.builtin.command, module_args: {cmd: sh -c "exit 4"}}}
            - {name: unknown, tests.probe.relay: {module: no.such.module}}
            - {name: rejected, tests.probe.relay: {hang: soon}}
            - {name: job, tests.probe.relay: {}, async: 5}
        """,
        "-vvv",
        header="name: \"{{ 'the parent runs filters too' | tests.probe.identity }}\"",
    )
    changes = [{result["changed"] for result in run.by_host(name).values()} for name in ("dry", "real", "again")]
    assert changes == [{True}, {True}, {False}]
    assert not run["untouched"]["stat"]["exists"]
    assert [(ansible.folder / name).read_text() for name in ("kept/two", "two.txt")] == ["old two\n", "new\n"]
    assert {host: result["rendered"] for host, result in run.by_host("nested").items()} == {"one": "one", "two": "two"}
    assert run.by_host("nested")["one"]["found"] == str(ansible.folder / "templates/nested.j2")
    assert SECRET not in run.output
    assert "relaying ********" in run.output
    assert (run["failing"]["failed"], run["failing"]["rc"], run["failing"]["changed"]) == (True, 4, True)
    assert "no.such.module" in run["unknown"]["msg"]
    assert "unable to convert to int" in run["rejected"]["msg"]
    assert "does not support async" in run["job"]["msg"]
    assert ansible.leaves_no_process()


def test_a_crash_fails_one_task(ansible):
    run = ansible.play(
        """
        - {name: soft, debug: {msg: "{{ false | tests.probe.crash }}"}, ignore_errors: true}
        - {name: hard, debug: {msg: "{{ true | tests.probe.crash }}"}, ignore_errors: true}
        - {name: hang, tests.probe.relay: {hang: 300}, timeout: 1, ignore_errors: true}
        - {name: after, debug: {msg: "{{ 'alive' | tests.probe.identity }}"}}
        """,
        hosts="one",
    )
    assert "a soft crash" in run["soft"]["msg"]
    assert "the plugin crashed with signal" in run["hard"]["msg"]
    assert run["hang"]["failed"]
    assert run["after"]["msg"] == "alive"
    assert ansible.leaves_no_process()


def test_every_plugin_is_documented_and_listed(ansible):
    expected = {
        "module": ["app_release", "config_line", "git_setting", "site_config", "swap_file", "tree_info"],
        "filter": ["chunk", "human_bytes", "kv_to_dict", "mask_secrets"],
        "test": ["semver"],
        "lookup": ["envfile", "lastline"],
    }
    collection = "larkspur.web" if ansible.layout == "collection" else "ansible.legacy"
    for kind, names in expected.items():
        done = ansible.command("ansible-doc", "--playbook-dir", ".", "-t", kind, "-l", "--json", collection)
        listed = {name.rpartition(".")[2]: summary for name, summary in json.loads(done.stdout).items()}
        assert done.stderr == ""
        assert all(listed[name] and "UNDOCUMENTED" not in listed[name] for name in names)
        assert ansible.layout != "collection" or sorted(listed) == names

    def doc(name, kind):
        return ansible.doc(ansible.spelt(f"larkspur.web.{name}"), "-t", kind)["doc"]

    assert list(doc("human_bytes", "filter")["options"]) == ["_input", "base"]
    assert "no security control" in doc("mask_secrets", "filter")["notes"][0]
    assert doc("envfile", "lookup")["options"]["file"]["env"] == [{"name": "LARKSPUR_ENVFILE"}]
    assert doc("site_config", "module")["attributes"]["action"]["support"] == "full"
    assert ansible.doc(ansible.spelt("larkspur.web.chunk"), "-t", "filter")["examples"].startswith(
        'pairs: "{{ [1, 2, 3]'
    )
    assert "_input" in doc("semver", "test")["options"]
