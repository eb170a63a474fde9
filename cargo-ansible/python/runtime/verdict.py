"""How a dry run of a Rust twin differs from a run of its Python module. This needs no Ansible."""

from __future__ import annotations

import dataclasses
import hashlib
import re
from typing import Any

Fields = dict[str, Any]

# These tell how a module was run, or repeat other keys.
NOT_COMPARED = {"invocation", "exception", "warnings", "deprecations", "stdout_lines", "stderr_lines"}
WHOLE_MASK = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"
MASK = re.compile(rf"(?<!\*)\*{{8}}(?!\*)|{WHOLE_MASK}|\$REDACTED\$|<(?:secret|hidden) [^<>]{{1,80}}>")
# A longer value is not shown. It is not cut either, since Ansible would not recognise half of a secret.
LONGEST_SHOWN = 200
ATTRIBUTES = ("mode", "owner", "group")


@dataclasses.dataclass
class Finding:
    # The key or the path that it is about.
    subject: str
    text: str
    # The two values, which only `-v` shows.
    values: str = ""


@dataclasses.dataclass
class Verdict:
    differences: list[Finding] = dataclasses.field(default_factory=list)
    not_compared: list[Finding] = dataclasses.field(default_factory=list)
    # Whether any part of the task was.
    was_compared: bool = True


class Comparison:
    """`note` is what Rust says of its dry run. `files_now` is what Python has left, or None if it was a dry run too."""

    def __init__(self, python: Fields, rust: Fields, note: Fields, files_now: Fields | None) -> None:
        self._python = python
        self._rust = rust
        self._note = note
        self._files_now = files_now
        self._verdict = Verdict()

    def verdict(self) -> Verdict:
        if bool(self._python.get("failed")) != bool(self._rust.get("failed")):
            self._one_has_failed()
            return self._verdict
        self._compare_keys()
        for path, states in self._note["files"].items():
            if self._files_now is None:
                self._compare_with_diff(path, states["before"], states["after"])
            else:
                self._compare_with_disk(path, states["before"], states["after"], self._files_now.get(path, {}))
        if self._note["has_other_changes"]:
            self._leave_out("other changes", "what Rust would change besides files, as by a command or a request")
        return self._verdict

    def _differs(self, subject: str, text: str, values: str = "") -> None:
        is_fit_to_show = not self._note["has_secrets"] and len(values) <= 2 * LONGEST_SHOWN
        self._verdict.differences.append(Finding(subject, text, values if is_fit_to_show else ""))

    def _leave_out(self, subject: str, text: str) -> None:
        self._verdict.not_compared.append(Finding(subject, text))

    def _one_has_failed(self) -> None:
        if self._rust.get("failed"):
            self._differs("failed", "only Rust fails", str(self._rust.get("msg")))
        elif self._files_now is not None and self._note["has_other_changes"]:
            self._leave_out("failed", "Python's failure, which may come from a change that Rust's dry run left out")
        else:
            self._differs("failed", "only Python fails", str(self._python.get("msg")))

    def _compare_keys(self) -> None:
        python, rust = self._comparable(self._python), self._comparable(self._rust)
        has_changed_for_real = self._files_now is not None and python["changed"] and rust["changed"]
        for key in sorted(python.keys() | rust.keys()):
            if key in python and key in rust and agree(python[key], rust[key], self._note["has_secrets"]):
                continue
            if key == "backup_file" and has_changed_for_real and python.get(key) and not self._rust_may_back_up():
                self._differs(key, "only Python makes a backup")
            elif has_changed_for_real and key in python and rust.get(key) in (None, "", [], {}):
                self._leave_out(key, f"{key}, which Rust's dry run leaves empty")
            elif key not in rust:
                self._differs(key, f"only Python returns {key}")
            elif key not in python:
                self._differs(key, f"only Rust returns {key}")
            elif isinstance(python[key], bool) and isinstance(rust[key], bool):
                self._differs(key, f"{key} is {python[key]} in Python, and {rust[key]} in Rust")
            elif key == "diff":  # It may show a file's content, which `-v` alone never does.
                self._differs(key, "diff differs")
            else:
                self._differs(key, f"{key} differs", f"{_text(python[key])} in Python, and {_text(rust[key])} in Rust")

    def _rust_may_back_up(self) -> bool:
        return bool(self._note.get("makes_backup") or self._note["has_other_changes"])

    def _comparable(self, result: Fields) -> Fields:
        kept = {key: value for key, value in result.items() if key not in NOT_COMPARED}
        kept = {key: value for key, value in kept.items() if not key.startswith("_ansible_")}
        # Each side lays its diff out in its own way, unless the twin sets one for playbooks to read.
        if not self._note["has_own_diff"]:
            kept.pop("diff", None)
        # Its name holds the process and the moment.
        if kept.get("backup_file"):
            kept["backup_file"] = "a path"
        # Ansible adds this fact to the result of the first Python module on a host.
        facts = kept.pop("ansible_facts", None) or {}
        facts = {name: value for name, value in facts.items() if not name.startswith("discovered_interpreter_")}
        if facts:
            kept["ansible_facts"] = facts
        return {"changed": False, "failed": False, **kept}

    def _compare_with_disk(self, path: str, before: Fields, predicted: Fields, now: Fields) -> None:
        if predicted == before and now == before:
            return
        if predicted == before and self._note["has_other_changes"]:
            self._leave_out(path, f"{path}, which Python has changed, and Rust may change by other means")
        elif "kind" not in predicted or "kind" not in now:
            self._leave_out(path, f"{path}, which cannot be read")
        elif predicted["kind"] != now["kind"]:
            self._differs(path, f"{path} is {_kind(now)} after Python, and would be {_kind(predicted)} after Rust")
        elif now["kind"] != "absent":
            for aspect in ("content", *ATTRIBUTES):
                self._compare_aspect(path, aspect, predicted.get(aspect), now.get(aspect))

    def _compare_aspect(self, path: str, aspect: str, predicted: object, now: object) -> None:
        if predicted is None or now is None:
            self._leave_out(path, f"the {aspect} of {path}, which Rust's dry run does not know")
        elif predicted != now and aspect == "content":
            self._differs(path, f"the content of {path} differs")
        elif predicted != now:
            self._differs(path, f"the {aspect} of {path} is {now} after Python, and would be {predicted} after Rust")

    def _compare_with_diff(self, path: str, before: Fields, predicted: Fields) -> None:
        """In a dry run, only Python's diff tells what it would write."""
        aspects = [aspect for aspect in ("content", *ATTRIBUTES) if before.get(aspect) != predicted.get(aspect)]
        if "content" in aspects and "content" in predicted:
            shown = self._contents_in_diff(before)
            if shown:
                aspects.remove("content")
            if shown and predicted["content"] not in shown:
                self._differs(path, f"the content of {path} differs")
        if aspects:
            self._leave_out(path, f"the {', '.join(aspects)} of {path}, which Python's dry run does not show")

    def _contents_in_diff(self, before: Fields) -> list[str]:
        """The checksum of each new side whose old side is the whole of this file."""
        diffs = self._python.get("diff")
        checksums = []
        for diff in diffs if isinstance(diffs, list) else [diffs]:
            if not isinstance(diff, dict):
                continue
            old, new = diff.get("before"), diff.get("after")
            if not isinstance(old, str) or not isinstance(new, str) or old == new:
                continue
            is_masked = self._note["has_secrets"] and MASK.search(new)
            if not is_masked and _sha256(old) == before.get("content", _sha256("")):
                checksums.append(_sha256(new))
        return checksums


def agree(python: object, rust: object, may_be_masked: bool) -> bool:
    if isinstance(python, dict) and isinstance(rust, dict):
        return python.keys() == rust.keys() and all(agree(python[key], rust[key], may_be_masked) for key in python)
    if isinstance(python, list) and isinstance(rust, list):
        return len(python) == len(rust) and all(agree(*pair, may_be_masked) for pair in zip(python, rust, strict=True))
    if isinstance(python, bool) != isinstance(rust, bool):
        return False
    if python == rust or not may_be_masked:
        return python == rust
    if isinstance(python, str) and isinstance(rust, str):
        return _fits(python, rust) or _fits(rust, python)
    # Python masks a number that holds a secret.
    return python == WHOLE_MASK and isinstance(rust, (int, float))


def _fits(masked: str, other: str) -> bool:
    """Whether each mask can stand for some part of the other text. The two sides do not mask the same parts."""
    parts, other_parts = MASK.split(masked), MASK.split(other)
    if len(parts) <= len(other_parts):
        return parts == other_parts
    first, *middle, last = parts
    if not other.startswith(first):
        return False
    position = len(first)
    for part in middle:
        position = other.find(part, position + 1)
        if position < 0:
            return False
        position += len(part)
    return other[position + 1 :].endswith(last) and position < len(other)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def _kind(state: Fields) -> str:
    return "absent" if state["kind"] == "absent" else f"a {state['kind']}"


def _text(value: object) -> str:
    """Not JSON, whose escapes would keep a controller that masks from recognising a secret."""
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{key}: {_text(item)}" for key, item in value.items())) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_text, value)) + "]"
    return f"'{value}'" if isinstance(value, str) else str(value)
