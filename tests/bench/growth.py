"""How the CPU time of a resource's task grows with its size. `growth.rs` has the tasks."""

from functools import partial

from common import medians
from processes import cpu_seconds
from support import ROOT, TARGET, sh

# Each with its name in growth.rs, and the smaller of its two sizes.
CASES = [
    ("Structs in a set, half new", "structs", 200),
    ("Members of a set with `compare`, half new", "compare", 40),
    ("The same, up to its limit", "compare", 160),
    ("The same, past its limit", "compare", 200),
    ("Replacements with `wait`", "replace", 200),
    ("The same, with `reads_by_listing`", "replace-by-listing", 40),
    ("The same, past its limit", "replace-by-listing", 110),
    ("Purged objects whose deletes get 404", "purge", 40),
    ("`Dict` keys set to null", "nulls", 2000),
]


def resources(_folder):
    # Not optimised: the ratios are what counts, and the tests have compiled the dependencies already.
    sh("cargo", "build", "--workspace", "--all-features", "--example", "growth", cwd=ROOT)
    program = TARGET / "debug/examples/growth"

    yield "Task", "Size", "CPU time", "Ten times the size"
    for title, case, size in CASES:
        commands = {count: [program, case, str(count)] for count in (size, 10 * size)}
        is_refused = sh(*commands[10 * size]).stdout.strip() == "refused"
        time = medians({count: partial(cpu_seconds, command) for count, command in commands.items()}, 3)
        small, large = time.values()
        growth = f"refused in {large * 1e3:.0f} ms" if is_refused else f"{large / small:.1f}×"
        yield title, f"{size:,}", f"{small * 1e3:.0f} ms", growth
