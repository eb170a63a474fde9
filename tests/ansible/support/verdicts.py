"""Comparing our validator's results with Python's."""

import json
import os
import re

import pytest

from . import CONFORMANCE, sh
from .builds import debug_programs


def read_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def read_conformance(name):
    if not CONFORMANCE.exists():
        (pytest.fail if os.environ.get("REQUIRE_CONFORMANCE") else pytest.skip)("needs ../shared/conformance")
    return read_lines((CONFORMANCE / name).read_text())


def our_verdicts(cases):
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    return read_lines(sh(debug_programs() / "validate", input=lines).stdout)


def same_message(ours, expected):
    """Allows the differences that docs/from-python.md lists: a hidden secret, and the order of a Python set."""
    theirs = expected.get("msg_prefix", expected["msg"])
    if "msg_prefix" in expected:
        ours = re.split("(?<=include: )", ours)[0]
    return re.fullmatch(
        ".*".join(map(re.escape, ours.split("********"))) + (".*" * ("msg_prefix" in expected)), theirs, re.S
    )


def difference(ours, expected, spec):
    """The first field that differs. As JSON text, 1, 1.0 and true are not the same."""
    if ours["failed"] != expected["failed"]:
        return "failed"
    if "python_crash" in expected.get("notes", []):
        return None
    for key in ("params", "warnings", "deprecations"):
        texts = [json.dumps(side.get(key), sort_keys=True) for side in (ours, expected)]
        # Python's list positions skip the items that it has refused.
        if len({re.sub(r"\[\d+\]\.", "[].", text) if ours["failed"] else text for text in texts}) > 1:
            return key
    if not set(ours.get("no_log_values", [])) >= set(expected.get("no_log_values", [])):
        return "no_log_values"
    if "********" in ours.get("msg", "") and '"no_log": true' not in json.dumps(spec):
        return "msg, which is masked though no option is secret,"
    return "msg" if ours["failed"] and not same_message(ours["msg"], expected) else None


def assert_same(cases, verdicts):
    found = [
        (difference(ours, case["expected"], case["spec"]), case, ours)
        for case, ours in zip(cases, verdicts, strict=True)
    ]
    report = [f"{key} differs for {json.dumps(case)}\nours: {json.dumps(ours)}" for key, case, ours in found if key]
    assert not report, f"{len(report)} of {len(cases)} differ:\n" + "\n\n".join(sorted(report, key=len)[:6])
