"""What was written against the release, and what its tool wrote, keeps working with this checkout."""

import json
import re
import shutil

from support import ROOT, TARGET, WORK, lacking, require, sh
from support.crate import PROTOCOL, BareCrate, Crate, contents

RELEASE = "85e8c0d"
LAYOUTS = ["collection", "playbook", "plain"]


def released_workspace(name, members):
    """A workspace of some of the release's crates, whose sources are in its folder `source`.

    Cargo tells crates apart by their path within the workspace. One folder down, the released crates can share the
    checkout's target folder, and so its compiled dependencies, without being taken for the checkout's own.
    """
    require("git")
    if sh("git", "cat-file", "-e", f"{RELEASE}^{{commit}}", cwd=ROOT, check=False).returncode != 0:
        lacking(f"needs the released commit {RELEASE}, which this clone lacks; try `git fetch --unshallow`")
    workspace = WORK / name
    source = workspace / "source"
    shutil.rmtree(workspace, ignore_errors=True)
    source.mkdir(parents=True)
    sh("git", "archive", "--output", workspace / "source.tar", RELEASE, cwd=ROOT)
    sh("tar", "-xf", workspace / "source.tar", cwd=source)

    for file in ("Cargo.toml", "Cargo.lock"):
        (source / file).rename(workspace / file)
    paths = json.dumps([f"source/{member}" for member in members])
    manifest = (workspace / "Cargo.toml").read_text()
    manifest = re.sub(r"members = \[.*?\]", f"members = {paths}", manifest, flags=re.S)
    (workspace / "Cargo.toml").write_text(manifest.replace('path = "', 'path = "source/'))
    return workspace


def cargo(*words, cwd):
    return sh("cargo", *words, "--target-dir", TARGET, cwd=cwd)


def use_the_checkouts_library(manifest):
    text, count = re.subn(
        r'^ansible-module-core = \{.*?path = "[^"]*"',
        f'ansible-module-core = {{ path = "{ROOT / "ansible-module-core"}"',
        manifest.read_text(),
        flags=re.M,
    )
    assert count > 0, text
    manifest.write_text(text)


def released_tool():
    workspace = released_workspace("released-tool", ["cargo-ansible"])
    # Under its own name it would replace the checkout's tool in the target folder.
    with open(workspace / "source/cargo-ansible/Cargo.toml", "a") as manifest:
        manifest.write('\n[[bin]]\nname = "released-tool"\npath = "src/main.rs"\n')
    cargo("build", "--bin", "released-tool", cwd=workspace)
    return TARGET / "debug/released-tool"


def test_a_tool_and_a_library_that_do_not_match_say_which_to_update(tmp_path):
    crate = BareCrate(tmp_path)
    crate.speak(PROTOCOL - 1)
    assert "update the library" in crate.error("build", "--debug")
    crate.speak(PROTOCOL + 1)
    assert "update the tool" in crate.error("build", "--debug")
    assert not crate.output.exists()


def test_the_released_tools_output_is_taken_over(tmp_path):
    tool = released_tool()
    crate = Crate(tmp_path, "acme.upgraded", tool)
    crate.edit("Cargo.toml", '"command", "files"', '"controller", "files"')
    own_files = {
        "collection": "ansible_collections/acme/upgraded/plugins/modules/mine.py",
        "playbook": "library/mine.py",
        "plain": "library/mine.py",
    }
    for layout in LAYOUTS:
        out = tmp_path / layout
        crate.tool("build", "--layout", layout, "--out", out, program=tool)
        assert any(out.glob(".cargo-ansible.*.json")) and any(out.rglob("greeting*"))
        (out / own_files[layout]).write_text("mine")

    # With the upgrade the module gets a new name, so that files go stale in every layout.
    use_the_checkouts_library(crate.folder / "Cargo.toml")
    crate.edit("src/greeting.rs", 'name = "greeting"', 'name = "hello"')
    crate.edit("src/greeting.yml", ".greeting", ".hello")
    for layout in LAYOUTS:
        upgraded, fresh = tmp_path / layout, tmp_path / f"fresh-{layout}"
        for out in (upgraded, fresh):
            crate.tool("build", "--layout", layout, "--out", out)
        assert not any(upgraded.rglob("greeting*"))
        assert contents(upgraded) == {**contents(fresh), own_files[layout]: b"mine"}
