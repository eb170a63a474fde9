"""Run by tests/cross, and not with the other tests, as it needs zig, qemu and Rust's musl targets."""

import os
import re
import shlex
import shutil

import yaml
from support import ROOT, TARGET, require, require_private_mounts, sh, venv
from support.ansible import Ansible
from support.builds import ASK_UNAME, QUICK, built, cargo_ansible, debug_programs
from support.crate import Crate, manual_blocks
from support.web import make_certificates, serving

FETCH = """
use ansible_module_core::http::{Client, UrlOptions};
use ansible_module_core::prelude::*;

/// Fetch a page.
#[derive(ModuleArgs)]
#[module(name = "fetch", check_mode)]
struct Fetch {
    /// Address.
    url: String,
    #[arg(flatten)]
    connection: UrlOptions,
}

#[derive(ModuleOutput)]
struct Fetched {
    /// The executable's architecture.
    architecture: &'static str,
    /// The page.
    body: String,
}

impl Module for Fetch {
    type Output = Fetched;

    fn run(self, _: &mut Context) -> Result<Fetched> {
        let response = Client::new(&self.connection)?.get(&self.url).send()?;
        Ok(Fetched { architecture: std::env::consts::ARCH, body: response.text().into() })
    }
}

ansible_module_core::main!(modules: [Fetch]);
"""


def add_host(ansible, name, script):
    """A host whose shell is `script`, which gets `-c COMMAND`."""
    shell = ansible.write(f"{name}/shell", f"#!/bin/sh\n{script}\n")
    shell.chmod(0o755)
    ansible.hosts[name] = {**ansible.hosts["local"], "ansible_shell_executable": str(shell)}


def add_arm_host(ansible):
    """It has a uname of its own, and a kernel that hands aarch64 programs to qemu."""
    require_private_mounts()
    require("qemu-aarch64-static")
    rule = sh("cat", "/usr/lib/binfmt.d/qemu-aarch64.conf").stdout.strip()
    register = f"mount -t binfmt_misc none /mnt && printf %s {shlex.quote(rule)} >/mnt/register && {ASK_UNAME}"
    uname = ansible.write("arm/uname", "#!/bin/sh\necho Linux aarch64\n")
    uname.chmod(0o755)
    add_host(ansible, "arm", f'PATH={uname.parent}:$PATH exec unshare -rm sh -c {shlex.quote(register)} sh "$@"')


def test_the_other_tests_run_a_musl_build(tmp_path):
    report = cargo_ansible("build", "--manifest-path", ROOT / "tests/probe/Cargo.toml", "--out", tmp_path).stderr
    assert "Built x86_64-unknown-linux-musl" in report
    (executable,) = tmp_path.glob("**/bin/*")
    assert executable.read_bytes() == (built("plain") / "library/visit").read_bytes()


def test_the_manuals_two_targets_answer_over_tls(tmp_path):
    crate = Crate(tmp_path, "acme.web")
    (table,) = manual_blocks("shipping.md", "The manifest")
    crate.edit("Cargo.toml", '[package.metadata.ansible]\nnamespace = "acme"\nname = "web"\n', table)
    crate.edit("Cargo.toml", '"command", "files"', '"http"')
    crate.write("extensions/README.md", "")
    crate.write("src/main.rs", FETCH)
    # With the tool's own profile, and not the quick one of other tests' crates.
    env = {**os.environ, "CARGO_TARGET_DIR": str(TARGET)}
    sh(debug_programs() / "cargo-ansible", "build", cwd=crate.folder, env=env)

    ansible = Ansible("2.22", tmp_path, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(crate.folder / "target/ansible")
    add_arm_host(ansible)
    with serving(make_certificates(tmp_path)) as server:
        run = ansible.play(
            """
            - {name: trusted, acme.web.fetch: {url: "{{ url }}", ca_path: "{{ playbook_dir }}/ca.pem"}}
            - {name: untrusted, acme.web.fetch: {url: "{{ url }}"}, ignore_errors: true}
            """,
            url=server.url,
        )
    answers = {host: (result["architecture"], result["body"]) for host, result in run.by_host("trusted").items()}
    assert answers == {"local": ("x86_64", "GET / None"), "arm": ("aarch64", "GET / None")}
    assert all("certificate" in run.by_host("untrusted")[host]["msg"] for host in answers)


def test_a_host_with_nothing_but_busybox(tmp_path):
    require_private_mounts()
    # Debian's static BusyBox cannot be installed beside the usual one.
    sh("apt-get", "download", "busybox-static", cwd=tmp_path)
    sh("dpkg-deb", "--extract", *tmp_path.glob("*.deb"), tmp_path / "package")
    root = tmp_path / "root"
    for name in ("bin", "dev", "root"):
        (root / name).mkdir(parents=True)
    shutil.copy(*tmp_path.glob("package/**/bin/busybox"), root / "bin")
    sh("chroot", root, "/bin/busybox", "--install", "-s", "/bin")

    ansible = Ansible("2.22", tmp_path)
    enter = f'mount --bind /dev {root}/dev && HOME=/root exec chroot {root} /bin/sh "$@"'
    add_host(ansible, "busybox", f'exec unshare --mount sh -c {shlex.quote(enter)} sh "$@"')
    del ansible.hosts["busybox"]["ansible_rust_cache"]
    task = "larkspur.web.config_line: {path: /root/motd, line: hello, create: true, mode: '0600'}"
    run = ansible.play(f"- {{name: first, {task}}}\n- {{name: second, {task}}}", hosts="busybox")
    assert run["first"]["changed"]
    assert not run["second"]["changed"]
    assert (root / "root/motd").read_text() == "hello\n"


def test_the_workflows_own_steps_give_a_tarball_for_both(tmp_path):
    """All but the steps that need GitHub, or that install what tests/cross has."""
    crate = Crate(tmp_path, "acme.flow")
    steps = yaml.safe_load((crate.folder / ".github/workflows/ci.yml").read_text())["jobs"]["build"]["steps"]
    env = {**Ansible("2.22", tmp_path, None).env, **QUICK, "CARGO_INSTALL_ROOT": str(tmp_path)}
    # As on GitHub, `python3` is the one that has zig.
    path = f"{tmp_path / 'bin'}:{venv('zig') / 'bin'}:{env['PATH']}"
    env.update(PATH=path, ANSIBLE_RUST_CACHE=str(tmp_path / "cache"))
    for step in steps:
        if "run" in step and "rustup" not in step["run"]:
            sh("bash", "-ec", step["run"], cwd=crate.folder, env=env)

    assert (tmp_path / "bin/cargo-ansible").exists()
    (tarball,) = crate.folder.glob(steps[-1]["with"]["path"])
    assert re.findall(r"bin/acme.flow-linux-(\w+)-", sh("tar", "-tf", tarball).stdout) == ["aarch64", "x86_64"]
