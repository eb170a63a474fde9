"""A large download on loopback, beside Python's get_url."""

import hashlib
import json
from functools import partial

from common import medians, seconds
from processes import megabytes, spawn
from support import venv
from support.builds import built
from support.web import MIB, serving

MEBIBYTES = 1024


def download(folder):
    digest = hashlib.sha256()
    for _ in range(MEBIBYTES):
        digest.update(bytes(MIB))
    file = folder / "download"

    def measure(how, command):
        """Each run starts without the file, and has to end with all of it."""
        figure = how(command)
        assert file.stat().st_size == MEBIBYTES * MIB
        file.unlink()
        return figure

    def duration(command):
        return seconds(partial(spawn, command))

    with serving() as server:
        common = {"url": f"{server.url}/mebibytes?{MEBIBYTES}", "checksum": f"sha256:{digest.hexdigest()}"}
        arguments = {
            "rust": {**common, "use_proxy": False, "verb": "download", "path": str(file)},
            "python": {**common, "use_proxy": False, "dest": str(file), "tmp_dest": str(folder)},
        }
        for name, values in arguments.items():
            (folder / name).write_text(json.dumps({"ANSIBLE_MODULE_ARGS": values}))
        commands = {
            "Rust": [built("plain") / "library/fetch", folder / "rust"],
            "Python's `get_url`": [venv("2.22") / "bin/python", "-m", "ansible.modules.get_url", folder / "python"],
        }

        time = medians({name: partial(measure, duration, command) for name, command in commands.items()}, 3)
        yield "1 GiB with a SHA-256 checksum", "Time", "Against Rust", "Peak memory"
        for name, command in commands.items():
            memory = measure(megabytes, command)
            yield name, f"{time[name]:.1f} s", f"{time[name] / time['Rust']:.1f}×", f"{memory:.1f} MB"
