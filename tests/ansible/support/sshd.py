"""A real OpenSSH server on loopback. Its users, sudo rules and mounts exist only in its own mount namespace."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from . import eventually, require, require_private_mounts, sh
from .builds import IS_OPTIMISED

# Ansible asks for it, and an executable that is not optimised takes a second to compress.
COMPRESSION = "yes" if IS_OPTIMISED else "no"
KERNEL_ARCHITECTURE = Path("/proc/sys/kernel/arch")
PASSWORD = "sudo-pass-1"
# "asked" must give a password to sudo, and "tty" must have a terminal. "service" is there to be become.
# "keyless" must give a password both to sshd and to sudo.
USERS = ["alice", "bob", "asked", "tty", "service", "homeless", "keyless"]
SUDOERS = """\
Defaults !fqdn, timestamp_timeout=0, env_reset, secure_path="/usr/sbin:/usr/bin:/sbin:/bin"
Defaults:tty requiretty
root,asked,keyless ALL=(ALL:ALL) ALL
alice,bob,tty ALL=(ALL:ALL) NOPASSWD: ALL
"""
NAMESPACE = """
set -e
mount --bind "$0/etc" /etc
mount -t tmpfs tmpfs /run
mkdir /run/sshd
for home in /root /home; do mount -t tmpfs -o mode=755 tmpfs $home; done
cp -a "$0/home/." /home
mount -t tmpfs -o noexec,mode=1777 tmpfs "$0/noexec"
mount -t tmpfs -o size=256k,mode=1777 tmpfs "$0/small"
mount -t tmpfs -o mode=1777 tmpfs "$0/shared"
exec /usr/sbin/sshd -D -f "$0/sshd_config" -E "$0/log"
"""


class Sshd:
    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        for name in ("noexec", "small", "shared", "home", "control"):
            (folder / name).mkdir()
        for key in ("host_key", "client_key"):
            sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
        self._write_accounts()
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host_key\nPidFile none\nLogLevel VERBOSE\n"
            f"AuthorizedKeysFile {folder}/client_key.pub\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n"
            f"Subsystem sftp internal-sftp\nMaxStartups 200\nCompression {COMPRESSION}\n"
            "Match User keyless\nPubkeyAuthentication no\nPasswordAuthentication yes\n"
        )
        self.process = subprocess.Popen(["unshare", "--mount", "sh", "-c", NAMESPACE, folder], cwd="/")
        assert eventually(lambda: "Server listening" in self._log()), self._log()

    def _write_accounts(self):
        etc = self.folder / "etc"
        sh("cp", "-a", "/etc", etc)
        hashed = sh("openssl", "passwd", "-6", PASSWORD).stdout.strip()
        for uid, user in enumerate(USERS, 61000):
            lines = {
                "passwd": f"x:{uid}:{uid}::/home/{user}:/bin/sh",
                "group": f"x:{uid}:",
                "shadow": f"{hashed}:::::::",
            }
            for table, line in lines.items():
                with open(etc / table, "a") as file:
                    file.write(f"{user}:{line}\n")
            if user != "homeless":
                (self.folder / "home" / user).mkdir(mode=0o700)
                os.chown(self.folder / "home" / user, uid, uid)
        (etc / "sudoers").write_text(SUDOERS)

    def _log(self):
        return (self.folder / "log").read_text() if (self.folder / "log").exists() else ""

    def sessions(self):
        """How many commands and transfers it has started."""
        return self._log().count("Starting session")

    def path(self, path):
        """A path as the host sees it."""
        return Path(f"/proc/{self.process.pid}/root{path}")

    def append(self, path, text):
        with open(self.path(path), "a") as file:
            file.write(text)

    def set_shell(self, user, shell):
        accounts = self.path("/etc/passwd")
        accounts.write_text(accounts.read_text().replace(f"/home/{user}:/bin/sh", f"/home/{user}:{shell}"))

    def mount(self, source, target):
        """Puts a file or a folder in the place of another, for the host alone."""
        sh("nsenter", "--target", self.process.pid, "--mount", "mount", "--bind", source, target)

    def processes(self):
        """The command line of each process on the host, other than sshd's own."""
        namespace = os.readlink(f"/proc/{self.process.pid}/ns/mnt")
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.readlink(process / "ns/mnt") == namespace and not (process / "comm").read_text().startswith(
                    "sshd"
                ):
                    found.append((process / "cmdline").read_text().replace("\0", " "))
        return found

    def host(self, user, port=None, **variables):
        return {
            "ansible_host": "127.0.0.1",
            "ansible_port": port or self.port,
            "ansible_user": user,
            "ansible_ssh_private_key_file": str(self.folder / "client_key"),
            "ansible_ssh_common_args": "-F /dev/null -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR",
            "ansible_host_key_checking": False,
            "ansible_control_path_dir": str(self.folder / "control"),
            "ansible_python_interpreter": "/usr/bin/python3",
            **variables,
        }

    def host_on_platform(self, user, platform):
        """A user who stands for a host of another platform, by having a uname of their own."""
        if KERNEL_ARCHITECTURE.exists():
            self.mount("/dev/null", KERNEL_ARCHITECTURE)
        tools = self.folder / user
        tools.mkdir()
        for name, script in {"uname": f"echo {platform}", "shell": f'PATH={tools}:$PATH exec /bin/sh "$@"'}.items():
            (tools / name).write_text(f"#!/bin/sh\n{script}\n")
            (tools / name).chmod(0o755)
        return self.host(user, ansible_shell_executable=f"{tools}/shell")

    def stop(self):
        for control in (self.folder / "control").iterdir():
            sh("ssh", "-S", control, "-O", "exit", "127.0.0.1", check=False)
        self.process.terminate()
        self.process.wait()


@contextlib.contextmanager
def sshd():
    require_private_mounts()
    require("/usr/sbin/sshd", "nsenter", "ssh", "ssh-keygen", "sudo", "su", "openssl", "setfacl", "/usr/bin/python3")
    folder = Path(tempfile.mkdtemp(prefix="sshd-", dir="/tmp"))
    folder.chmod(0o755)
    try:
        server = Sshd(folder)
        try:
            yield server
        finally:
            server.stop()
    finally:
        shutil.rmtree(folder)
