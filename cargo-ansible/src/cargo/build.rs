//! Running Cargo.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use ansible_module_core::{Error, ErrorContext, Result};
use cargo_metadata::Message;

use super::config::Config;
use super::rustflags;
use super::target::Target;
use crate::project::Project;
use crate::terminal;

/// The executable is copied to every host, so it is built small, where the author has not chosen.
const RELEASE_SETTINGS: [(&str, &str); 4] = [
    ("opt-level", "\"s\""),
    ("lto", "true"),
    ("codegen-units", "1"),
    ("strip", "true"),
];

/// A quick build for this machine.
pub fn debug(project: &Project) -> Result<PathBuf> {
    executable(cargo_build(project).arg("--quiet"))
}

/// A small executable for the hosts that `target` fits.
pub fn release(project: &Project, target: &Target, host: &Target) -> Result<PathBuf> {
    let config = Config::read(project);
    let mut cargo = cargo_build(project);
    cargo.args(["--release", "--target", &target.triple]);
    add_release_settings(&mut cargo, &config);
    if let Some(linker) = missing_linker(project, target, host)? {
        cargo.env(target.linker_variable(), linker);
    }
    rustflags::add(&mut cargo, target, &config);

    terminal::status(
        "Building",
        format!("{} ({})", target.triple, target.linkage()),
    );
    match executable(&mut cargo) {
        Err(error) if target.is_musl() => Err(Error::msg(format!(
            "{error}; if it lacked a C compiler for musl, run `apt-get install musl-tools`"
        ))),
        outcome => outcome,
    }
}

fn add_release_settings(cargo: &mut Command, config: &Config) {
    for (key, value) in RELEASE_SETTINGS {
        let suffix = key.to_uppercase().replace('-', "_");
        let in_environment = env::var_os(format!("CARGO_PROFILE_RELEASE_{suffix}")).is_some();
        if !in_environment && !config.has(&["profile", "release", key]) {
            cargo.args(["--config", &format!("profile.release.{key}={value}")]);
        }
    }
}

/// The linker that this tool must name, because the target is foreign and the author has named none.
pub fn missing_linker(project: &Project, target: &Target, host: &Target) -> Result<Option<String>> {
    let is_named = env::var_os(target.linker_variable()).is_some()
        || Config::read(project).has(&["target", &target.triple, "linker"]);
    if is_named || !target.is_linux() || target.same_platform(host) {
        return Ok(None);
    }
    Ok(Some(target.cross_linker()?))
}

fn cargo_build(project: &Project) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([
        "build",
        "--message-format=json-render-diagnostics",
        "--bin",
        &project.binary.name,
    ]);
    cargo
        .arg("--manifest-path")
        .arg(&project.package.manifest_path)
        .arg("--target-dir")
        .arg(&project.target_dir);
    cargo
        .current_dir(&project.folder)
        .env("CARGO_ANSIBLE_COLLECTION", project.collection());
    cargo
}

/// Runs the build, and returns the path of what it made.
fn executable(cargo: &mut Command) -> Result<PathBuf> {
    let output = cargo
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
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
