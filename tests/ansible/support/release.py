"""The latest release, and what the changelog says has changed since."""

from . import ROOT, lacking, require, sh

VERSION = "0.1.2"
COMMIT = "576af94"


def git(*words):
    require("git")
    if sh("git", "cat-file", "-e", f"{COMMIT}^{{commit}}", cwd=ROOT, check=False).returncode != 0:
        lacking(f"needs the released commit {COMMIT}, which this clone lacks; try `git fetch --unshallow`")
    return sh("git", *words, cwd=ROOT).stdout


def changes():
    """The changelog above the release's own section, on one line."""
    newer, _older = (ROOT / "CHANGELOG.md").read_text().split(f"\n## {VERSION}\n")
    return " ".join(newer.split())
