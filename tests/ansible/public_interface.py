"""Holds the breaks that cargo-semver-checks finds against the changelog. tests/semver runs it."""

import re
import subprocess
import sys

from support import ROOT, release

FOUND_BREAKS = 100
# A finding starts with its subject: "trait method a::B::c in file ..", or "field c of struct B, previously in ..".
KINDS = "associated|constant|enum|feature|field|function|macro|method|mod|proc|static|struct|supertrait|trait|type|union|variant"
SUBJECT = re.compile(rf"(?:(?:helper attribute|{KINDS}) )*(\S+)(?: of (?:{KINDS}) (\S+))?", re.I)


def findings(report):
    found = []
    for failure in re.findall(r"^--- failure .*?^Failed in:\n((?:  [^\n]*\n)+)", report, re.M | re.S):
        found += [line.strip() for line in failure.splitlines()]
    # Only generated code names those, and the macros always come with the library of their own release.
    return [finding for finding in found if "::__private::" not in finding]


def names_in(finding):
    """The item, and the type or trait that it belongs to. Modules on the way to it do not count."""
    names = []
    for path in filter(None, SUBJECT.match(finding).groups()):
        *owners, item = re.findall(r"\w+", path)
        names += [owner for owner in owners if owner[0].isupper()]
        names.append(item)
    return names


def main():
    words = ["--package", "ansible-module-core", "--all-features", "--release-type", "minor", "--color", "never"]
    command = ["cargo", "semver-checks", *words, "--baseline-rev", release.COMMIT]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    print(done.stdout)
    breaks = findings(done.stdout)
    if done.returncode != (FOUND_BREAKS if "Failed in:" in done.stdout else 0):
        sys.exit(f"cargo-semver-checks exited with {done.returncode}, and listed {len(breaks)} breaks")

    spans = re.findall("`+([^`]+)`+", release.changes())
    code = " ".join(span for span in spans if ".md" not in span)
    named = set(re.findall(r"\w+", code))
    unnamed = ""
    for finding in breaks:
        missing = [f"`{name}`" for name in names_in(finding) if name not in named]
        if missing:
            unnamed += f"\n  {' and '.join(missing)}: {finding}"
    if unnamed:
        sys.exit(f"CHANGELOG.md must name these in backticks, each with the edit that it needs:{unnamed}")
    print(f"The changelog names all {len(breaks)} breaks since {release.VERSION}.")


if __name__ == "__main__":
    main()
