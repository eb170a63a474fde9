//! Running Cargo.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use ansible_module_core::{Error, ErrorContext, Result};
use cargo_metadata::Message;

use super::elf;
use super::machine::Machine;
use super::plan::Plan;
use super::profile::Profile;
use super::target::Target;
use super::tools::Tools;
use crate::project::Project;
use crate::terminal::{megabytes, status};

/// A quick build that runs on this machine.
pub fn for_this_machine(project: &Project, machine: &Machine) -> Result<PathBuf> {
    let mut cargo = machine.cargo(project);
    cargo.arg("build");
    // Someone at a terminal should see why the first run takes long.
    if !io::stderr().is_terminal() {
        cargo.arg("--quiet");
    }
    // Only then, since without `--target` it shares what `cargo test` has compiled.
    if machine.config.build.target.is_some() {
        cargo.args(["--target", &machine.host.triple]);
    }
    executable(project, cargo)
}

/// An executable for the hosts that the plan's target fits.
pub fn for_hosts(
    project: &Project,
    machine: &Machine,
    plan: &Plan,
    profile: Profile,
) -> Result<PathBuf> {
    let target = &plan.target;
    let mut cargo = machine.cargo(project);
    match &plan.tools {
        Tools::Cargo => cargo.arg("build"),
        Tools::Linker(linker) => cargo.arg("build").env(target.linker_variable(), linker),
        Tools::Zig => cargo.arg("zigbuild"),
    };
    cargo.args(["--profile", profile.name(), "--target", &target.triple]);
    for setting in profile.settings(project)? {
        cargo.args(["--config", &setting]);
    }
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rustflags(machine, target)?);

    let (triple, linkage) = (&target.triple, target.linkage());
    let through = if plan.tools == Tools::Zig {
        " with zig"
    } else {
        ""
    };
    status("Building", format!("{triple} ({linkage}){through}"));
    let path = executable(project, cargo)?;

    let content = std::fs::read(&path)?;
    if target.is_linux() && elf::needs_loader(&content)? {
        return Err(Error::msg(format!(
            "the executable for {triple} is not static; check your rustflags and linker"
        )));
    }
    let size = megabytes(content.len());
    status("Built", format!("{triple} ({linkage}, {size})"));
    Ok(path)
}

/// The author's flags and ours in one list, since Cargo takes them from one place only.
fn rustflags(machine: &Machine, target: &Target) -> Result<String> {
    let own = machine.config.rustflags(target.triple.as_str())?;
    let mut flags = own.unwrap_or_default();
    // Panic messages would otherwise show, and the bytes depend on, where the sources were.
    if let Some(home) = machine.config.cargo_home() {
        flags.push(format!("--remap-path-prefix={}=cargo", home.display()));
    }
    // For every crate, and not only the last: the library guards a static glibc's name lookups.
    if target.is_linux() {
        flags.push("-Ctarget-feature=+crt-static");
    }
    Ok(flags.encode()?)
}

/// Runs a build of the crate's executable, and returns its path.
fn executable(project: &Project, mut cargo: Command) -> Result<PathBuf> {
    cargo.arg("--message-format=json-render-diagnostics");
    cargo.args(["--bin", &project.binary.name]);
    cargo.args(["--manifest-path", project.package.manifest_path.as_str()]);
    cargo.arg("--target-dir").arg(&project.target_dir);
    cargo.env("CARGO_ANSIBLE_COLLECTION", project.collection());
    cargo.stderr(Stdio::inherit());
    let output = cargo.output().context("cannot run cargo")?;

    let mut executable = None;
    for message in Message::parse_stream(output.stdout.as_slice()) {
        if let Ok(Message::CompilerArtifact(artifact)) = message
            && artifact.executable.is_some()
        {
            executable = artifact.executable;
        }
    }
    match executable {
        Some(path) if output.status.success() => Ok(path.into()),
        _ => Err(Error::msg("the crate did not compile")),
    }
}
