"""Files and templates on the controller, for module options, lookups and actions."""

from __future__ import annotations

import base64
from collections.abc import Iterator, Mapping
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleError, AnsibleFileNotFound
from ansible.plugins.loader import lookup_loader

from . import compat


class ControllerFiles:
    def __init__(self, loader: Any, templar: Any, variables: Mapping[str, Any]) -> None:
        self._loader = loader
        self._templar = templar
        self._variables = variables

    def find(self, name: str, folder: str = "files") -> str:
        search_path = self._variables.get("ansible_search_path") or [self._loader.get_basedir()]
        try:
            return str(self._loader.path_dwim_relative_stack(list(search_path), folder, name))
        except AnsibleFileNotFound as error:
            # What follows is advice about remote_src, an option of `copy`.
            message = str(error).partition("\nIf you are using a module")[0]
        raise AnsibleError(message)

    def read(self, name: str) -> bytes:
        path = self.find(name)
        try:
            with open(path, "rb") as file:
                content = file.read()
        except OSError as error:
            raise AnsibleError(f"Could not read {path} on the Ansible Controller: {error.strerror}") from None
        if not content.startswith(b"$ANSIBLE_VAULT;"):
            return content
        # In memory: the loader's own way would leave the plain text in a temporary file.
        return bytes(self._loader._vault.decrypt(content))

    def render(self, name: str) -> str:
        lookup = lookup_loader.get("ansible.builtin.template", loader=self._loader, templar=self._templar)
        options = {} if compat.MARKS_TEMPLATES else {"convert_data": False}
        rendered = lookup.run([self.find(name, "templates")], variables=self._variables, **options)[0]
        return "" if rendered is None else str(rendered)


def collect(action: Any, outline: list[dict[str, Any]], arguments: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """The content, in base64 by kind and name, of every file that a task's options name."""
    files = ControllerFiles(action._loader, action._templar, action.task_vars)
    collected: dict[str, dict[str, str]] = {"file": {}, "template": {}}
    for kind, name in _named(outline, arguments):
        try:
            content = files.read(name) if kind == "file" else files.render(name).encode(errors="surrogateescape")
        except AnsibleError as error:
            raise AnsibleActionFail(str(error)) from None
        collected[kind][name] = base64.b64encode(content).decode()
    return collected


def _named(outline: list[dict[str, Any]], arguments: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for option in outline:
        given = [arguments[name] for name in option["names"] if arguments.get(name) is not None]
        for value in _innermost(given[-1] if given else option["default"], option["kinds"]):
            if "content" in option:
                yield option["content"], str(value)
            elif isinstance(value, Mapping):
                yield from _named(option["options"], value)


def _innermost(value: Any, kinds: list[str]) -> list[Any]:
    """The items of a value that is nested in lists and dicts, one level for each of `kinds` but the last."""
    if value is None:
        return []
    if len(kinds) == 1:
        return [value]

    if isinstance(value, str):
        items = value.split(",")
    elif isinstance(value, Mapping):
        items = list(value.values())
    elif isinstance(value, list):
        items = value
    else:
        items = [value]

    found = []
    for item in items:
        found.extend(_innermost(item, kinds[1:]))
    return found
