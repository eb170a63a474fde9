"""Comparing our validator's results with Python's."""

import ast
import json
import os
import re

import pytest

from . import CONFORMANCE, sh
from .builds import debug_programs

LIST_AS_TEXT = "unable to convert to list: the list arrived as text."
WHICH_ITEM = re.compile(r" \(item \d+ of [^\n]+\)$")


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
    """Allows what docs/from-python.md lists: a hidden secret, the order of a Python set, and the item at the end."""
    ours = WHICH_ITEM.sub("", ours)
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


def spells_a_list(value):
    if not isinstance(value, str):
        return False
    if re.fullmatch(r"\[[^],]*,.*]", value.strip(), re.S):
        return True
    for parse in (json.loads, ast.literal_eval):
        try:
            return isinstance(parse(value.strip()), list)
        except (ValueError, SyntaxError, TypeError):
            pass
    return False


def split_value(option, value):
    """The value, in which each list that is text has been split as Python splits it."""
    if option.get("type") == "list":
        if spells_a_list(value):
            value = value.split(",")
        item = {**option, "type": option.get("elements"), "elements": None}
        return [split_value(item, each) for each in value] if isinstance(value, list) else value
    if option.get("options") and isinstance(value, dict):
        return split_params(option["options"], value)
    return value


def split_params(options, params):
    split = dict(params)
    for name, option in options.items():
        given = [key for key in (name, *(option.get("aliases") or [])) if key in params]
        # Only the last of an option's names counts.
        for key in given[-1:]:
            split[key] = split_value(option, params[key])
    return split


def with_lists_split(case, options):
    """The same case for us: we refuse a list that arrives as text, so it is split beforehand."""
    params = split_params(options, case["params"])
    if json.dumps(params) == json.dumps(case["params"]):
        return case
    # The whole text is no longer among the arguments, so it cannot be among their secrets.
    secrets = [text for text in case["expected"].get("no_log_values", []) if not spells_a_list(text)]
    return {**case, "params": params, "expected": {**case["expected"], "no_log_values": secrets}}


def assert_same_but_for_lists_as_text(cases):
    """A list that arrives as text must fail. Once it is split, all else must be as in Python."""
    split = [with_lists_split(case, case["spec"]["argument_spec"]) for case in cases]
    assert_same(split, our_verdicts(split))

    refused = [case for case, other in zip(cases, split, strict=True) if other is not case]
    assert 0 < len(refused) < len(cases) / 20
    for case, ours in zip(refused, our_verdicts(refused), strict=True):
        assert ours["failed"], case
        if not case["expected"]["failed"]:
            assert LIST_AS_TEXT in ours["msg"], case


def assert_same(cases, verdicts):
    found = [
        (difference(ours, case["expected"], case["spec"]), case, ours)
        for case, ours in zip(cases, verdicts, strict=True)
    ]
    report = [f"{key} differs for {json.dumps(case)}\nours: {json.dumps(ours)}" for key, case, ours in found if key]
    assert not report, f"{len(report)} of {len(cases)} differ:\n" + "\n\n".join(sorted(report, key=len)[:6])
