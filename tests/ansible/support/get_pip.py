"""Stands in for the script that ansible-test downloads to put pip into its environments, with Python's own pip."""

import ensurepip
import glob
import os
import runpy
import sys

(wheel,) = glob.glob(os.path.join(os.path.dirname(ensurepip.__file__), "_bundled", "pip-*.whl"))
sys.path.insert(0, wheel)
sys.argv[1:] = ["install", "--ignore-installed"] + [word for word in sys.argv[1:] if not word.startswith("--no-")]
runpy.run_module("pip", run_name="__main__")
