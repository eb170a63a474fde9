"""Running `ansible-test sanity` without its download of pip."""

import os
import re
import shutil
from pathlib import Path

import pytest

from . import WORK, sh, turn


def sanity(ansible, collection, *paths):
    """Checks a collection's folder with that release's own Python, and gives all that was printed."""
    # ansible-test keeps its environments under the home folder, and takes the script from its cache if it is there.
    home = WORK / f"sanity-{ansible.version}"
    cache = home / ".ansible/test/cache"
    cache.mkdir(parents=True, exist_ok=True)
    (source,) = ansible.venv.glob("lib/*/site-packages/ansible_test/_internal/python_requirements.py")
    for pip in re.findall(r"pip='([\d.]+)'", source.read_text()):
        shutil.copy(Path(__file__).with_name("get_pip.py"), cache / f"get_pip_{pip.replace('.', '_')}.py")

    python = source.relative_to(ansible.venv).parts[1].removeprefix("python")
    env = {"HOME": str(home), "PATH": f"{ansible.venv / 'bin'}:{os.defpath}", "LC_ALL": "C.UTF-8"}
    # Two runs would set up the same environment at once.
    with turn(home.name):
        done = sh(
            ansible.venv / "bin/ansible-test",
            "sanity",
            "--python",
            python,
            *paths,
            cwd=collection,
            env=env,
            check=False,
        )
    report = done.stdout + done.stderr
    if "host='github.com'" in report and "issue(s)" not in report:
        pytest.skip("this release's pylint takes a package from github.com, which cannot be reached")
    assert done.returncode == 0, report
    return report
