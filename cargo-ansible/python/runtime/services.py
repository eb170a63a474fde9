"""What Rust can ask of the controller while a lookup or an action runs."""

from __future__ import annotations

import base64
from typing import Any

from ansible.errors import AnsibleError

from . import compat, coprocess, sessions, values
from .controller_files import ControllerFiles
from .interfaces import Arguments, Loader, Templar, Variables


class Services:
    def __init__(self, loader: Loader, templar: Templar, variables: Variables) -> None:
        self._files = ControllerFiles(loader, templar, variables)
        self._templar = templar
        self._variables = variables
        self._options: Arguments = {}
        self.last_error: Exception | None = None

    def call(self, kind: str, name: str, args: list[object], kwargs: Arguments) -> Any:
        self._options = values.plain(kwargs)
        request = {"kind": kind, "name": name, "args": values.positional(args), "kwargs": self._options}
        # All that runs on the controller is one user's.
        shelves = sessions.shelves(lambda: ["controller"])
        return coprocess.call(request, self._answer, self._variables, shelves)

    def _answer(self, service: str, arguments: Arguments) -> coprocess.Message:
        self.last_error = None
        try:
            serve = getattr(self, f"serve_{service}")
            return {"ok": values.plain(serve(**arguments))}
        except (AnsibleError, OSError, values.UnsendableError) as error:
            self.last_error = error
            return {"error": str(error)}

    def serve_find_file(self, name: str) -> str:
        return self._files.find(name)

    def serve_read_file(self, name: str) -> bytes:
        return base64.b64encode(self._files.read(name))

    def serve_render_template(self, name: str) -> str:
        # Any other template may be meant for another place than `dest`.
        is_an_option = name in self._options.values()
        return self._files.render(name, self._options.get("dest") if is_an_option else None)

    def serve_variable(self, name: str) -> list[object]:
        if name not in self._variables:
            return []
        return [compat.engine(self._templar).template(self._variables[name])]
