"""What the sandbox adds to a dry run."""

import json
from functools import partial

from common import medians, minimal, seconds
from processes import spawn


def cost(folder):
    program = minimal("plain") / "library/greet"
    measures = {}
    for name, is_on in {"Without the sandbox": False, "In the sandbox": True}.items():
        arguments = {"name": "you", "_ansible_check_mode": True, "_ansible_rust_sandbox": is_on}
        (folder / name).write_text(json.dumps(arguments))
        measures[name] = partial(seconds, partial(spawn, [program, folder / name]))
    time = medians(measures, 501)
    baseline = time["Without the sandbox"]
    yield "Dry run of a minimal module", "Time", "Added", "Against none"
    for name, taken in time.items():
        yield name, f"{taken * 1e3:.2f} ms", f"{(taken - baseline) * 1e3:.2f} ms", f"{taken / baseline:.2f}×"
