"""How `compare` judges two results, without Ansible."""

import importlib.util
import sys

import pytest
from support import ROOT

spec = importlib.util.spec_from_file_location("verdict", ROOT / "cargo-ansible/python/runtime/verdict.py")
verdict = sys.modules["verdict"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(verdict)

WHOLE = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"
LARGE = "a ******** [b]\n" * 140_000


@pytest.mark.parametrize(
    ("python", "rust", "agree"),
    [
        ([{"name": "ann", "pw": WHOLE}], [{"name": "ann", "pw": "hush"}], True),
        ([{"name": "ann", "pw": WHOLE}], [{"name": "ann", "pw": "hush"}, {"name": "bob", "pw": "x"}], False),
        ({"pw": WHOLE}, {"pw": "hush", "more": 1}, False),
        (WHOLE, ["hush"], False),
        (WHOLE, 1234, True),
        (True, 1, False),
        ([False], [0], False),
        ("1", 1, False),
        ("pw=******** ok", "pw=<secret 1> ok", True),
        ("pw=******** ok", "pw=hush ok", True),
        ("pw=******** ok", "pw= ok", False),
        ("pw=******** ok", "pw=hush no", False),
        ("a ******** b", "a ******** c b", False),
        ("a\n****************\nb", "a\nsomething else\nb", False),
        pytest.param(LARGE + "c", LARGE.replace("********", "hush") + "c", True, id="large"),
        pytest.param(LARGE + "c", LARGE.replace("********", "hush") + "d", False, id="large and different"),
    ],
)
def test_a_mask_stands_for_part_of_one_string(python, rust, agree):
    assert verdict.agree(python, rust, may_be_masked=True) == agree
    assert not verdict.agree(python, rust, may_be_masked=False)


def judged(python, rust, is_real=True, files=None, now=None, **note):
    note = {"files": files or {}, "has_other_changes": False, "has_own_diff": False, "has_secrets": False, **note}
    found = verdict.Comparison(python, rust, note, (now or {}) if is_real else None).verdict()
    return [item.subject for item in found.differences], [item.subject for item in found.not_compared]


def test_what_only_a_real_run_can_know_is_no_difference():
    python, rust = {"changed": True, "id": 7}, {"changed": True, "id": None}
    assert judged(python, rust) == ([], ["id"])
    assert judged(python, rust, is_real=False) == (["id"], [])
    assert judged({"id": 7}, {}) == (["id"], [])
    assert judged({"backup_file": "a.1~"}, {"backup_file": "a.2~"}) == ([], [])
    assert judged({"failed": True}, rust, has_other_changes=True) == ([], ["failed"])
    assert judged({"failed": True}, rust) == (["failed"], [])


def test_a_file_that_only_python_changes_is_a_difference_unless_rust_runs_a_command():
    absent, directory = {"kind": "absent"}, {"kind": "directory"}
    files = {"/a": {"before": absent, "after": absent}}
    assert judged({}, {}, files=files, now={"/a": absent}) == ([], [])
    assert judged({}, {}, files=files, now={"/a": directory}) == (["/a"], [])
    assert judged({}, {}, files=files, now={"/a": directory}, has_other_changes=True) == ([], ["/a", "other changes"])


def test_a_twin_that_forgets_the_backup_differs():
    python, rust = {"changed": True, "backup_file": "a.1~"}, {"changed": True}
    assert judged(python, rust, makes_backup=False) == (["backup_file"], [])
    assert judged(python, rust, makes_backup=True) == ([], ["backup_file"])
    assert judged(python, rust, makes_backup=False, has_other_changes=True) == ([], ["backup_file", "other changes"])
    assert judged({**python, "backup_file": ""}, {**rust, "backup_file": ""}, makes_backup=False) == ([], [])
