import sys
import tempfile
from pathlib import Path

import building
import download
import dry_run
import growth
import inventories
import network
import over_ssh
import playbooks
import policies
import processes
import sandbox
import sets

BENCHMARKS = {
    "process": processes.process,
    "sandbox": sandbox.cost,
    "scaling": processes.scaling,
    "masking": processes.masking,
    "compile": processes.compile_time,
    "loop": building.loop,
    "roles": sets.roles,
    "many-roles": sets.many_roles,
    "policies": policies.across_a_network,
    "many-policies": policies.ten_times_as_many,
    "growth": growth.resources,
    "routes": network.routes,
    "ssh": over_ssh.tasks,
    "dry-run": dry_run.memory,
    "tree": playbooks.tree,
    "filters": playbooks.filters,
    "inventory": inventories.inventory,
    "download": download.download,
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"no benchmark is called {', '.join(unknown)}; there are: {', '.join(BENCHMARKS)}")
for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as folder:
        header, *rows = BENCHMARKS[name](Path(folder))
    print(f"\n## {name}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
