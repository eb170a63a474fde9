import importlib
import os
import sys
import types
from typing import Any


def _runtime(package: str, name: str) -> Any:
    """Loads a part of plugin_utils/PACKAGE by its path, since outside a collection it cannot be imported."""
    plugins = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    folder = os.path.join(plugins, "plugin_utils", package)
    alias = f"_{package}_{hash(folder) & 0xFFFFFFFF:x}"
    if alias not in sys.modules:
        sys.modules[alias] = types.ModuleType(alias)
        sys.modules[alias].__path__ = [folder]
    return importlib.import_module(f"{alias}.{name}")
