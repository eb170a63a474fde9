"""`pg_hosts` beside the same plugin in Python, under `ansible-inventory`."""

import contextlib
import ctypes
import functools
import json
import os
import resource
import subprocess

from common import medians, with_peers
from support import ROOT, sh
from support.ansible import Ansible
from support.services import postgres, services_collection

PLUGINS = {"python": "tests.peer.pg_hosts", "rust": "larkspur.services.pg_hosts"}
ROUNDS = {1_000: 3, 10_000: 1}
PR_SET_CHILD_SUBREAPER = 36
MACHINES = """
CREATE TABLE machines AS
SELECT n, 'host' || n AS name, 'role' || n % 20 AS role, n % 64 AS cores, n % 2 = 0 AS active,
    host('10.0.0.0'::inet + n) AS address, ARRAY['a', 'b'] AS labels
FROM generate_series(1, 10000) AS n
"""


def psycopg_folder(ansible):
    """psycopg for this Ansible's Python, in an environment that the tests never see."""
    folder = ROOT / f"target/venv/psycopg-{ansible.version}"
    if not list(folder.glob("lib/*/site-packages/psycopg")):
        sh(ansible.venv / "bin/python", "-m", "venv", "--clear", folder)
        sh(folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", "psycopg[binary]==3.*")
    (packages,) = folder.glob("lib/*/site-packages")
    return packages


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(ansible, side):
    """The CPU time of `ansible-inventory`, and of the co-process that outlives it by a moment."""
    words = [ansible.venv / "bin/ansible-inventory", "-i", f"{side}.pg_hosts.yml", "--list", "--output", f"{side}.json"]
    before = children_seconds()
    with open(ansible.folder / "log", "w") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        process = subprocess.Popen(words, env=ansible.env, cwd=ansible.folder, start_new_session=True, **streams)
        assert process.wait() == 0, (ansible.folder / "log").read_text()
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-process.pid, 0)
    return children_seconds() - before


def compare(ansible, count):
    """The median CPU seconds of each side for this many hosts."""
    query = f"SELECT name, role, cores, active, address, labels FROM machines WHERE n <= {count} ORDER BY n"
    for side, plugin in PLUGINS.items():
        source = {"plugin": plugin, "query": query, "keyed_groups": [{"key": "role"}]}
        ansible.write(f"{side}.pg_hosts.yml", json.dumps(source))

    taken = medians({side: functools.partial(cpu_seconds, ansible, side) for side in PLUGINS}, ROUNDS[count])
    theirs, ours = (json.loads((ansible.folder / f"{side}.json").read_text()) for side in PLUGINS)
    assert ours == theirs
    assert len(ours["_meta"]["hostvars"]) == count
    return taken


def inventory(folder):
    # Orphans become children of this process, so that their time counts.
    assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0

    ansible = Ansible("2.22", folder, layout=None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(services_collection())
    with_peers(ansible).env["PYTHONPATH"] = str(psycopg_folder(ansible))

    yield "Hosts", "Python, CPU time", "Rust against Python", "Rust for each host"
    with postgres() as server:
        server.sql(MACHINES)
        ansible.env["PG_DSN"] = server.dsn
        for count in ROUNDS:
            taken = compare(ansible, count)
            python, rust = taken["python"], taken["rust"]
            yield f"{count:,}", f"{python:.1f} s", f"{rust / python:.2f}×", f"{rust / count * 1e3:.2f} ms"
