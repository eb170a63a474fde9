"""Run by tests/cross, and not with the other tests, as it needs a second toolchain."""

import json
import shlex

from support import ROOT, require, require_private_mounts, sh
from support.ansible import Ansible
from support.builds import ASK_UNAME, cargo_ansible

TARGETS = ["--target", "x86_64-unknown-linux-gnu", "--target", "aarch64-unknown-linux-gnu"]


def test_each_host_gets_its_own_architecture(tmp_path):
    require_private_mounts()
    require("qemu-aarch64-static")
    cargo_ansible("build", "--manifest-path", ROOT / "tests/probe/Cargo.toml", *TARGETS, "--out", tmp_path / "out")
    # The shell of the "arm" host has a uname of its own, and a kernel that hands aarch64 programs to qemu.
    rule = sh("cat", "/usr/lib/binfmt.d/qemu-aarch64.conf").stdout.strip()
    register = f"mount -t binfmt_misc none /mnt && printf %s {shlex.quote(rule)} >/mnt/register && {ASK_UNAME}"
    ansible = Ansible("2.22", tmp_path, None)
    ansible.write("arm/uname", "#!/bin/sh\necho Linux aarch64\n").chmod(0o755)
    shell = ansible.write(
        "arm/shell", f'#!/bin/sh\nPATH={tmp_path}/arm:$PATH exec unshare -rm sh -c {shlex.quote(register)} sh "$@"\n'
    )
    shell.chmod(0o755)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(tmp_path / "out")
    ansible.hosts["arm"] = {**ansible.hosts["local"], "ansible_shell_executable": str(shell)}
    results = ansible.play(f"- {json.dumps({'name': 'visit', 'tests.probe.visit': {}})}").by_host("visit")
    assert {host: result["architecture"] for host, result in results.items()} == {"local": "x86_64", "arm": "aarch64"}
