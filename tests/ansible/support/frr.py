"""A real FRR router in a network namespace of its own, whose shell is behind sshd."""

import contextlib
import functools
import shutil
import subprocess

from . import ROOT, WORK, eventually, installed, once, require, require_success, sh
from .builds import cargo_ansible

DAEMONS = """
set -e
for folder in /run /var/tmp; do mount -t tmpfs tmpfs $folder; done
ip link set lo up
start() { "/usr/lib/frr/$1" -P 0 -f /dev/null -i "$0/$1.pid" -z "$0/zserv" --vty_socket "$0" --log "file:$0/$1.log" & }
start zebra
until [ -S "$0/zserv" ]; do sleep 0.05; done
start staticd
wait
"""


@functools.cache
def network_collections():
    """The example, and the collections with the connection plugins, for ANSIBLE_COLLECTIONS_PATH."""
    out, manifest = WORK / "network", ROOT / "examples/larkspur-network/Cargo.toml"
    once("network", lambda: cargo_ansible("build", "--manifest-path", manifest, "--out", out))
    return f"{out}:{installed('collections', 'network')}"


class Router:
    def __init__(self, sshd, folder):
        self.folder = folder
        self.vtysh = ["vtysh", "--vty_socket", str(folder), "--config_dir", str(folder)]
        self.host = sshd.host(
            "alice", ansible_connection="ansible.netcommon.network_cli", ansible_network_os="frr.frr.frr"
        )

    def configure(self, *lines):
        sh(*self.vtysh, *(f"--command={line}" for line in ("configure terminal", *lines)))

    def routes(self):
        config = sh(*self.vtysh, "--command=show running-config").stdout
        return sorted(line for line in config.splitlines() if " route " in line)


@contextlib.contextmanager
def router(sshd):
    require("vtysh", "/usr/lib/frr/staticd", "ip")
    namespaces = ["unshare", "--net", "--mount", "--pid", "--kill-child"]
    require_success("a private network namespace", *namespaces, "true")
    folder = sshd.folder / "frr"
    folder.mkdir()
    shutil.chown(folder, "frr")
    (folder / "vtysh.conf").write_text("username alice nopassword\n")
    device = Router(sshd, folder)
    shell = folder / "shell"
    shell.write_text(f"#!/bin/sh\nVTYSH_PAGER=cat exec {' '.join(device.vtysh)}\n")
    shell.chmod(0o755)
    sshd.set_shell("alice", shell)

    with subprocess.Popen([*namespaces, "sh", "-c", DAEMONS, folder], stdout=subprocess.DEVNULL) as daemons:
        try:
            assert eventually(lambda: "staticd" in sh(*device.vtysh, "--command=show daemons", check=False).stdout)
            for socket in folder.glob("*.vty"):
                socket.chmod(0o777)
            yield device
        finally:
            daemons.kill()
