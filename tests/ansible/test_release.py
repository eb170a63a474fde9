"""What each released tool stored is taken over, and a tool refuses a library that does not match it."""

import os
import platform
import shutil

import pytest
from support import ROOT, sh
from support.ansible import Ansible
from support.crate import PROTOCOL, BareCrate, Crate, contents
from support.existing_collection import Collection

# Made by tests/stored/make.
ARCHIVES = sorted((ROOT / "tests/stored").glob("*.tar.xz"))
WITH_IN_PLACE = [archive for archive in ARCHIVES if archive.name not in ("0.1.0.tar.xz", "0.1.1.tar.xz")]
OWN_FILES = {
    "collection": "ansible_collections/acme/upgraded/plugins/modules/mine.py",
    "playbook": "library/mine.py",
    "plain": "library/mine.py",
}


def unpack(archive, part, folder):
    """With its modes and dates, which a cache relies on."""
    folder.mkdir(parents=True, exist_ok=True)
    sh("tar", "-xpf", archive, "--no-same-owner", "-C", folder, part)
    return folder / part


def test_a_tool_and_a_library_that_do_not_match_say_which_to_update(tmp_path):
    crate = BareCrate(tmp_path)
    crate.speak(PROTOCOL - 1)
    assert "update the library" in crate.error("build", "--debug")
    crate.speak(PROTOCOL + 1)
    assert "update the tool" in crate.error("build", "--debug")
    assert not crate.output.exists()


def test_each_releases_output_and_cache_are_taken_over(tmp_path):
    # It has the module `greeting`. The releases built it with `farewell` too.
    crate = Crate(tmp_path, "acme.upgraded")
    for layout, own_file in OWN_FILES.items():
        fresh = tmp_path / layout
        crate.tool("build", "--layout", layout, "--out", fresh)
        for archive in ARCHIVES:
            upgraded = unpack(archive, layout, tmp_path / archive.name)
            assert any(upgraded.rglob("farewell*"))
            (upgraded / own_file).write_text("mine")
            crate.tool("build", "--layout", layout, "--out", upgraded)
            assert contents(upgraded) == {**contents(fresh), own_file: b"mine"}, (archive.name, layout)

    for archive in ARCHIVES:
        cache = unpack(archive, "cache", tmp_path) / "user"
    cache = cache.rename(cache.with_name(str(os.geteuid())))
    for entry in list(cache.iterdir()):
        entry.rename(cache / entry.name.replace("x86_64", platform.machine()))
    old = set(os.listdir(cache))
    assert len(old) == len(ARCHIVES)

    ansible = Ansible("2.22", tmp_path, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(tmp_path / ARCHIVES[0].name / "collection")
    run = ansible.play(f"- {{name: hi, acme.upgraded.greeting: {{path: {tmp_path}/hi.txt, name: again}}}}")
    run.assert_quiet()
    assert "again" in (tmp_path / "hi.txt").read_text()
    # A cache keeps three builds, so the old ones must count as this collection's.
    (executable,) = (tmp_path / "collection").glob("**/bin/*")
    kept = set(os.listdir(cache))
    assert kept - old == {executable.name}
    assert len(kept & old) == 2


def files_of(root):
    """Without the crate and the repository."""
    return {name: content for name, content in contents(root).items() if not name.startswith((".git/", "rust/"))}


def in_any_order(files):
    """A line that a later release adds to a file may come at another place than in a first build."""
    return {name: sorted(content.splitlines()) for name, content in files.items()}


@pytest.mark.parametrize("archive", WITH_IN_PLACE, ids=lambda archive: archive.name)
def test_an_existing_collection_is_taken_over(archive, tmp_path):
    stored = unpack(archive, "in-place", tmp_path)
    manifest = stored / "built/rust/Cargo.toml"
    text = manifest.read_text().replace("CORE_FOLDER", str(ROOT / "ansible-module-core"))
    # Tests share a target folder, where an executable is known by its name alone.
    manifest.write_text(text.replace('"acme-site"', f'"{tmp_path.name}"'))
    shutil.copy(ROOT / "Cargo.lock", manifest.parent)
    assert "# cargo-ansible" in (stored / "built/meta/runtime.yml").read_text()

    # The same crate, in one place so that its executable is the same, first in a collection that no tool has built.
    shutil.copytree(manifest.parent, stored / "unbuilt/rust")
    results = {}
    for start in ("unbuilt", "built"):
        collection = Collection(tmp_path, stored / start)
        assert "`cargo ansible compare --accept " in collection.tool("build", "--debug").stderr
        results[start] = in_any_order(files_of(collection.root))
        shutil.rmtree(collection.root)
    assert results["built"] == results["unbuilt"]

    # Only a build that knows the old record and the old marks can take them all away again.
    collection = Collection(tmp_path, stored / "built")
    collection.write("src/main.rs", "ansible_module_core::main!(modules: []);\n")
    collection.tool("build", "--debug")
    assert files_of(collection.root) == files_of(stored / "unbuilt")
