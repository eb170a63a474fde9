"""Ports real modules into one crate, and counts how their pages differ from the originals'."""

import argparse
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from pages import PARTS, differences
from support import ROOT, TARGET, sh
from support.ansible import Ansible
from support.crate import Crate

COLLECTION = "acme.ported"
OUTCOMES = ["the same", "reported", "unreported"]
# Only the pages matter.
UNOPTIMISED = {
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "64",
}


def short(name):
    return name.rpartition(".")[2]


def port_and_build(folder, names, python):
    """The crate, and what `port` has reported about each module."""
    sh("cargo", "build", "--package", "cargo-ansible", cwd=ROOT)
    program = TARGET / "debug/cargo-ansible"
    crate = Crate(folder, COLLECTION, program)
    report = crate.tool("port", *names, "--python", python, program=program).stderr
    crate.tool("build", env=UNOPTIMISED, program=program)

    findings = {}
    for name in names:
        prefix = f"warning: {short(name)}: "
        findings[name] = [line.removeprefix(prefix) for line in report.splitlines() if line.startswith(prefix)]
    return crate, findings


def read_pages(ansible, names):
    pages = json.loads(ansible.command("ansible-doc", "--json", *names).stdout)
    return [pages[name]["doc"] for name in names]


def outcome(found, findings):
    if not found:
        return "the same"
    if all(difference.is_reported_in(findings) for difference in found):
        return "reported"
    return "unreported"


def print_counts(counts):
    rows = [["Modules, by", *OUTCOMES], ["---"] * (len(OUTCOMES) + 1)]
    for part in [*PARTS, "all of these"]:
        rows.append([part, *(str(counts[part, result]) for result in OUTCOMES)])
    for row in rows:
        print("| " + " | ".join(row) + " |")


def main():
    parser = argparse.ArgumentParser(prog="tests/porting/run")
    parser.add_argument("--verbose", action="store_true", help="list the reported differences too")
    verbose = parser.parse_args().verbose
    names = Path(__file__).with_name("modules.txt").read_text().split()

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        ansible = Ansible("collections", folder, None)
        # Collections that the user has installed must not stand in for the package's.
        os.environ["ANSIBLE_COLLECTIONS_PATH"] = temporary
        crate, findings = port_and_build(folder, names, ansible.venv / "bin/python")
        ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(crate.folder / "target/ansible")
        originals = read_pages(ansible, names)
        ports = read_pages(ansible, [f"{COLLECTION}.{short(name)}" for name in names])

    counts = Counter()
    for name, original, port in zip(names, originals, ports, strict=True):
        found = list(differences(original, port))
        for difference in found:
            if not difference.is_reported_in(findings[name]):
                print(f"unreported: {name}: {difference}")
            elif verbose:
                print(f"reported: {name}: {difference}")
        for part in PARTS:
            in_part = [difference for difference in found if difference.part == part]
            counts[part, outcome(in_part, findings[name])] += 1
        counts["all of these", outcome(found, findings[name])] += 1

    collections = {name.rpartition(".")[0] for name in names}
    print(f"\n{len(names)} modules from {len(collections)} collections\n")
    print_counts(counts)
    return 1 if counts["all of these", "unreported"] else 0


if __name__ == "__main__":
    sys.exit(main())
