"""The collection's executable as a co-process, which speaks one JSON object a line."""

from __future__ import annotations

import json
import os
import select
import shutil
import subprocess
from collections.abc import Callable
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.utils.display import Display

from . import compat, sealed, values
from .build import executable_for
from .interfaces import Arguments, Variables

Message = dict[str, Any]
Answerer = Callable[[str, Arguments], Message]

_encode = json.JSONEncoder(check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


class PluginError(Exception):
    """The plugin has failed or crashed."""


def _runnable(path: str) -> str:
    """The executable or, if it has lost its executable bit as in a zip file, a copy that lasts for this run."""
    if os.access(path, os.X_OK):
        return path
    copy = os.path.join(constants.DEFAULT_LOCAL_TMP, os.path.basename(path))
    if not os.path.exists(copy):
        unfinished = f"{copy}.{os.getpid()}"
        shutil.copyfile(path, unfinished)
        os.chmod(unfinished, 0o700)
        os.replace(unfinished, copy)
    return copy


class Coprocess:
    def __init__(self) -> None:
        system = os.uname()
        path, _checksum = executable_for(f"{system.sysname} {system.machine}")
        try:
            process: Any = subprocess.Popen(
                [_runnable(path), "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise AnsibleError(f"Cannot start {path} on the controller: {error.strerror}") from None
        self._process = process
        self._replies = select.poll()
        self._replies.register(process.stdout, select.POLLIN)

    def exchange(self, message: Message) -> Message:
        try:
            self._process.stdin.write(f"{_encode(message)}\n".encode())
            self._process.stdin.flush()
        except BrokenPipeError:
            pass  # Its exit code, below, says more.
        # Most replies take microseconds, which is less than going to sleep would.
        for _attempt in range(50):
            if self._replies.poll(0):
                break
        received = self._process.stdout.readline()
        if not received.endswith(b"\n"):
            code = self._process.wait()
            cause = f"signal {-code}" if code < 0 else f"exit code {code}"
            raise PluginError(f"the plugin crashed with {cause}")
        reply: Message = _decode(received.decode())[0]
        if "failed" in reply:
            raise PluginError(reply["msg"])
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.communicate()


# By the id of the process that started them: a forked worker must not share its parent's pipes.
# Calls nest, as when an action renders a template with a filter, so there can be several.
_idle: dict[int, list[Coprocess]] = {}


def call(
    request: Message,
    answer: Answerer | None = None,
    variables: Variables | None = None,
    shelves: list[sealed.Shelf] | None = None,
) -> Any:
    """The plugin's value. `variables` serve only to recognise vaulted text in an error."""
    sent = [request]

    def with_sealed_values(kept: Arguments) -> Message:
        return _converse({**request, "kwargs": request["kwargs"] | kept}, answer, sent)

    reply = sealed.run_with(shelves, with_sealed_values) if shelves else _converse(request, answer, sent)
    if len(reply) > 1:
        _announce(reply, sent)
    if "error" in reply:
        raise PluginError(_masked(reply["error"], values.vaulted_texts(sent, variables)))
    return reply["ok"]


def _converse(request: Message, answer: Answerer | None, sent: list[Message]) -> Message:
    """Gives the plugin's last reply, and adds the answers to its questions to `sent`."""
    idle = _idle.setdefault(os.getpid(), [])
    process = idle.pop() if idle else Coprocess()
    try:
        reply = process.exchange(request)
        while answer and "ask" in reply:
            sent.append(answer(reply["ask"], reply["kwargs"]))
            reply = process.exchange(sent[-1])
    except BaseException:  # A timeout too: the conversation cannot be resumed.
        process.kill()
        raise
    idle.append(process)
    return reply


def _announce(reply: Message, sent: list[Message]) -> None:
    compat.register_secrets(reply.get("secrets", []))
    for warning in reply.get("warnings", []):
        Display().warning(_masked(warning, values.vaulted_texts(sent)))
    for deprecation in reply.get("deprecations", []):
        deprecation["msg"] = _masked(deprecation["msg"], values.vaulted_texts(sent))
        # pylint: disable-next=ansible-deprecated-no-version,ansible-deprecated-no-collection-name
        Display().deprecated(**deprecation)


def _masked(message: str, secrets: set[str]) -> str:
    """Hides vaulted text, which is an ordinary argument to Rust, and which Ansible masks only from 2.22 on."""
    if not secrets:
        return message
    # An error may quote only one line, or one item of a list that is given as a string.
    parts = [part.strip() for secret in secrets for part in (secret, *secret.splitlines(), *secret.split(","))]
    return str(call({"kind": "mask", "text": message, "secrets": parts}))
