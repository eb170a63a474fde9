"""A module that exists both in Rust and in Python, and which of the two runs."""

from __future__ import annotations

from collections.abc import Callable

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from . import findings, freshness
from .build import BUILD, NoExecutable, damage
from .delivery import CannotStart
from .existing import VARIABLE, Module
from .interfaces import Arguments, Result
from .verdict import Comparison, Finding, Verdict

# What the executable is asked to do, and the note that it adds to its result.
REQUEST = "_ansible_rust_twin"
NOTE = "__ansible_rust_twin"


class NotInRust(Exception):
    """Why the Rust module has certainly changed nothing."""


class Twin(Module):
    _mode: str | None = None
    _has_reached_module = False

    def _run_plugin(self) -> Result:
        self._mode = self.mode()
        obstacle = self._obstacle()
        if obstacle:
            return self._fall_back(obstacle, lambda: self.through_own_action(None))

        result = self.through_own_action(self._compare if self._mode == "compare" else self._try_rust)
        if not self._has_reached_module and not result.get("failed") and not result.get("skipped"):
            return self._fall_back("the collection's action plugin has not called the module", lambda: result)
        return result

    def _obstacle(self) -> str | None:
        """What rules Rust out before the host is asked."""
        if self._mode == "python":
            return f"{VARIABLE} is python"
        if damage():
            return damage()
        if self.rust_name not in BUILD["plugins"]:
            return "this copy of the collection has no executable with that module"
        if freshness.STALE_EXECUTABLES:
            return freshness.STALE_EXECUTABLES
        if self.task.async_val:
            return "an async job starts from the module's Python file"
        if self._mode is None:
            return freshness.why_not_accepted(self.rust_name)
        return None

    def _fall_back(self, reason: str, in_python: Callable[[], Result]) -> Result:
        if self._mode == "require":
            return {"failed": True, "msg": f"{VARIABLE} is require, but Rust did not run {self.full_name()}: {reason}"}
        if self._mode == "compare":
            gap = Finding("the task", f"the whole task, as {reason}")
            findings.tell(self, Verdict(not_compared=[gap], was_compared=False))
        self._say(f"runs in Python, as {reason}")
        return in_python()

    def _say(self, text: str) -> None:
        Display().vvv(f"TWIN: {self.full_name()} {text}", host=self.variables.host_name)

    def _try_rust(self, arguments: Arguments, in_python: Callable[[], Result]) -> Result:
        self._has_reached_module = True
        try:
            result, _note = self._ask_rust(arguments, "run")
        except NotInRust as obstacle:
            reason = str(obstacle)
        else:
            self._say("ran in Rust")
            return result
        return self._fall_back(reason, in_python)

    def _ask_rust(self, arguments: Arguments, request: str | list[str]) -> tuple[Result, Result]:
        """The module's result, and its note."""
        is_prediction = request == "predict"
        try:
            # In a comparison the Rust module is the one on trial, so the kernel holds it to its word.
            result = self.in_rust({**arguments, REQUEST: request}, is_trial=is_prediction)
        except (NoExecutable, CannotStart) as error:
            raise NotInRust(error.message) from error
        note = result.pop(NOTE, {})
        if note.get("obstacle") == "handed_back":
            raise NotInRust("Rust has handed it back" + ("" if self.task.no_log else f": {result['msg']}"))
        if note.get("obstacle") == "no_sandbox" and is_prediction:
            raise NotInRust("the host lacks the sandbox; to do without, set ansible_rust_sandbox to false")
        return result, note

    def _compare(self, arguments: Arguments, in_python: Callable[[], Result]) -> Result:
        """Python runs once, exactly as it would anyway: not even its dry run is sure to be dry."""
        self._has_reached_module = True
        try:
            rust, note = self._predict(arguments)
        except (NotInRust, AnsibleError) as obstacle:
            reason = str(obstacle)
        else:
            python = in_python()
            files_now = None if self.task.check_mode else self._inspect(list(note["files"]))
            verdict = Comparison(python, rust, note, files_now).verdict()
            findings.tell(self, verdict)
            self._say(f"ran in Python, and was compared with Rust; differences: {len(verdict.differences)}")
            return python
        return self._fall_back(reason, in_python)

    def _predict(self, arguments: Arguments) -> tuple[Result, Result]:
        check_mode = self.task.check_mode
        self.task.check_mode = True
        try:
            result, note = self._ask_rust(arguments, "predict")
        finally:
            self.task.check_mode = check_mode
        if result.get("skipped"):
            raise NotInRust("the Rust module has no check mode")
        if not note:
            # It has crashed, which is a difference like any other.
            note = {"files": {}, "has_other_changes": False, "has_own_diff": False, "has_secrets": True}
        # Python may use up what an action plugin has uploaded.
        uploads = self.shell.tmpdir
        note["files"] = {path: states for path, states in note["files"].items() if not uploads or uploads not in path}
        return result, note

    def _inspect(self, paths: list[str]) -> Result:
        """What is there now. A path that is left out counts as not compared."""
        if not paths:
            return {}
        try:
            _result, note = self._ask_rust({}, paths)
        except (NotInRust, AnsibleError):
            return {}
        return dict(note.get("files", {}))
