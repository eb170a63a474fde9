"""`cargo ansible`, on crates outside the checkout."""

import json
import os
import shutil
import tarfile

import pytest
from support import ROOT, TARGET, require_success, sh
from support.ansible import Ansible
from support.builds import QUICK, built, cargo_ansible
from support.crate import Crate, contents

COLLECTION = "target/ansible/ansible_collections/acme/{}"


def test_build_replaces_only_what_it_generated(tmp_path):
    crate = Crate(tmp_path, "acme.rebuilt")
    out, collection = crate.folder / "target/ansible", crate.folder / COLLECTION.format("rebuilt")
    for name, text in {
        "roles/web/tasks/main.yml": "[]\n",
        "meta/runtime.yml": "action_groups: {all: [extra]}\n",
    }.items():
        (crate.folder / name).parent.mkdir(parents=True)
        (crate.folder / name).write_text(text)
    assert "static, " in crate.tool("build").stderr
    first = contents(out)
    assert (collection / "roles/web/tasks/main.yml").exists()
    assert "- greeting\n    - extra" in (collection / "meta/runtime.yml").read_text()
    os.utime(crate.folder / "src/main.rs")
    crate.tool("build", "--out", tmp_path / "again")
    assert contents(tmp_path / "again") == first

    (collection / "plugins/modules/mine.py").write_text("mine")
    for name in ("src/greeting.rs", "src/greeting.yml"):
        crate.edit(name, *(('name = "greeting"', 'name = "hello"') if name.endswith("rs") else (".greeting", ".hello")))
    before = collection.stat().st_ino
    crate.tool("build")
    assert collection.stat().st_ino != before
    assert sorted(path.name for path in (collection / "plugins/modules").iterdir()) == ["hello.py", "mine.py"]
    assert len(list(collection.glob("plugins/plugin_utils/*/bin/*"))) == 1

    (collection / "plugins/modules/hello.py").write_text("edited")
    edited = contents(out)
    assert "plugins/modules/hello.py" in crate.error("build")
    assert contents(out) == edited
    (crate.folder / "library").mkdir()
    (crate.folder / "library/hello").write_text("mine")
    assert "library/hello" in crate.error("build", "--layout", "plain", "--out", ".")

    (crate.folder / "library/hello").unlink()
    crate.tool("build", "--layout", "plain", "--out", ".")
    ansible = Ansible("2.22", crate.folder, None)
    assert ansible.play("- {name: hello, hello: {path: hi.txt}}")["hello"]["greeting"] == "Hello, world!"
    assert ansible.doc("hello")["doc"]["options"]["name"]["default"] == "world"
    crate.tool("build", "--layout", "playbook", "--out", ".")
    assert sorted(path.name for path in (crate.folder / "library").iterdir()) == ["hello.py"]

    crate.edit("Cargo.toml", 'name = "rebuilt"', 'name = "renamed"')
    crate.edit("src/greeting.yml", "rebuilt", "renamed")
    assert ".cargo-ansible.acme.rebuilt.library.json lists" in crate.error(
        "build", "--layout", "playbook", "--out", "."
    )


def test_the_record_of_the_first_release_is_still_read(tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/gone").write_text("")
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    (tmp_path / ".cargo-ansible.tests.probe.library.json").write_text(
        json.dumps({"format": 1, "files": {"library/gone": [empty]}})
    )
    built("plain")
    done = cargo_ansible(
        "build", "--manifest-path", ROOT / "tests/probe/Cargo.toml", "--layout", "plain", "--out", tmp_path
    )
    assert not (tmp_path / "library/gone").exists()
    assert "Ansible has a filter `unique`" in done.stderr
    assert "left out the action relay" in done.stderr


def test_build_stops_at_what_the_compiler_cannot_see(tmp_path):
    crate = Crate(tmp_path, "acme.rotten")
    (crate.folder / "src/greeting.yml").write_text(
        """
- {name: templated, acme.rotten.greeting: {address: "{{ a }}", path: "{{ p }}", unsafe_writes: "{{ u }}"}}
- {name: pairs, greeting: "address=::1 path={{ a | b('c d') }} unsafe_writes=yes"}
- hosts: all
  module_defaults: {acme.rotten.greeting: {path: x}}
  tasks:
    - {name: defaulted, acme.rotten.greeting: }
    - block: [{name: misspelt, acme.rotten.greeting: {nmae: x}}]
- {name: incomplete, acme.rotten.greeting: {name: x}}
- acme.rotten.greting: {}
- {name: partly known, acme.rotten.greeting: {path: "{{ p }}", address: "::1", rules: [{port: 70000}]}}
"""
    )
    field = '    /// Text.\n    #[arg(default = "here")]\n    address: std::net::IpAddr,\n'
    crate.edit("src/greeting.rs", "    /// Whom", field + "    /// Text.\n    rules: Option<Vec<Rule>>,\n    /// Whom")
    crate.edit(
        "src/greeting.rs", "impl Module", "#[derive(ModuleArgs)]\nstruct Rule {\n/// Text.\nport: u16 }\nimpl Module"
    )
    problems = crate.error("build").partition("have mistakes:\n")[2].splitlines()
    expected = [
        "default of `address` is refused",
        "acme.rotten.greting, which does not exist",
        '"misspelt" is refused: Unsupported',
        "missing required arguments: path",
        "argument 'port': it must be an integer from 0 to 65535",
    ]
    assert all(any(text in problem for problem in problems) for text in expected), problems
    assert not any(name in "".join(problems) for name in ("templated", "pairs"))
    assert not (crate.folder / "target/ansible").exists()


def test_mistakes_in_the_set_up_get_their_remedy(tmp_path):
    crate = Crate(tmp_path, "acme.setup")
    assert "rustc knows no target" in crate.error("build", "--target", "s390-unknown-linux-gnu")
    assert "Linux, macOS or FreeBSD" in crate.error("build", "--target", "x86_64-pc-windows-gnu")
    assert "is not an empty folder" in crate.error("new", ".", "--collection", "a.b")
    assert "is no collection name" in crate.error("new", "other", "--collection", "My-Co.web")
    assert crate.tool("build", "--nope", check=False).returncode == 2
    assert "--manifest-path" in crate.tool("completions", "bash").stdout
    assert "IMPORTED" in crate.tool("port", "--help").stdout
    crate.edit("Cargo.toml", 'name = "setup"', 'nmae = "setup"')
    assert "unknown field `nmae`" in crate.error("build")
    crate.edit("Cargo.toml", 'nmae = "setup"', 'name = "setup"\nrepository = "https://example.com"')
    assert "move `repository` from [package.metadata.ansible] to [package]" in crate.error("build")


@pytest.mark.parametrize("program", ["cargo ansible", "cargo-ansible"])
def test_bash_completes(program):
    press_tab = f"""
        COMP_WORDS=({program} build --layout p) && COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        [[ $(complete -p $COMP_WORDS) =~ -F\\ ([^ ]+) ]] && ${{BASH_REMATCH[1]}} $COMP_WORDS p --layout
        echo ${{COMPREPLY[@]}}
    """
    assert sh("bash", "-c", cargo_ansible("completions", "bash").stdout + press_tab).stdout == "playbook plain\n"


def test_run_and_doc(tmp_path):
    crate = Crate(tmp_path, "acme.ran")
    dry = crate.tool("run", "greeting", "path=out.txt", "name=a=b", "--check", "--diff").stdout
    assert "+Hello, a=b!\nwould change: greeting\n" in dry
    assert not (crate.folder / "out.txt").exists()
    (crate.folder / "args.yml").write_bytes("\ufeff---\r\npath: out.txt\r\nmode: 0640\r\nname: overridden\r\n".encode())
    result = json.loads(crate.tool("run", "acme.ran.greeting", "args.yml", "{name: you}", "--json").stdout)
    assert result == {"changed": True, "failed": False, "greeting": "Hello, you!"}
    assert (crate.folder / "out.txt").stat().st_mode & 0o777 == 0o640
    failed = crate.tool("run", "greeting", check=False, env={"CLICOLOR_FORCE": "1"})
    assert (failed.returncode, "\x1b[" in failed.stdout, "missing required arguments: path" in failed.stdout) == (
        1,
        True,
        True,
    )
    assert (
        "\x1b[" not in crate.tool("run", "greeting", check=False, env={"CLICOLOR_FORCE": "1", "NO_COLOR": "1"}).stdout
    )
    assert "neither key=value nor a file" in crate.error("run", "greeting", "path")
    assert "lists: greeting" in crate.error("doc", "nope")
    assert crate.tool("doc", "greeting").stdout.startswith("DOCUMENTATION:\n  module: greeting\n")
    spec = json.loads(crate.tool("doc", "greeting", "--format", "spec").stdout)
    assert (spec["argument_spec"]["path"], spec["supports_check_mode"]) == ({"type": "path", "required": True}, True)


def test_a_crate_without_the_controller_takes_any_expression_and_no_filter(tmp_path):
    """Such a crate's derives are built on the smaller syn, unlike any in the workspace."""
    crate = Crate(tmp_path, "acme.lean")
    default = '["a"].map(|key| (key, 1)).into_iter().collect::<std::collections::BTreeMap<_, _>>().len()'
    crate.edit(
        "src/greeting.rs",
        "    /// Whom",
        f'/// Text.\n#[arg(default = {default}, alias = "n")]\ncount: usize,\n/// Whom',
    )
    spec = json.loads(crate.tool("doc", "greeting", "--format", "spec").stdout)
    assert spec["argument_spec"]["count"] == {"type": "int", "default": 1, "aliases": ["n"]}

    crate.edit(
        "src/main.rs", "mod greeting;", "mod greeting;\n#[ansible_module_core::filter]\nfn same(it: u8) -> u8 { it }"
    )
    assert "needs the feature `controller`" in crate.error("doc", "greeting")


def test_galaxy_installs_the_tarball(version, tmp_path):
    ansible = Ansible(version, tmp_path, None)
    ansible.command(
        "ansible-galaxy", "collection", "install", "--offline", built("collection") / "larkspur-web-1.0.0.tar.gz"
    )
    ansible.command("ansible-galaxy", "collection", "verify", "--offline", "larkspur.web")
    run = ansible.play(
        '- {name: line, larkspur.web.config_line: {path: f, create: true, line: "{{ 1024 | larkspur.web.human_bytes }}"}}'
    )
    assert run["line"]["changed"]
    assert (tmp_path / "f").read_text() == "1.0 KiB\n"
    listing = ansible.command("ansible-doc", "-l", "larkspur.web")
    assert (len(listing.stdout.splitlines()), listing.stderr) == (6, "")


@pytest.mark.thorough
@pytest.mark.parametrize("source", ["git", "package"])
def test_an_installed_tool_takes_an_empty_folder_to_a_playbook(tmp_path, source):
    require_success("a Git checkout", "git", "-C", ROOT, "rev-parse")
    origin = tmp_path / "origin"
    env = {**os.environ, **QUICK}
    files = sh("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout.splitlines()
    for name in filter(lambda name: (ROOT / name).exists(), files):
        (origin / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, origin / name)
    install = ["cargo", "install", "--debug", "--root", tmp_path]
    if source == "git":
        for words in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test"],
        ):
            sh("git", *words, cwd=origin)
        sh(*install, "--locked", "--git", origin.as_uri(), "cargo-ansible", env=env)
        dependency = f'git = "{origin.as_uri()}"'
    else:
        crates = ["ansible-module-derive", "ansible-module-core", "cargo-ansible"]
        sh("cargo", "package", "--no-verify", *(f"--package={name}" for name in crates), cwd=origin, env=env)
        shutil.rmtree(origin)
        unpacked = {}
        for name in crates:
            (package,) = (TARGET / "package").glob(f"{name}-*.crate")
            with tarfile.open(package) as archive:
                archive.extractall(tmp_path)
            unpacked[name] = tmp_path / package.stem
            assert (unpacked[name] / "LICENSE-MIT").exists()
        # Stands in for the registry, where the crates will find each other.
        (tmp_path / ".cargo").mkdir()
        patches = "".join(f'{name} = {{ path = "{unpacked[name]}" }}\n' for name in crates[:-1])
        (tmp_path / ".cargo/config.toml").write_text(f"[patch.crates-io]\n{patches}")
        sh(*install, "--path", unpacked["cargo-ansible"], env=env)
        dependency = f'path = "{unpacked["ansible-module-core"]}"'

    env["PATH"] = f"{tmp_path / 'bin'}:{env['PATH']}"
    folder = tmp_path / "empty"
    folder.mkdir()
    sh(tmp_path / "bin/cargo-ansible", "new", ".", "--collection", f"acme.from_{source}", cwd=folder, env=env)
    assert dependency in (folder / "Cargo.toml").read_text()
    sh(tmp_path / "bin/cargo-ansible", "build", cwd=folder, env=env)
    output = Ansible("2.22", folder, None).command("ansible-playbook", "playbook.yml").stdout
    assert "Hello, Ansible!" in output
    assert "changed=1" in output
