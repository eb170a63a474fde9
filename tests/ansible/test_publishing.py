"""What `cargo ansible build` writes, against the tools that stand between an author and Galaxy."""

import json
import os
import random
import re
import shutil
import tarfile

import pytest
from support import ROOT, conda_program, require, sh, venv
from support.ansible import Ansible
from support.builds import built
from support.crate import BareCrate, Crate, manual_blocks
from support.sanity import sanity
from support.services import services_collection

REFUSAL = "Galaxy would refuse this collection: "


def environment(folder):
    tools = venv("linters") / "bin"
    return {
        **os.environ,
        "PATH": f"{tools}:{os.environ['PATH']}",
        "ANSIBLE_HOME": str(folder),
        "ANSIBLE_COLLECTIONS_PATH": str(folder),
        "GALAXY_IMPORTER_ANSIBLE_LOCAL_TMP": str(folder),
        # The importer only passes on what ansible-lint says, which has a test of its own.
        "GALAXY_IMPORTER_RUN_ANSIBLE_LINT": "false",
    }


def galaxy_import(tarball, folder, reads_docs=True):
    """What Galaxy would list for a tarball, or `None` if it refuses it."""
    env = {**environment(folder), "GALAXY_IMPORTER_RUN_ANSIBLE_DOC": str(reads_docs)}
    done = sh("python", "-m", "galaxy_importer.main", "--print-result", tarball, env=env, cwd=folder, check=False)
    if done.returncode != 0:
        assert re.search("The import failed|FileSizeError", done.stdout), done.stdout + done.stderr
        return None
    assert "ERROR" not in done.stdout
    return json.loads((folder / "importer_result.json").read_text())


def build(crate):
    """The tarball, and each reason for which the tool says that Galaxy would refuse it."""
    warnings = re.findall(f"{REFUSAL}(.*)", crate.tool("build").stderr)
    (tarball,) = (crate.folder / "target/ansible").glob("*.tar.gz")
    return tarball, warnings


def example(name, folder):
    """A copy of an example collection, where Ansible would look for it."""
    root = built("collection") if name == "web" else services_collection()
    path = f"ansible_collections/larkspur/{name}"
    return shutil.copytree(root / path, folder / path)


def test_galaxy_accepts_the_examples(tmp_path):
    for tarball, plugin in [
        (built("collection") / "larkspur-web-1.0.0.tar.gz", "config_line"),
        (services_collection() / "larkspur-services-1.0.0.tar.gz", "pg_hosts"),
    ]:
        contents = galaxy_import(tarball, tmp_path)["contents"]
        assert any(item["name"] == plugin and item["description"] for item in contents)


def test_galaxy_accepts_a_new_crate_once_it_has_a_repository(tmp_path):
    crate = Crate(tmp_path, "acme.published")
    tarball, warnings = build(crate)
    assert warnings == ["`package.repository` is not set"]
    assert galaxy_import(tarball, tmp_path) is None
    crate.edit("Cargo.toml", "# repository", "repository")
    tarball, warnings = build(crate)
    assert warnings == []
    assert galaxy_import(tarball, tmp_path)["metadata"]["name"] == "published"


def test_cargos_way_of_saying_it_becomes_galaxys(tmp_path):
    crate = BareCrate(tmp_path)
    ranges = {"a.b": ">=1.0.0, <2", "a.c": "*", "a.d": "1.5.0", "a.e": "!=1.0.0-rc.1+b"}
    crate.configure(license="GPL-3.0 OR LGPL-2.1+ WITH Classpath-exception-2.0", dependencies=ranges)
    for name in ("roles/a/b/README.md", "roles/a/b/tasks/main.yml", "roles/a/b/x-y/vars/z", "plugins/vars/_old.py"):
        crate.write(name, "")
    tarball, warnings = build(crate)
    metadata = galaxy_import(tarball, tmp_path, reads_docs=False)["metadata"]
    assert (warnings, metadata["license"]) == ([], ["GPL-3.0-only", "LGPL-2.1-or-later"])
    assert metadata["dependencies"] == {**ranges, "a.b": ">=1.0.0,<2"}

    for written, packed in [("./legal/TERMS", "legal/TERMS"), ("../SHARED", "SHARED")]:
        crate.write(written, "Terms.")
        crate.configure(license=None, license_file=written)
        tarball, warnings = build(crate)
        assert (warnings, galaxy_import(tarball, tmp_path, reads_docs=False)["metadata"]["license_file"]) == (
            [],
            packed,
        )


def test_a_range_that_cannot_be_installed_is_an_error_that_gives_one(tmp_path):
    crate = BareCrate(tmp_path)
    crate.configure(dependencies={"dep.one": "^1.5.0"})
    assert "in `dependencies`, write `>=1.5.0,<2.0.0`" in crate.error("build")


REFUSED_SETTINGS = [
    ("package.license`", {"license": None}),
    ("package.license`", {"license": "Proprietary"}),
    ("package.license`", {"license": "Apache-2.0+"}),
    ("package.license`", {"license": "Unicode-3.0"}),
    ("package.license`", {"license": "BSD-3-Clause-No-Nuclear-License-2014"}),
    ("package.license-file", {"license": None, "license_file": "absent"}),
    ("package.authors", {"authors": ["é" * 65]}),
    ("package.homepage", {"homepage": "https://example.com/" + "a" * 2000}),
    ("package.version", {"version": "1.0.0-" + "a" * 123}),
    ("ansible.name", {"name": "a" * 65}),
    ("ansible.tags", {"tags": ["web-server"]}),
    ("ansible.tags", {"tags": [f"t{number}" for number in range(21)]}),
    ("ansible.dependencies", {"dependencies": {"posix": "*"}}),
    ("ansible.dependencies", {"dependencies": {"acme.bare": "*"}}),
    ("ansible.dependencies", {"dependencies": {"a.b": "latest"}}),
    ("ansible.dependencies", {"dependencies": {"a.b": "=>1.0.0"}}),
]
REFUSED_FILES = [
    ("`roles/web` has no README.md", {"roles/web/tasks/main.yml": ""}),
    ("`roles/my-web` needs a name", {"roles/my-web/tasks/main.yml": "", "roles/my-web/README.md": ""}),
    ("`plugins/vars/Mine.py` needs a name", {"plugins/vars/Mine.py": ""}),
    ("`requires_ansible`", {"meta/runtime.yml": "requires_ansible: '2.16'"}),
    ("`docs/long.md` is larger", {"docs/long.md": "a" * (512 * 1024 + 1)}),
]


@pytest.mark.parametrize(("field", "settings"), REFUSED_SETTINGS)
def test_a_setting_that_galaxy_refuses_is_named(tmp_path, field, settings):
    crate = BareCrate(tmp_path)
    crate.configure(**settings)
    tarball, warnings = build(crate)
    assert any(field in warning for warning in warnings), warnings
    assert galaxy_import(tarball, tmp_path, reads_docs=False) is None


@pytest.mark.parametrize(("message", "files"), REFUSED_FILES)
def test_a_file_that_galaxy_refuses_is_named(tmp_path, message, files):
    crate = BareCrate(tmp_path)
    for name, text in files.items():
        crate.write(name, text)
    tarball, (warning,) = build(crate)
    assert message in warning
    assert galaxy_import(tarball, tmp_path, reads_docs="docs/" in message) is None


@pytest.mark.thorough
def test_a_large_tarball_names_its_largest_file(tmp_path):
    crate = BareCrate(tmp_path)
    crate.write("docs/film.bin", "").write_bytes(random.Random(1).randbytes(20_000_000))
    report = crate.tool("build").stderr
    assert re.search(r"above 20 MB; its largest files are:\n +20.00 MB  docs/film.bin\n", report), report


@pytest.mark.parametrize("name", ["web", pytest.param("services", marks=pytest.mark.thorough)])
def test_the_linters_pass(tmp_path, name):
    collection, env = example(name, tmp_path), environment(tmp_path)
    sh("antsibull-docs", "lint-collection-docs", "--plugin-docs", collection, env=env)
    assert "0 failure(s), 0 warning(s)" in sh("ansible-lint", "--offline", "--nocolor", cwd=collection, env=env).stderr


@pytest.mark.thorough
def test_sanity_passes(version, tmp_path):
    require("shellcheck")
    for name in ("web", "services"):
        report = sanity(Ansible(version, tmp_path, None), example(name, tmp_path))
        assert 'Running sanity test "import"' in report
        assert "ERROR" not in report


def test_the_authors_ignores_are_kept(tmp_path):
    crate = Crate(tmp_path, "acme.ignoring")
    crate.edit("Cargo.toml", 'namespace = "acme"', 'namespace = "acme"\ninclude = [".ansible-lint-ignore"]')
    crate.write(".ansible-lint-ignore", "roles/web/tasks/main.yml yaml")
    own = ["roles/web/files/x.sh shebang", "plugins/modules/greeting.py validate-modules:missing-gplv3-license"]
    crate.write("tests/sanity/ignore-2.19.txt", f"\ufeff{own[0]}\r\n\r\n{own[1]}")
    crate.tool("build", "--debug")
    output = crate.folder / "target/ansible/ansible_collections/acme/ignoring"
    assert (output / "tests/sanity/ignore-2.19.txt").read_text().splitlines() == own
    assert (output / "tests/sanity/ignore-2.22.txt").read_text().split(" #")[0] == own[1]
    lines = (output / ".ansible-lint-ignore").read_text().splitlines()
    assert lines[0] == "roles/web/tasks/main.yml yaml"
    assert "tests/sanity/ignore-2.16.txt sanity[cannot-ignore] skip" in lines


def test_the_manuals_changelog_ends_up_in_the_collection(tmp_path):
    crate = BareCrate(tmp_path)
    crate.write("CHANGELOG.md", "")
    start, fragment, release = manual_blocks("publishing.md", "A changelog")
    sh("bash", "-ec", start, cwd=crate.folder, env=environment(tmp_path))
    crate.write("changelogs/fragments/timeout.yml", fragment)
    sh("bash", "-ec", release, cwd=crate.folder, env=environment(tmp_path))

    with tarfile.open(build(crate)[0]) as archive:
        for name in ("CHANGELOG.rst", "changelogs/changelog.yaml"):
            assert b"add the option" in archive.extractfile(name).read()
    collection = shutil.copytree(crate.output, tmp_path / "ansible_collections/acme/bare")
    sh(
        "antsibull-changelog",
        "lint-changelog-yaml",
        collection / "changelogs/changelog.yaml",
        env=environment(tmp_path),
    )


def test_the_manuals_git_branch_installs(tmp_path):
    require("git")
    crate = Crate(tmp_path, "acme.web")
    crate.tool("build")
    ansible = Ansible("2.22", tmp_path, None)
    for role in ("AUTHOR", "COMMITTER"):
        ansible.env.update({f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"})
    origin = tmp_path / "origin.git"
    sh("git", "init", "--bare", origin)
    sh(
        "sh",
        "-ec",
        'git init; git add .; git commit -m .; git remote add origin "$0"',
        origin,
        cwd=crate.folder,
        env=ansible.env,
    )
    publish, install = manual_blocks("publishing.md", "From a git branch")

    for _ in range(2):
        sh("bash", "-ec", publish, cwd=crate.folder, env=ansible.env)
    assert sh("git", "status", "--short", cwd=crate.folder).stdout == ""
    sh(
        "bash",
        "-ec",
        install.replace("https://example.com/acme/web.git", origin.as_uri()),
        cwd=tmp_path,
        env=ansible.env,
    )
    assert ansible.play("- {name: greet, acme.web.greeting: {path: hi.txt}}")["greet"]["changed"]


def test_the_manuals_execution_environment_is_valid(tmp_path):
    (definition, _) = manual_blocks("publishing.md", "In an execution environment")
    (tmp_path / "execution-environment.yml").write_text(definition)
    tarball = tmp_path / "target/ansible/acme-web-1.0.0.tar.gz"
    tarball.parent.mkdir(parents=True)
    tarball.touch()
    sh("ansible-builder", "create", cwd=tmp_path, env=environment(tmp_path))
    # The image's `ansible-galaxy` runs in a copy of this folder.
    context = tmp_path / "context/_build"
    (source,) = re.findall(r"name: (\S+)", (context / "requirements.yml").read_text())
    assert (context / source).exists()


def test_the_workflows_pass_actionlint(tmp_path):
    require("shellcheck")
    crate = Crate(tmp_path, "acme.flow")
    for folder, name in [(crate.folder, "ci.yml"), (ROOT, "scheduled.yml")]:
        done = sh(conda_program("actionlint"), "-verbose", f".github/workflows/{name}", cwd=folder)
        assert "Found total 0 errors" in done.stderr
