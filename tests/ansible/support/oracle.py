"""Gives ansible-core's own verdict on each case on stdin, through a real AnsibleModule. Runs in its Python."""

import contextlib
import io
import json
import os
import sys

from ansible.module_utils import basic
from ansible.module_utils.common import warnings
from ansible.module_utils.testing import patch_module_args


class Refused(BaseException):
    pass


class Module(basic.AnsibleModule):
    def fail_json(self, msg, **_):
        raise Refused(msg)

    def log(self, *_, **__):
        pass


def with_fallbacks(options):
    for option in options.values():
        if "fallback" in option:
            option["fallback"] = (basic.env_fallback, option["fallback"]["env"])
        with_fallbacks(option.get("options", {}))


def canonical(options, value):
    if options and isinstance(value, list):
        return [canonical(options, item) for item in value]
    if options and isinstance(value, dict):
        return {name: canonical(option.get("options"), value[name]) for name, option in options.items()}
    return value


def verdict(case):
    spec = case["spec"]
    with_fallbacks(spec["argument_spec"])
    os.environ.clear()
    os.environ.update(case["env"])
    warnings._global_warnings.clear()
    warnings._global_deprecations.clear()
    try:
        with (
            patch_module_args({**case["params"], "_ansible_module_name": case["module"]}),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            module = Module(**spec)
        params = canonical(spec["argument_spec"], module.params)
        found = {"failed": False, "params": params, "no_log_values": list(module.no_log_values)}
    except Refused as refusal:
        found = {"failed": True, "msg": str(refusal)}
        if "include: " in found["msg"]:
            found["msg_prefix"] = found["msg"].partition("include: ")[0] + "include: "
    except Exception as error:
        return {"failed": True, "msg": repr(error), "notes": ["python_crash"]}
    kept = ("msg", "version", "date", "collection_name")
    deprecations = [
        {key: entry[key] for key in kept if entry.get(key)} for entry in warnings.get_deprecation_messages()
    ]
    return {**found, "warnings": list(warnings.get_warning_messages()), "deprecations": deprecations}


for line in sys.stdin:
    print(json.dumps(verdict(json.loads(line))))
