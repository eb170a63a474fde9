"""Moving a Python collection to Rust: `init`, what the build writes, accepting twins, and going back."""

import json
import os
import re
import shutil

import pytest
from support import ROOT, require, require_root, sh, venv
from support.ansible import Ansible
from support.builds import QUICK, cargo_ansible, debug_programs
from support.crate import BareCrate, contents
from support.existing_collection import (
    RUNTIME,
    SITE,
    Collection,
    copy_of,
    play_each_spelling,
    stages,
    using,
    warnings_of,
    writers,
)
from support.sanity import sanity

NO_MODULES = "ansible_module_core::main!(modules: []);"


def twins(folder):
    collection = Collection(folder, stages() / "twins" / SITE)
    # Tests share a target folder, where an executable is known by its name alone.
    collection.edit("Cargo.toml", '"acme-site"', f'"{folder.name}"')
    return collection


def test_the_twins_add_files_and_lines_and_change_nothing():
    root = stages() / "twins" / SITE
    rows = [line.split("\t") for line in sh("git", "diff", "--numstat", "HEAD~", cwd=root).stdout.splitlines()]
    assert {removed for _, removed, _ in rows} == {"0"}
    outside = {path: int(added) for added, _, path in rows if not path.startswith(("rust/", RUNTIME))}
    assert outside.keys() == {
        ".cargo-ansible.sources.json",
        "galaxy.yml",
        "meta/runtime.yml",
        "plugins/action/banner.py",
        "plugins/action/_stamp.py",
        "plugins/action/sonic_key.py",
    }
    assert (outside["galaxy.yml"], outside["meta/runtime.yml"]) == (3, 6)
    assert not any("/bin/" in path for _, _, path in rows)
    assert "warning" not in (stages() / "build.log").read_text()
    assert not re.search("group|redirect|version_added|GPL", (stages() / "port.log").read_text())
    header = "// Copyright (c) 2020, Acme\n// SPDX-License-Identifier: MIT\n"
    assert (root / "rust/src/sonic_key.rs").read_text().startswith(header)


def test_the_tarball_is_the_whole_collection_under_its_own_licence():
    installed = stages() / "twins-installed" / SITE
    info = json.loads((installed / "MANIFEST.json").read_text())["collection_info"]
    assert (info["version"], info["license"]) == ("2.4.0", ["MIT"])
    files = contents(installed)
    assert "plugins/modules/stamp.py" in files
    assert any(name.startswith(f"{RUNTIME}/bin/") for name in files)
    assert [name for name in files if "target" in name or ".cargo-ansible" in name] == []
    assert f"{RUNTIME}/.gitignore" not in files


@pytest.mark.every_release
def test_rust_alone_keeps_the_names_and_the_documentation(version, tmp_path):
    docs = {}
    for stage in ("python", "twins-installed", "rust-installed"):
        ansible = using(stage, version, tmp_path)
        docs[stage] = ansible.doc("acme.site.banner")
        del docs[stage]["doc"]["filename"]
    original = docs["python"]
    assert docs["twins-installed"] == {**original, "doc": {**original["doc"], "has_action": True}}
    last = docs["rust-installed"]
    assert "is masked" in last["doc"]["options"]["token"]["description"].pop()
    for key in ("options", "version_added", "description"):
        assert as_text(last["doc"][key]) == as_text(original["doc"][key])
    assert last["return"]["size"]["version_added"] == "2.1.0"
    assert "acme.site.site" in (stages() / "rust" / SITE / "plugins/modules/banner.py").read_text()

    run = play_each_spelling(ansible, tmp_path)
    assert writers(tmp_path / "local") == ["Rust"] * 3
    run.assert_quiet()


def test_rust_alone_keeps_its_action_and_says_once_that_python_is_gone(version, tmp_path):
    tasks = "- acme.site.stamp: {path: a}\n- acme.site.stamp: {path: b}"
    run = using("rust-installed", version, tmp_path).play(tasks, ansible_rust_twin="python")
    assert (tmp_path / "b").read_text() == "Stamped by Rust\n"
    assert warnings_of(run) == ["acme.site.stamp has no Python module, so it runs in Rust despite ansible_rust_twin."]


def as_text(documentation):
    """A description may be a string, or a list of one."""
    return re.sub(r'\["([^"]*)"]', r'"\1"', json.dumps(documentation, sort_keys=True))


def test_without_its_line_a_short_name_says_what_is_missing(tmp_path):
    root, ansible = copy_of("rust-installed", tmp_path)
    shutil.copy(ROOT / "tests/python-collection/meta/runtime.yml", root / "meta")
    run = ansible.play("- {name: it, acme.site.motd: {path: a, text: b}}", check=False)
    assert "lacks the line plugin_routing.modules.banner.action_plugin" in run["it"]["msg"]


def test_the_specs_are_compared_and_stale_files_are_named(tmp_path):
    collection = twins(tmp_path)
    assert "the executables of a debug build" in collection.error("build", "--check")
    assert "`motd` is no twin" in collection.error("compare", "--accept", "motd")
    collection.git("clean", "-xdf")
    (collection.root / "plugins/action/banner.py").chmod(0o664)
    report = collection.tool("build", "--check").stderr
    assert "Fresh" in report
    assert "this copy has no executables" in report

    collection.edit("src/banner.rs", "    text: String", '    #[arg(default = "")]\n    text: String')
    collection.edit("src/banner.rs", "pub struct B", "#[module(mutually_exclusive(path, token))]\npub struct B")
    done = collection.tool("compare", "--accept", "banner", check=False)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        'banner: text: `default` is null in Python, and "" in Rust',
        "banner: text: `required` is true in Python, and null in Rust",
        'banner: `mutually_exclusive` ["path", "token"] is only in Rust',
    ]
    assert "banner: text: `required` is true in Python" in collection.error("build", "--debug")

    collection.write("src/main.rs", NO_MODULES)
    error = collection.error("build", "--check")
    for stale in ("plugins/action/_stamp.py", "meta/runtime.yml", "accepted.json"):
        assert stale in error
    assert collection.git("status", "--short", "--", ":!rust") == ""


def test_the_whole_life_of_a_twin(tmp_path):
    """`stages` has made the stubs, and has accepted the finished twins."""
    collection, ansible = twins(tmp_path), using(tmp_path, "2.22", tmp_path / "play")
    root = collection.root
    mine = [".cargo-ansibleignore", ".cargo-ansiblebackup/notes", "tests/sanity/ignore-2.21.txt"]
    for name in mine:
        collection.write(f"../{name}", "")

    def writer():
        ansible.play(f"- acme.site.banner: {{path: banner, text: {os.urandom(4).hex()}}}")
        return writers(ansible.folder / "banner")[-1]

    collection.tool("build", "--debug")
    assert writer() == "Rust"

    # A fix in Python reaches its users, though nobody has built again.
    with open(root / "plugins/module_utils/site.py", "a") as utilities:
        utilities.write("# Mended.\n")
    assert writer() == "Python"
    assert "module_utils/site.py has changed since the twin" in collection.error("build", "--check", "--debug")

    # Formatters leave the generated files alone, and the marks still count.
    collection.commit()
    ruff = [venv("tools") / "bin/ruff", "--isolated", "--config", "line-length=60"]
    sh(*ruff, "format", "--no-cache", cwd=root)
    formatted = collection.git("diff", "--name-only").split()
    assert "plugins/modules/banner.py" in formatted
    assert [name for name in formatted if "Generated by" in (root / name).read_text()] == []
    for name in ("../galaxy.yml", "../meta/runtime.yml"):
        collection.edit(name, "  # cargo-ansible", " # cargo-ansible")

    collection.tool("compare", "--accept", "banner", "stamp", "sonic_key")
    assert writer() == "Rust"

    python = (root / "plugins/modules/banner.py").read_text()
    (root / "plugins/modules/banner.py").unlink()
    collection.tool("build", "--debug")
    assert writer() == "Rust"
    assert (root / "tests/sanity/ignore-2.21.txt").read_text() != ""

    (root / "plugins/modules/banner.py").write_text(python)
    collection.write("src/main.rs", NO_MODULES)
    collection.tool("build", "--debug")
    assert writer() == "Python"
    collection.git("checkout", "HEAD~", "--", "plugins/module_utils", "plugins/modules", "plugins/doc_fragments")
    collection.git("checkout", "HEAD~", "--", "plugins/action/stamp.py", "plugins/action/sonic.py")
    assert authors_files(collection) == {**original_files(), **dict.fromkeys(mine, b"")}
    assert not (root / "plugins/plugin_utils").exists()


def original_files():
    return contents(ROOT / "tests/python-collection")


def authors_files(collection):
    """All but the crate, and its two lines in galaxy.yml."""
    files = contents(collection.root)
    files["galaxy.yml"], count = re.subn(rb".*# cargo-ansible\n", b"", files["galaxy.yml"])
    assert count == 2
    return {name: text for name, text in files.items() if not re.match(r"rust/|\.git/|.*\.pyc$", name)}


def test_a_kill_while_going_back_leaves_a_collection_that_works(tmp_path):
    require("strace")
    collection = twins(tmp_path)
    collection.write("src/main.rs", NO_MODULES)
    whole = {name for name in contents(collection.root) if name.startswith("plugins/")}
    tool = [debug_programs() / "cargo-ansible", "build", "--debug"]
    # Each build gets a little further.
    for call, count in [("rename", 3), ("rename", 4), ("unlink", 3), ("unlink", 9)]:
        kill = ["strace", "--output=/dev/null", f"--inject=/^{call}:signal=KILL:when={count}"]
        assert sh(*kill, *tool, cwd=collection.folder, env={**os.environ, **QUICK}, check=False).returncode != 0
        files = contents(collection.root)
        if b"action_plugin" in files["meta/runtime.yml"]:
            assert whole <= files.keys()
        if "plugins/action/banner.py" in files:
            assert f"{RUNTIME}/twins.py" in files
    collection.tool("build", "--debug")
    assert authors_files(collection) == original_files()


def test_a_checkout_with_windows_line_ends_is_fresh_and_stays_its_owners(tmp_path):
    require_root()
    collection = twins(tmp_path)
    collection.git("config", "core.autocrlf", "true")
    for folder in ("plugins", "meta"):
        shutil.rmtree(collection.root / folder)
    collection.git("checkout", "plugins", "meta")
    assert b"\r\n" in (collection.root / RUNTIME / "launch.sh").read_bytes()
    assert "Fresh" in collection.tool("build", "--check").stderr

    (collection.root / "plugins/modules/stamp.py").unlink()
    sh("chown", "-R", "4321:4322", collection.root)
    collection.tool("build", "--debug")
    assert sh("find", collection.root, "-not", "(", "-uid", "4321", "-gid", "4322", ")").stdout == ""
    using(tmp_path, "2.22", tmp_path).play("- acme.site.banner: {path: banner, text: a}")
    assert writers(tmp_path / "banner") == ["Rust"]


def test_a_collection_with_licence_checks_gets_its_header_and_its_settings(tmp_path):
    header = "# Copyright (c) Acme\n# SPDX-License-Identifier: MIT\n"
    collection = Collection(tmp_path)
    galaxy = collection.root / "galaxy.yml"
    galaxy.write_text(galaxy.read_text().replace("---\n", f"---\n{header}\n"))
    (collection.root / "antsibull-nox.toml").write_text("[sessions.extra_checks]\n")
    (collection.root / ".github").mkdir()
    (collection.root / ".github/BOTMETA.yml").write_text("files:\n  $plugin_utils/rust_acme_site/: {}\n")
    collection.commit()
    collection.init()
    collection.edit("Cargo.toml", '"acme-site"', f'"{tmp_path.name}"')
    collection.tool("port", "sonic_key", "banner")
    collection.git("rm", "plugins/modules/banner.py")
    report = collection.tool("build", "--debug").stderr
    assert f'no_unwanted_files_skip_directories = ["{RUNTIME}/"]' in report
    assert re.findall(r"(\S+):\n +maintainers", report) == ["plugins/action/banner.py", "plugins/action/sonic_key.py"]
    new_files = set(collection.git("ls-files", "--others", "--exclude-standard").split())
    assert "tests/sanity/ignore-2.19.txt" in new_files
    # A port has the header of its original, and this one has none.
    for name in new_files - {"rust/src/banner.rs"}:
        sidecar = collection.root / f"{name}.license"
        assert "SPDX-License-Identifier: MIT" in (sidecar if sidecar.exists() else collection.root / name).read_text()


def test_one_place_names_the_library(tmp_path):
    collection = Collection(tmp_path)
    collection.init()
    sh("cargo", "add", "--offline", "ansible-module-core", "--features", "http", cwd=collection.folder)
    assert re.findall('path = "(.*?)"', (collection.folder / "Cargo.toml").read_text()) == [
        f"{ROOT}/ansible-module-core"
    ]


def test_what_would_break_the_collection_stops_the_build(tmp_path):
    collection = twins(tmp_path)
    collection.edit("../galaxy.yml", "*.swp", "*.sh")
    assert "`*.sh` under `build_ignore`" in collection.error("build", "--debug")
    collection.git("checkout", "galaxy.yml")

    (collection.root / "plugins/modules/banner.py").unlink()
    collection.write("../plugins/action/all.py", "self._execute_module(\n    module_name='acme.site.banner')\n")
    assert "plugins/action/all.py starts `banner` without its action plugin" in collection.error("build", "--debug")

    collection.edit("../galaxy.yml", "namespace: acme\nname: site", "namespace: community\nname: general")
    collection.edit("src/banner.rs", 'name = "banner"', 'name = "apk"')
    collection.edit("src/banner.rs", "acme.site.banner", "community.general.apk")
    collection.write("src/main.rs", "mod banner;\nansible_module_core::main!(modules: [banner::Banner]);")
    assert "ansible.builtin.package starts `apk`" in collection.error("build", "--debug")


def test_what_is_the_authors_is_never_overwritten(tmp_path):
    collection = twins(tmp_path)
    own = collection.write("../plugins/action/banner.py", "# Mine.\n")
    collection.write("../meta/runtime.yml", "plugin_routing: {modules: {banner: {action_plugin: acme.site.sonic}}}")
    assert "`redirect: acme.site.sonic` under plugin_routing.action.banner" in collection.error("build", "--debug")
    collection.write("../tests/sanity/ignore-2.22.txt", "plugins/modules/banner.py pylint:unused-import\n")
    (collection.root / "tests/sanity/ignore-2.19.txt").symlink_to("ignore-2.18.txt")

    flow = '{requires_ansible: ">=2.18.0"}  # Short.\n'
    runtime = collection.write("../meta/runtime.yml", flow)
    collection.git("rm", "plugins/modules/banner.py")
    report = collection.tool("build", "--debug").stderr
    assert "add it yourself" in report
    assert report.count("plugin_routing:") == 1
    assert re.search("action_plugin: .?acme.site._banner", report)
    assert own.read_text() == "# Mine.\n"
    assert "pylint:unused-import` for a file that is now generated" in report
    assert "missing-gplv3" not in (collection.root / "tests/sanity/ignore-2.18.txt").read_text()
    assert runtime.read_text() == flow
    ignores = sorted(path.name for path in (collection.root / "tests/sanity").iterdir())
    assert ignores == [f"ignore-2.{minor}.txt" for minor in range(18, 23)]


def test_going_back_stops_at_an_edited_file_that_would_lose_its_launcher(tmp_path):
    collection = twins(tmp_path)
    with open(collection.root / "plugins/action/banner.py", "a") as action:
        action.write("# Mine.\n")
    collection.write("src/main.rs", NO_MODULES)
    collection.commit()
    assert "have been edited; move them:\n  plugins/action/banner.py" in collection.error("build", "--debug")
    assert collection.git("status", "--short", "--", ":!rust") == ""


def test_a_range_that_the_author_has_raised_stays(tmp_path):
    collection = twins(tmp_path)
    collection.edit("../meta/runtime.yml", '">=2.16.0"', '">=2.19.0"  # cargo-ansible')
    assert "Edited" not in collection.tool("build", "--debug").stderr


def test_the_last_step_leaves_only_the_ignore_for_the_licence():
    root = stages() / "rust" / SITE
    assert sh("git", "diff", "--stat", "meta", "tests/sanity/ignore-2.22.txt", cwd=root).stdout == ""
    line = "plugins/modules/{}.py validate-modules:missing-gplv3-license  # cargo-ansible\n"
    assert (root / "tests/sanity/ignore-2.19.txt").read_text() == line.format("banner") + line.format("stamp")


@pytest.mark.thorough
def test_sanity_finds_nothing_in_the_generated_files(version, tmp_path):
    require("shellcheck")
    collection = Collection(tmp_path, stages() / "rust" / SITE)
    with open(collection.root / f"tests/sanity/ignore-{version}.txt", "a") as ignores:
        ignores.write("plugins/action/sonic.py action-plugin-docs\n")
    # 2.16 has rules for Python 2 that the collection's own files do not follow.
    generated = [f"{RUNTIME}/", "meta/", "rust/"]
    generated += [
        f"plugins/{name}.py" for name in ("action/banner", "action/_stamp", "modules/banner", "modules/stamp")
    ]
    report = sanity(Ansible(version, tmp_path, None), collection.root, *generated)
    assert 'Running sanity test "pylint"' in report
    assert "ERROR" not in report


def test_init_needs_a_collection_and_a_free_folder(tmp_path):
    assert "there is no galaxy.yml here" in cargo_ansible("init", cwd=tmp_path, check=False).stderr
    collection = Collection(tmp_path)
    collection.write("notes.txt", "Mine.")
    assert "rust exists" in cargo_ansible("init", cwd=collection.root, check=False).stderr
    assert collection.git("status", "--short") == "?? rust/\n"


def test_a_new_crate_does_not_pose_as_an_existing_collection(tmp_path):
    crate = BareCrate(tmp_path)
    galaxy = crate.write("galaxy.yml", "namespace: acme\nname: bare\nversion: 3.0.0\nlicense: [GPL-3.0-or-later]\n")
    assert "galaxy.yml and Cargo.toml disagree on: version, license" in crate.error("build")
    galaxy.unlink()

    Collection(tmp_path / "out").root.rename(tmp_path / "out/ansible_collections/acme/bare")
    before = contents(tmp_path / "out")
    assert "run `cargo ansible init`" in crate.error("build", "--out", tmp_path / "out")
    assert contents(tmp_path / "out") == before
