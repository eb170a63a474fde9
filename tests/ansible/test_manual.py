"""The tutorial and the demo, run as they are written."""

import os
import re

import pytest
from support import ROOT, sh, turn, venv
from support.ansible import Ansible
from support.builds import QUICK, debug_programs


def test_the_tutorial(tmp_path):
    blocks = re.findall(r"(?:`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    assert all(path or language == "sh" for path, language, _ in blocks)
    script = "".join(f"cat >{path} <<'END'\n{text}END\n" if path else text for path, _, text in blocks)
    # The dependencies that are compiled already.
    script = script.replace("cd flags\n", f"cd flags\ncp {ROOT}/Cargo.lock .\n")
    env = Ansible("2.22", tmp_path, None).env
    env.update(
        QUICK,
        PATH=f"{debug_programs()}:{env['PATH']}",
        ANSIBLE_RUST_CACHE=str(tmp_path / "cache"),
    )
    done = sh("bash", "-ec", script, cwd=tmp_path, env=env)
    assert re.search(r"\+10\n.*would change: flag", done.stdout, re.S)
    assert "2 passed" in done.stdout
    assert "Share of users who get it." in done.stdout
    no_repository = "Galaxy would refuse this collection: `package.repository` is not set"
    assert set(re.findall("warning: (.*)", done.stderr)) == {no_repository}
    assert (tmp_path / "search").read_text() == "10\n"


@pytest.mark.parametrize("builds_tool", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_the_demo(builds_tool):
    venv("latest")
    arguments = [] if builds_tool else [debug_programs()]
    with turn("demo"):
        done = sh(ROOT / "examples/demo", *arguments, env={**os.environ, **QUICK, "ANSIBLE_NOCOLOR": "1"})
    steps = done.stdout.split("\n==== ")[2:]
    expected = [
        "+1.10",
        "changed=1",
        "changed=0",
        "-port=80\n+port=443\n tls=on",
        "must be one of: present, absent",
        "Deploy a release|Reads the live version",
    ]
    assert all(re.search(text.replace("+", r"\+"), step) for text, step in zip(expected, steps, strict=True)), steps
    assert not any("WARNING" in step or "demo-token" in step for step in steps)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or anchor in anchors(target), (page, anchor)
