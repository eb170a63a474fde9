"""Writes each task's result as a JSON line, for the tests to read."""

import json
import os
import time

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "record"
    CALLBACK_NEEDS_ENABLED = True

    def record(self, result, **status):
        host, task, fields = (
            getattr(result, name, None) or getattr(result, f"_{name}") for name in ("host", "task", "result")
        )
        event = {
            "time": time.monotonic(),
            "host": host.name,
            "task": task.name,
            "result": {"failed": False, **fields, **status},
        }
        with open(os.environ["RECORD_FILE"], "a") as file:
            file.write(json.dumps(event, default=str) + "\n")

    def v2_runner_on_ok(self, result):
        self.record(result)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self.record(result, failed=True)

    def v2_runner_on_skipped(self, result):
        self.record(result, skipped=True)

    def v2_runner_on_unreachable(self, result):
        self.record(result, failed=True, unreachable=True)
