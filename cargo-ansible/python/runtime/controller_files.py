"""Files and templates on the controller, for module options, lookups and actions."""

from __future__ import annotations

import base64
import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

from ansible.errors import AnsibleActionFail, AnsibleError, AnsibleFileNotFound
from ansible.plugins.loader import lookup_loader

from . import compat, marks
from .interfaces import Loader, Templar, Variables

MIB = 1024 * 1024
# In base64 this leaves some room in the 256 MiB of arguments that a module accepts.
MAX_SIZE = 190 * MIB

# A value that is undefined when a template uses it.
NO_DESTINATION = "{{ undef('template_destpath is undefined: the task gives this template no single dest') }}"

VAULT_HEADER = b"$ANSIBLE_VAULT;"
# A vault holds hex of hex, with a line break after every 80 digits.
VAULT_GROWTH = 4 * 81 / 80

# The options that name files, and the blocks around them, as the build has recorded them.
Outline = list[dict[str, Any]]


class ControllerFiles:
    def __init__(self, loader: Loader, templar: Templar, variables: Variables) -> None:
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
        return self._content(self.find(name))

    def read_for_module(self, name: str) -> bytes:
        """Rejects a file that is too large before it is read."""
        path = self.find(name)
        with _opened(path) as file:
            size = os.fstat(file.fileno()).st_size
            if file.read(len(VAULT_HEADER)) == VAULT_HEADER:
                size = int(size / VAULT_GROWTH)
        if size > MAX_SIZE:
            raise AnsibleError(_too_large(path))
        return self._content(path)

    def render(self, name: str, destination: object = None) -> str:
        path = self.find(name, "templates")
        self._content(path)  # The lookup's errors do not name the file.

        # The lookup would give these the absolute path and None, unlike the `template` module.
        template_vars = {
            "template_path": marks.untrusted(name),
            "template_destpath": marks.untrusted(str(destination))
            if destination
            else marks.as_template(NO_DESTINATION),
        }
        lookup = lookup_loader.get("ansible.builtin.template", loader=self._loader, templar=self._templar)
        options = {} if marks.MARKS_TEMPLATES else {"convert_data": False}
        rendered = lookup.run([path], variables=self._variables, template_vars=template_vars, **options)[0]
        return "" if rendered is None else str(rendered)

    def _content(self, path: str) -> bytes:
        with _opened(path) as file:
            content = file.read()
        if not content.startswith(VAULT_HEADER):
            return content
        try:
            return compat.decrypt(self._loader, content)
        except AnsibleError as error:
            raise AnsibleError(f"Could not decrypt {path} on the Ansible Controller: {error}") from None


@contextlib.contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise AnsibleError(f"Could not read {path} on the Ansible Controller: {error.strerror}") from None


def _too_large(name: str) -> str:
    return (
        f"{name} is too large: a module can be sent {MAX_SIZE // MIB} MiB of files from the controller in all. "
        "Put it on the host with ansible.builtin.copy instead."
    )


def collect(action: compat.Action, outline: Outline, arguments: Variables) -> dict[str, dict[str, str]]:
    """The content, in base64 by kind and name, of every file that a task's options name."""
    files = ControllerFiles(action.loader, action.templar, action.task_vars)
    contents = {}
    total_size = 0
    for (kind, name), destination in _destinations(outline, arguments).items():
        try:
            if kind == "file":
                content = files.read_for_module(name)
            else:
                content = files.render(name, destination).encode(errors="surrogateescape")
        except AnsibleError as error:
            raise AnsibleActionFail(str(error)) from None
        total_size += len(content)
        if total_size > MAX_SIZE:
            raise AnsibleActionFail(_too_large(name))
        contents[kind, name] = content

    collected: dict[str, dict[str, str]] = {"file": {}, "template": {}}
    for (kind, name), content in contents.items():
        collected[kind][name] = base64.b64encode(content).decode()
    return collected


def _destinations(outline: Outline, arguments: Variables) -> dict[tuple[str, str], object]:
    """By kind and name, each file's `dest`. It is sent once, so a file with several has none."""
    destinations: dict[tuple[str, str], object] = {}
    for kind, name, destination in _named(outline, arguments):
        if destinations.setdefault((kind, name), destination) != destination:
            destinations[kind, name] = None
    return destinations


def _named(outline: Outline, arguments: Variables) -> Iterator[tuple[str, str, object]]:
    """Each file's kind and name, and the option `dest` beside it."""
    for option in outline:
        given = [arguments[name] for name in option["names"] if arguments.get(name) is not None]
        for value in _innermost(given[-1] if given else option["default"], option["kinds"]):
            if "content" in option:
                yield option["content"], str(value), arguments.get("dest")
            elif isinstance(value, Mapping):
                yield from _named(option["options"], value)


def _innermost(value: object, kinds: list[str]) -> list[object]:
    """The items of a value that is nested in lists and dicts, one level for each of `kinds` but the last."""
    if value is None:
        return []
    if len(kinds) == 1:
        return [value]

    if isinstance(value, str):
        items: list[object] = list(value.split(","))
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
