"""What was written against the release, and what its tool wrote, keeps working with this checkout."""

import json
import re
import shutil

from support import ROOT, TARGET, WORK, lacking, require, sh
from support.ansible import Ansible
from support.crate import Crate, contents

RELEASE = "85e8c0d"
LOOKUP = """
use ansible_module_core::controller::{Controller, Lookup, LookupContext};
use ansible_module_core::prelude::*;

/// Give the names.
#[derive(ModuleArgs)]
#[module(name = "names")]
struct Names {
    /// Names.
    #[arg(env = "NAMES", var = "the_names")]
    names: Vec<String>,
}

impl Lookup for Names {
    type Term = String;
    type Item = String;

    fn run(self, _: Vec<String>, _: &mut LookupContext, _: &Controller) -> Result<Vec<String>> {
        Ok(self.names)
    }
}
"""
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


def test_the_released_example_passes_its_own_tests():
    workspace = released_workspace("released-example", ["examples/larkspur-web"])
    use_the_checkouts_library(workspace / "Cargo.toml")
    shutil.copy(ROOT / "Cargo.lock", workspace)

    done = cargo("test", "--package", "larkspur-web", cwd=workspace)

    sources = (workspace / "source/examples/larkspur-web").rglob("*.rs")
    written = sum(source.read_text().count("#[test]") for source in sources)
    assert f"test result: ok. {written} passed" in done.stdout


def only_the_tool_is_new(crate, folder):
    """A crate that depends on a git revision stays on the released library."""
    crate.edit("src/main.rs", "Greeting])", "Greeting], lookups: [Names])")
    crate.edit("src/main.rs", "mod greeting;", f"mod greeting;\n{LOOKUP}")
    crate.tool("build")
    ansible = Ansible("2.22", folder, None)
    ansible.env.update(ANSIBLE_COLLECTIONS_PATH=str(crate.folder / "target/ansible"), NAMES="a, b")
    ansible.env["ANSIBLE_VAULT_PASSWORD_FILE"] = str(ansible.write("vault-password", "opens-the-vault"))
    vaulted = ansible.command("ansible-vault", "encrypt_string", "--name", "vaulted", "zq7vaulted").stdout
    blank = ansible.command("ansible-vault", "encrypt_string", "--name", "blank", " ").stdout
    ansible.write("group_vars/all.yml", f"{vaulted}\n{blank}")
    run = ansible.play(
        """
        - {name: vault, debug: {msg: "{{ query('acme.upgraded.names', names={'a': vaulted}) }}"}, ignore_errors: true}
        - {name: plain, debug: {msg: "{{ query('acme.upgraded.names', misspelt=1) }}"}, ignore_errors: true}
        - {name: env, acme.upgraded.greeting: {path: hi.txt, name: "{{ query('acme.upgraded.names') | join('+') }}"}}
        - {name: var, debug: {msg: "{{ query('acme.upgraded.names') }}"}, vars: {the_names: [c]}}
        - {name: sandbox, acme.upgraded.greeting: {path: hi.txt}, check_mode: true, vars: {ansible_rust_sandbox: true}, ignore_errors: true}
        """
    )
    assert (run["env"]["greeting"], run["var"]["msg"]) == ("Hello, a+b!", ["c"])
    assert "could quote vaulted text is not shown" in run["vault"]["msg"] and "zq7vaulted" not in run.output
    assert "misspelt" in run["plain"]["msg"] and "is not shown" not in run["plain"]["msg"]
    assert "which has no sandbox" in run["sandbox"]["msg"]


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

    only_the_tool_is_new(crate, tmp_path)

    # With the upgrade the module gets a new name, so that files go stale in every layout.
    use_the_checkouts_library(crate.folder / "Cargo.toml")
    crate.tool("build", "--out", tmp_path / "only-the-library-is-new", program=tool)
    crate.edit("src/greeting.rs", 'name = "greeting"', 'name = "hello"')
    crate.edit("src/greeting.yml", ".greeting", ".hello")
    for layout in LAYOUTS:
        upgraded, fresh = tmp_path / layout, tmp_path / f"fresh-{layout}"
        for out in (upgraded, fresh):
            crate.tool("build", "--layout", layout, "--out", out)
        assert not any(upgraded.rglob("greeting*"))
        assert contents(upgraded) == {**contents(fresh), own_files[layout]: b"mine"}
