"""Moving a Python collection to Rust: `init`, twins, `compare`, and the last step."""

import json
import re
import shutil

import pytest
from support import ROOT, require, sh
from support.ansible import Ansible
from support.builds import cargo_ansible
from support.crate import BareCrate, contents
from support.moving import Collection, stages
from support.sanity import sanity

SITE = "ansible_collections/acme/site"
RUNTIME = "plugins/plugin_utils/rust_acme_site"
SPELLINGS = ["acme.site.banner", "banner", "acme.site.motd"]


def using(stage, version, folder):
    ansible = Ansible(version, folder, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(stages() / stage)
    return ansible


def play_each_spelling(ansible, folder, *flags):
    tasks = ""
    for name in SPELLINGS:
        tasks += f"- {{name: {name}, {name}: {{text: {name}}}}}\n"
    defaults = f"module_defaults: {{group/acme.site.site: {{path: '{folder}/{{{{ inventory_hostname }}}}'}}}}"
    return ansible.play(tasks, *flags, header=f"collections: [acme.site]\n{defaults}", check=False)


def writers(path):
    return path.with_name(f"{path.name}.log").read_text().split()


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
        "plugins/action/stamp.py",
    }
    assert (outside["galaxy.yml"], outside["meta/runtime.yml"]) == (2, 4)
    assert not any("/bin/" in path for _, _, path in rows)
    assert "warning" not in (stages() / "build.log").read_text()
    assert not re.search("group|redirect|version_added|GPL", (stages() / "port.log").read_text())


def test_the_tarball_is_the_whole_collection_under_its_own_licence():
    installed = stages() / "twins-installed" / SITE
    info = json.loads((installed / "MANIFEST.json").read_text())["collection_info"]
    assert (info["version"], info["license"]) == ("2.4.0", ["MIT"])
    files = contents(installed)
    assert "plugins/modules/stamp.py" in files and any(name.startswith(f"{RUNTIME}/bin/") for name in files)
    assert [name for name in files if "target" in name or ".cargo-ansible" in name] == []


@pytest.mark.every_release
def test_rust_runs_where_it_can_and_python_elsewhere(version, tmp_path, sshd):
    ansible = using("twins-installed", version, tmp_path)
    ansible.hosts = {"linux": sshd.host("alice"), "solaris": sshd.host_on_platform("bob", "SunOS sun4v")}
    shared = sshd.folder / "shared"
    run = play_each_spelling(ansible, shared, "-vvv")
    assert run.returncode == 0, run.output
    assert writers(sshd.path(shared / "linux")) == ["Rust"] * 3
    assert writers(sshd.path(shared / "solaris")) == ["Python"] * 3
    assert "<linux> TWIN: acme.site.banner ran in Rust" in run.output
    assert re.search("<solaris> TWIN: acme.site.banner runs in Python, as .*no executable for SunOS", run.output)
    for result in run.by_host("banner").values():
        assert result["diff"] == [{"after": "banner"}]
    run.assert_quiet()


def test_python_runs_in_a_checkout_under_async_and_on_request(version, tmp_path):
    run = play_each_spelling(using("clone", version, tmp_path), tmp_path, "-vvv")
    assert writers(tmp_path / "local") == ["Python"] * 3 and "has no executable with that module" in run.output

    ansible = using("twins", version, tmp_path)
    ansible.env["ANSIBLE_RUST_TWIN"] = "python"
    run = ansible.play(
        """
        - {acme.site.banner: {path: banner, text: a}}
        - {acme.site.banner: {path: banner, text: b}, vars: {ansible_rust_twin: rust}}
        - {acme.site.banner: {path: "{{ playbook_dir }}/banner", text: c}, vars: {ansible_rust_twin: rust}, async: 60, poll: 1}
        - {name: typo, acme.site.banner: {path: banner, text: d}, vars: {ansible_rust_twin: Rsut}, ignore_errors: true}
        """
    )
    assert writers(tmp_path / "banner") == ["Python", "Rust", "Python"]
    assert "must be rust, python or compare, but it is 'Rsut'" in run["typo"]["msg"]


@pytest.mark.every_release
def test_compare_warns_of_each_difference_and_runs_only_python(version, tmp_path):
    ansible = using("twins", version, tmp_path)
    run = ansible.play(
        """
        - {acme.site.banner: {path: banner, text: same}}
        - {acme.site.banner: {path: banner, text: "é", token: hush-hush-1}}
        - {acme.site.stamp: {path: stamps}}
        - {acme.site.banner: {path: other, text: unshown}}
        """,
        "-v",
        ansible_rust_twin="compare",
    )
    assert writers(tmp_path / "banner") == ["Python"] * 2 and (tmp_path / "stamps").read_text() == "Python\n"
    warnings = " ".join(run.output.split()).split("[WARNING]: ")[1:]
    assert len(warnings) == 3, run.output
    assert "size is 13 in Python, and 12 in Rust" in warnings[0]
    assert "acme.site.stamp on local is not compared, as the Python module has no check mode" in warnings[1]
    assert "diff differs between Python and Rust" in warnings[2]
    assert "hush-hush-1" not in run.output and "unshown" not in run.output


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


def as_text(documentation):
    """A description may be a string, or a list of one."""
    return re.sub(r'\["([^"]*)"]', r'"\1"', json.dumps(documentation, sort_keys=True))


def test_without_its_line_a_short_name_says_what_is_missing(tmp_path):
    shutil.copytree(stages() / "rust-installed" / SITE, tmp_path / SITE)
    shutil.copy(ROOT / "tests/python-collection/meta/runtime.yml", tmp_path / SITE / "meta")
    ansible = Ansible("2.22", tmp_path, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(tmp_path)
    run = ansible.play("- {name: it, acme.site.motd: {path: a, text: b}}", check=False)
    assert "lacks the line plugin_routing.modules.banner.action_plugin" in run["it"]["msg"]


def test_the_specs_are_compared_and_stale_files_are_named(tmp_path):
    collection = twins(tmp_path)
    assert "twins: 2, with differences: 0" in collection.tool("compare").stderr
    collection.git("clean", "-xdf")
    (collection.root / "plugins/action/banner.py").chmod(0o664)
    report = collection.tool("build", "--check").stderr
    assert "Fresh" in report and "this copy has no executables" in report

    collection.edit("src/banner.rs", "    text: String", '    #[arg(default = "")]\n    text: String')
    collection.edit("src/banner.rs", "pub struct B", "#[module(mutually_exclusive(path, token))]\npub struct B")
    collection.edit("src/main.rs", "stamp::Stamp,", "")
    collection.edit("src/main.rs", "mod stamp;", "")
    done = collection.tool("compare", check=False)
    assert done.returncode == 1 and done.stdout.splitlines() == [
        'banner: text: `default` is null in Python, and "" in Rust',
        "banner: text: `required` is true in Python, and null in Rust",
        'banner: `mutually_exclusive` ["path", "token"] is only in Rust',
    ]
    error = collection.error("build", "--check")
    assert "plugins/action/stamp.py" in error and "meta/runtime.yml" in error
    assert collection.git("status", "--short", "--", ":!rust") == ""


def test_removing_the_rust_modules_removes_all_that_was_made_for_them(tmp_path):
    collection = twins(tmp_path)
    collection.write("src/main.rs", "ansible_module_core::main!(modules: []);")
    collection.tool("build", "--debug")
    shutil.rmtree(collection.folder)
    shutil.rmtree(collection.root / ".git")
    left, original = contents(collection.root), contents(ROOT / "tests/python-collection")
    left["galaxy.yml"] = re.sub(rb".*# cargo-ansible\n", b"", left["galaxy.yml"])
    assert left == original


def test_what_is_the_authors_is_never_overwritten(tmp_path):
    collection = twins(tmp_path)
    own = collection.write("../plugins/action/banner.py", "# Mine.\n")
    assert "the collection has plugins/action/banner.py" in collection.error("build", "--debug")
    assert own.read_text() == "# Mine.\n"
    collection.git("checkout", "plugins")
    collection.write("../meta/runtime.yml", "plugin_routing: {action: {banner: {redirect: acme.site.other}}}")
    assert "has a `redirect` for banner" in collection.error("build", "--debug")
    collection.write("../tests/sanity/ignore-2.22.txt", "plugins/modules/banner.py pylint:unused-import\n")
    (collection.root / "tests/sanity/ignore-2.19.txt").symlink_to("ignore-2.18.txt")

    flow = '{requires_ansible: ">=2.18.0"}  # Short.\n'
    runtime = collection.write("../meta/runtime.yml", flow)
    collection.git("rm", "plugins/modules/banner.py")
    report = collection.tool("build", "--debug").stderr
    assert "add it yourself" in report and report.count("plugin_routing:") == 1
    assert re.search("action_plugin: .?acme.site.banner", report)
    assert "pylint:unused-import` for a file that is now generated" in report
    assert "missing-gplv3" not in (collection.root / "tests/sanity/ignore-2.18.txt").read_text()
    assert runtime.read_text() == flow
    ignores = sorted(path.name for path in (collection.root / "tests/sanity").iterdir())
    assert ignores == [f"ignore-2.{minor}.txt" for minor in range(18, 23)]


def test_a_range_that_the_author_has_raised_stays(tmp_path):
    collection = twins(tmp_path)
    collection.edit("../meta/runtime.yml", '">=2.16.0"', '">=2.19.0"  # cargo-ansible')
    assert "Edited" not in collection.tool("build", "--debug").stderr


def test_the_last_step_leaves_only_the_ignore_for_the_licence():
    root = stages() / "rust" / SITE
    assert sh("git", "diff", "--stat", "meta", "tests/sanity/ignore-2.22.txt", cwd=root).stdout == ""
    line = "plugins/modules/banner.py validate-modules:missing-gplv3-license  # cargo-ansible\n"
    assert (root / "tests/sanity/ignore-2.19.txt").read_text() == line


@pytest.mark.thorough
def test_sanity_finds_nothing_in_the_generated_files(version, tmp_path):
    require("shellcheck")
    collection = Collection(tmp_path, stages() / "rust" / SITE)
    # 2.16 has rules for Python 2 that the collection's own files do not follow.
    generated = [f"{RUNTIME}/", "plugins/action/", "plugins/modules/banner.py", "meta/", "rust/"]
    report = sanity(Ansible(version, tmp_path, None), collection.root, *generated)
    assert 'Running sanity test "pylint"' in report and "ERROR" not in report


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
