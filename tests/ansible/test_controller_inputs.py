"""What the controller hands to Rust: vaulted strings, files that cannot be sent, and a template's variables."""

import json
import textwrap

import pytest
from support.ansible import Ansible

MIB = 1024 * 1024
# No escaping changes this word, so it would show in any form of the secrets.
TRACE = "zq7vaultedword"


@pytest.fixture
def ansible(version, tmp_path):
    ansible = Ansible(version, tmp_path)
    ansible.env["ANSIBLE_VAULT_PASSWORD_FILE"] = str(ansible.write("vault-password", "opens-the-vault"))
    return ansible


def vaults(ansible, texts):
    paths = [ansible.write(name, text) for name, text in texts.items()]
    ansible.command("ansible-vault", "encrypt", *paths)
    return {name: path.read_text() for name, path in zip(texts, paths, strict=True)}


@pytest.mark.every_release
def test_an_error_never_shows_a_vaulted_string(ansible):
    secrets = {"simple": TRACE, "awkward": f'it\'s "{TRACE}"\\é\x01\n', "lines": f"a=1\n{TRACE}-line\n"}
    variables = "".join(
        f"{name}: !vault |\n{textwrap.indent(vault, '  ')}" for name, vault in vaults(ansible, secrets).items()
    )
    variables += "indirect: '{{ simple }}'\nnested: {inner: ['{{ awkward }}']}\n"
    variables += "locked: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3030\n"
    ansible.write("group_vars/all.yml", variables)
    expressions = [
        "[1] | larkspur.web.chunk(simple)",
        "[1] | larkspur.web.chunk(n=awkward)",
        "[1] | larkspur.web.chunk(indirect)",
        "[1] | larkspur.web.chunk(nested.inner[0])",
        "[1] | larkspur.web.chunk(awkward | trim)",
        "[1] | larkspur.web.chunk('user:' ~ simple)",
        "[1] | larkspur.web.chunk(hostvars.local.simple)",
        "[simple] | map('tests.probe.crash') | list",
        "lines | larkspur.web.kv_to_dict",
        "awkward is tests.probe.halves",
        "indirect is tests.probe.halves",
        "lookup('tests.probe.variable', 'x', copies=awkward)",
        "lookup('tests.probe.variable', 'x')",
        "lookup('larkspur.web.lastline', simple)",
    ]
    innocent = "[1] | larkspur.web.chunk('a=1')"
    tasks = [
        {"name": str(index), "debug": {"msg": f"{{{{ {expression} }}}}"}, "ignore_errors": True}
        for index, expression in enumerate([*expressions, innocent])
    ]
    run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks), "-vvv", probe_copies="{{ simple }}")

    for index, expression in enumerate(expressions):
        message = run[str(index)]["msg"]
        assert "********" in message, expression
        assert TRACE not in message, expression
    assert TRACE not in run.output
    assert "'a=1'" in run[str(len(expressions))]["msg"]


def test_a_file_that_cannot_be_sent_is_named(ansible):
    vaults(ansible, {"files/locked.txt": "text", "templates/locked.j2": "text"})
    del ansible.env["ANSIBLE_VAULT_PASSWORD_FILE"]
    for name, start, size in [
        ("huge.bin", "", 200 * 10**6),
        ("huge.vault", "$ANSIBLE_VAULT;1.1;AES256\n", 800 * MIB),
        ("half.bin", "", 96 * MIB),
        ("other-half.bin", "", 96 * MIB),
        ("binary.dat", "", 1),
    ]:
        with open(ansible.write(f"files/{name}", start), "ab") as file:
            file.truncate(size)
    run = ansible.play(
        """
        - ignore_errors: true
          block:
            - {name: huge.bin, tests.probe.receive: {parcels: [src: huge.bin]}}
            - {name: huge.vault, tests.probe.receive: {parcels: [src: huge.vault]}}
            - {name: other-half.bin, tests.probe.receive: {parcels: [src: half.bin, src: other-half.bin]}}
            - {name: locked.txt, tests.probe.receive: {parcels: [src: locked.txt]}}
            - {name: locked.j2, tests.probe.receive: {parcels: [template: locked.j2]}}
            - {name: lookup, debug: {msg: "{{ lookup('larkspur.web.lastline', 'locked.txt') }}"}}
            - {name: action, tests.probe.relay: {render: locked.j2}}
        """
    )
    for name in ("huge.bin", "huge.vault", "other-half.bin"):
        assert f"{name} is too large: a module can be sent 190 MiB" in run[name]["msg"]
    for task, path in {
        "locked.txt": "files/locked.txt",
        "locked.j2": "templates/locked.j2",
        "lookup": "files/locked.txt",
        "action": "templates/locked.j2",
    }.items():
        assert f"Could not decrypt {ansible.folder / path}" in run[task]["msg"]
        assert "no vault secrets" in run[task]["msg"]


def test_a_template_has_the_variables_that_the_template_module_gives(ansible):
    ansible.write("ansible.cfg", "[defaults]\nansible_managed = from {file}\n")
    ansible.write(
        "templates/sub/all.j2",
        "{{ ansible_managed }}|{{ template_path }}|{{ template_fullpath }}|{{ template_destpath }}\n",
    )
    ansible.write("templates/optional.j2", "to {{ template_destpath | default('nowhere') }}")
    ansible.write("files/binary.dat", "")
    run = ansible.play(
        """
        - template: &site {src: sub/all.j2, dest: !unsafe "./{{ 6 * 7 }}.conf"}
        - {name: same, larkspur.web.site_config: *site}
        - {name: action, tests.probe.relay: {render: optional.j2, dest: there}}
        - {name: nested, tests.probe.receive: {parcels: [{template: optional.j2, dest: a}]}}
        - {name: none, tests.probe.receive: {parcels: [{template: optional.j2}]}}
        - {name: several, tests.probe.receive: {parcels: [{template: optional.j2, dest: a}, {template: optional.j2, dest: b}]}}
        - {name: needed, tests.probe.receive: {parcels: [template: sub/all.j2]}, ignore_errors: true}
        """
    )
    assert not run["same"]["changed"]
    written = (ansible.folder / "{{ 6 * 7 }}.conf").read_text()
    assert written.endswith(f"|sub/all.j2|{ansible.folder}/templates/sub/all.j2|./{{{{ 6 * 7 }}}}.conf\n")
    assert run["action"]["rendered"] == "to there"
    rendered = [bytes(run[name]["bytes"]["optional.j2"]) for name in ("nested", "none", "several")]
    assert rendered == [b"to a", b"to nowhere", b"to nowhere"]
    assert "template_destpath is undefined" in run["needed"]["msg"]
