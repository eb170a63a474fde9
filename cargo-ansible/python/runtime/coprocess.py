"""The collection's executable as a co-process, which speaks one JSON object a line."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from . import compat
from .build import executable_for

Answerer = Callable[[str, dict[str, Any]], dict[str, Any]]

# By the id of the process that started them: a forked worker must not share its parent's pipes.
# Calls nest, as when an action renders a template with a filter, so there can be several.
_idle: dict[int, list[subprocess.Popen[bytes]]] = {}


class PluginError(Exception):
    """The plugin has refused or crashed."""


def call(request: dict[str, Any], answer: Answerer | None = None) -> Any:
    line = json.dumps(request)
    idle = _idle.setdefault(os.getpid(), [])
    process = idle.pop() if idle else _start()
    try:
        reply = _exchange(process, line)
        while answer and "ask" in reply:
            reply = _exchange(process, json.dumps(answer(reply["ask"], reply["kwargs"])))
    except BaseException:  # A timeout too: the conversation cannot be resumed.
        process.kill()
        process.communicate()
        raise
    idle.append(process)
    if len(reply) > 1:
        _announce(reply)
    if "error" in reply:
        raise PluginError(reply["error"])
    return reply["ok"]


def _start() -> subprocess.Popen[bytes]:
    system = os.uname()
    path, _ = executable_for(f"{system.sysname} {system.machine}")
    try:
        return subprocess.Popen(
            [path, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    except OSError as error:
        raise AnsibleError(f"Cannot start {path} on the controller: {error.strerror}") from None


def _exchange(process: Any, line: str) -> dict[str, Any]:
    with contextlib.suppress(BrokenPipeError):
        process.stdin.write(line.encode() + b"\n")
        process.stdin.flush()
    received = process.stdout.readline()
    if not received.endswith(b"\n"):
        code = process.wait()
        raise PluginError(f"the plugin crashed with {f'signal {-code}' if code < 0 else f'exit code {code}'}")
    reply: dict[str, Any] = json.loads(received.decode())
    if "failed" in reply:
        raise PluginError(reply["msg"])
    return reply


def _announce(reply: dict[str, Any]) -> None:
    compat.register_secrets(reply.get("secrets", []))
    for warning in reply.get("warnings", []):
        Display().warning(warning)
    for deprecation in reply.get("deprecations", []):
        Display().deprecated(**deprecation)
