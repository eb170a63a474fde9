"""The Rust in the latest release's manual compiles against this library, unless the changelog says otherwise."""

import json
import os
import re
from dataclasses import dataclass

from support import ROOT, TARGET, release, sh

SENTENCE = f"In the manual of {release.VERSION} this affects"
CRATES = ["ansible_module_core", "mockito", "serde_json", "tempfile", "tokio"]


@dataclass
class Block:
    page: str
    anchor: str
    code: str

    @property
    def section(self):
        return f"{self.page}#{self.anchor}"


def released_blocks():
    blocks = []
    for path in release.git("ls-tree", "--name-only", release.COMMIT, "README.md", "docs/").split():
        text = release.git("show", f"{release.COMMIT}:{path}")
        for heading, language, code in re.findall(r"^#+ ([^\n]*)|^```(\w+)[^\n]*\n(.*?)^```", text, re.M | re.S):
            if heading:
                anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            # The tutorial's main.rs only lists other files.
            elif language == "rust" and not code.startswith("mod "):
                blocks.append(Block(path.removeprefix("docs/"), anchor, code))
    return blocks


def names_in_changelog():
    names = set()
    for listed in re.findall(rf"{re.escape(SENTENCE)}((?:,? (?:and )?`[^`]+`)+)", release.changes()):
        names.update(re.findall("`([^`]+)`", listed))
    return names


def library_flags():
    """Has rustc use what `cargo test` compiles anyway. Any one test of tests/rust needs all of it."""
    done = sh("cargo", "build", "--workspace", "--all-features", "--test", "layers", "--message-format=json", cwd=ROOT)
    flags = ["-L", f"dependency={TARGET / 'debug/deps'}"]
    for message in map(json.loads, done.stdout.splitlines()):
        if message["reason"] == "compiler-artifact" and message["target"]["name"] in CRATES:
            flags += ["--extern", f"{message['target']['name']}={message['filenames'][0]}"]
    return flags


def compile_errors(blocks, flags, folder):
    source = ""
    for number, block in enumerate(blocks):
        has_statements = re.search("^let ", block.code, re.M)
        start = f"fn block_{number}()" if has_statements else f"mod block_{number}"
        source += f"{start} {{\n{block.code}}}\n"
    (folder / "manual.rs").write_text(source)
    (folder / "flag.yml").touch()  # The tutorial includes it.
    package = {"CARGO_PKG_NAME": "manual", "CARGO_PKG_VERSION": "1.0.0", "CARGO_PKG_AUTHORS": ""}
    words = ["--edition=2024", "--test", "--emit=metadata", "--allow=warnings", "--error-format=short", *flags]
    env = {**os.environ, **package}
    done = sh("rustc", *words, "--out-dir", folder, folder / "manual.rs", cwd=ROOT, env=env, check=False)
    assert (done.returncode == 0) == (done.stderr == ""), done.stderr
    return done.stderr


def test_the_changelog_names_only_what_the_released_manual_has():
    blocks = released_blocks()
    known = {block.page for block in blocks} | {block.section for block in blocks}
    unknown = names_in_changelog() - known
    assert not unknown, f"CHANGELOG.md names {sorted(unknown)}, but only these have Rust: {sorted(known)}"


def test_the_released_manual_compiles(tmp_path):
    named = names_in_changelog()
    blocks = [block for block in released_blocks() if block.page not in named and block.section not in named]
    assert blocks
    flags = library_flags()
    errors = compile_errors(blocks, flags, tmp_path)
    if not errors:
        return

    # One error can hide another, so each block gets a run of its own.
    broken = set()
    report = ""
    for block in blocks:
        if own_errors := compile_errors([block], flags, tmp_path):
            broken.add(f"`{block.section}`")
            report += f"\n{block.section}:\n{own_errors}"
    raise AssertionError(
        f"Rust in the manual at {release.COMMIT} no longer compiles. If users gain by that, describe the edit in "
        f"CHANGELOG.md, and end the entry with:\n\n{SENTENCE} {', '.join(sorted(broken))}.\n{report or errors}"
    )
