"""Prints a Python module's argument spec and documentation as JSON, for `cargo ansible port`.

The module runs up to its AnsibleModule(..) call and no further. An error is a line on stderr.
"""

from __future__ import annotations

import inspect
import json
import os
import runpy
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

BUILT_IN_TYPES = (str, bool, int, float, list, dict)
# What a module imports to talk through a persistent connection.
CONNECTION_CLIENT = "ansible.module_utils.connection"


def fail(message: str) -> NoReturn:
    os.write(2, f"\n{message}\n".encode(errors="replace"))
    os._exit(1)


def collection_module(path: Path) -> tuple[str, str] | None:
    """The folder above ansible_collections, and the import name, of a file in a collection."""
    if "ansible_collections" not in path.parts:
        return None
    start = path.parts.index("ansible_collections")
    folder = Path(*path.parts[:start])
    import_name = ".".join(path.with_suffix("").parts[start:])
    return str(folder), import_name


def locate(source: str) -> Path:
    from ansible.plugins.loader import init_plugin_loader, module_loader

    if source.endswith(".py"):
        path = Path(source).absolute()
        inside = collection_module(path)
        init_plugin_loader([inside[0]] if inside else [])
        return path
    init_plugin_loader()
    found = module_loader.find_plugin_with_context(source, mod_type=".py")
    if not found.resolved:
        fail("Ansible knows no Python module of that name; see `ansible-doc -l`")
    return Path(found.plugin_resolved_path)


def documentation(path: Path) -> dict[str, Any]:
    from ansible.plugins.loader import fragment_loader
    from ansible.utils.plugin_docs import get_docstring

    try:
        doc, examples, returns, _ = get_docstring(
            filename=str(path), fragment_loader=fragment_loader, plugin_type="module"
        )
    except Exception as error:
        return {"doc_error": str(error)}
    return {"doc": doc, "examples": examples, "returns": returns}


def action_plugin(name: str, path: Path) -> str | None:
    """The action plugin that Ansible would choose for the module's task."""
    from ansible import constants
    from ansible.plugins.loader import action_loader, module_loader

    action_loader.add_directory(str(path.parent.parent / "action_plugins"))
    candidates = [module_loader.find_plugin_with_context(name).action_plugin, name]
    collection, dot, short_name = name.rpartition(".")
    platform = short_name.split("_")[0]
    if platform in constants.NETWORK_GROUP_MODULES:
        candidates.append(f"{collection}{dot}{platform}")
    return next((plugin for plugin in candidates if plugin and action_loader.has_plugin(plugin)), None)


def surroundings(path: Path) -> dict[str, Any]:
    """What stands outside the module's file: its action plugin, and its entries in meta/runtime.yml."""
    import yaml

    inside = collection_module(path)
    if not inside:
        return {"action_plugin": action_plugin(path.stem, path)}
    # The import name reads ansible_collections.NAMESPACE.COLLECTION.plugins.modules.NAME.
    _, namespace, collection_name, *below = inside[1].split(".")
    collection, short_name = f"{namespace}.{collection_name}", ".".join(below[2:])
    name = f"{collection}.{short_name}"

    runtime_file = Path(inside[0], "ansible_collections", namespace, collection_name, "meta/runtime.yml")
    runtime = (yaml.safe_load(runtime_file.read_bytes()) if runtime_file.exists() else None) or {}
    groups = runtime.get("action_groups") or {}
    routes = (runtime.get("plugin_routing") or {}).get("modules") or {}
    return {
        "collection": collection,
        "action_plugin": action_plugin(name, path),
        "action_groups": [
            f"{collection}.{group}" for group, members in groups.items() if name in members or short_name in members
        ],
        "redirects": {old: route.get("deprecation") for old, route in routes.items() if route.get("redirect") == name},
    }


def plain(value: Any) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value), key=str)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return str(value)


def option(declared: Mapping[str, Any]) -> dict[str, Any]:
    from ansible.module_utils.basic import env_fallback

    entry = dict(declared)
    for key in ("type", "elements"):
        if callable(kind := entry.get(key)):
            entry[key] = kind.__name__ if kind in BUILT_IN_TYPES else "raw"
            entry["callable"] = getattr(kind, "__name__", repr(kind))
    function, *arguments = entry.pop("fallback", None) or [None]
    if function is env_fallback:
        variables: list[str] = []
        for names in arguments:
            if not isinstance(names, dict):  # A dict holds keyword arguments.
                variables.extend(names)
        entry["fallback"] = {"env": variables}
    elif function:
        entry["fallback"] = {"function": getattr(function, "__name__", repr(function))}
    if isinstance(entry.get("choices"), Mapping):
        entry["choices"] = list(entry["choices"])
    if entry.get("options"):
        entry["options"] = {name: option(inner) for name, inner in entry["options"].items()}
    return entry


def main(source: str) -> None:
    # What the module prints must not mix with the answer.
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        import ansible.modules
        from ansible import constants, module_utils
        from ansible.module_utils import basic
    except ImportError:
        fail(f"{sys.executable} has no Ansible; install ansible-core, or name another Python with --python")
    path = locate(source)
    if b"ansible" not in path.read_bytes():
        fail("it is no Ansible module: it imports nothing from Ansible")
    captured = {"module": path.stem if source.endswith(".py") else source, **documentation(path)}
    captured.update(surroundings(path))
    signature = inspect.signature(basic.AnsibleModule.__init__)

    def stop(*args: Any, **kwargs: Any) -> NoReturn:
        _self, *given = signature.bind(*args, **kwargs).arguments.items()
        spec = {key: value for key, value in given if value}
        spec["argument_spec"] = {name: option(inner) for name, inner in spec.get("argument_spec", {}).items()}
        json.dump(plain({**captured, "spec": spec, "uses_connection": CONNECTION_CLIENT in sys.modules}), answer)
        answer.flush()
        os._exit(0)  # No handler or `finally` of the module gets to run.

    basic.AnsibleModule.__init__ = stop
    basic._ANSIBLE_ARGS = b'{"ANSIBLE_MODULE_ARGS": {}}'
    basic._ANSIBLE_PROFILE = "legacy"
    # Ansible adds these when it packs a module, and the first stands beside a playbook's or a role's library/.
    own_utilities = [str(path.parent.parent / "module_utils"), *constants.DEFAULT_MODULE_UTILS_PATH]
    module_utils.__path__ = [*module_utils.__path__, *own_utilities]
    sys.modules.pop(CONNECTION_CLIENT, None)  # From here on, only the module can have imported it.
    inside = collection_module(path)
    if inside:
        runpy.run_module(inside[1], run_name="__main__", alter_sys=True)
    elif str(path.parent) in ansible.modules.__path__:
        runpy.run_module(f"ansible.modules.{path.stem}", run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(str(path), run_name="__main__")
    fail("it is no Ansible module, or one that only an action plugin implements: it never calls AnsibleModule(..)")


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except BaseException as error:
        fail(f"importing it failed: {traceback.format_exception_only(type(error), error)[-1].strip()}")
