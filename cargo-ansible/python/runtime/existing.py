"""A Rust module in a collection that has Python too, and may have an action plugin of its own for the module."""

from __future__ import annotations

from collections.abc import Callable

from ansible.errors import AnsibleActionFail
from ansible.utils.display import Display

from . import freshness
from .build import BUILD
from .interfaces import Arguments, Result
from .launcher import Launcher

VARIABLE = "ansible_rust_twin"
MODES = ("python", "rust", "require", "compare")


class Module(Launcher):
    """One that is Rust alone."""

    def _run_plugin(self) -> Result:
        if self.mode() in ("python", "compare"):
            Display().warning(f"{self.full_name()} has no Python module, so it runs in Rust despite {VARIABLE}.")
        if freshness.STALE_EXECUTABLES:
            Display().warning(f"{BUILD['collection']}: {freshness.STALE_EXECUTABLES}.")
        return self.through_own_action(lambda arguments, _in_python: self.in_rust(arguments))

    def full_name(self) -> str:
        return f"{BUILD['collection']}.{self.rust_name}"

    def mode(self) -> str | None:
        """The module's own variable comes before the one for all."""
        for name in (f"{VARIABLE}_{self.rust_name}", VARIABLE):
            mode = self.variables.get(name)
            if mode in MODES:
                return str(mode)
            if mode not in (None, ""):
                raise AnsibleActionFail(f"{name} must be python, rust, require or compare, but it is {mode!r}.")
        return None

    def in_rust(self, arguments: Arguments, is_trial: bool = False) -> Result:
        if freshness.IS_PUBLISHED_DEBUG_BUILD:
            Display().warning(
                f"{BUILD['collection']} was packed with the executables of `cargo ansible build --debug`."
            )
        return self.run_module(self.rust_name, arguments, is_trial)

    def through_own_action(self, run: Callable[[Arguments, Callable[[], Result]], Result] | None) -> Result:
        """Runs the task as Ansible would. `run` gets each call of the module, and a way to make it in Python."""
        action = self.own_action()
        if action is None:
            return run(self.task.args, self._in_python) if run else self._in_python()
        if run:
            self.divert_module(action, self.full_name(), run)
        try:
            return action.run(task_vars=self.task_vars)
        finally:
            action.cleanup()

    def _in_python(self) -> Result:
        is_job = bool(self.task.async_val) and not self.connection.has_native_async
        return self.run_python_module(dict(self.task.args), is_job)
