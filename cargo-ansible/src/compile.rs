//! Running Cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ansible_module_core::{Error, ErrorContext, Result};
use cargo_metadata::Message;

use crate::project::Project;
use crate::target::Target;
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

pub fn release(project: &Project, target: &Target, host: &Target) -> Result<PathBuf> {
    let configs = Configs::read(project);
    let mut cargo = cargo_build(project);
    cargo.args(["--release", "--target", &target.triple]);
    for (key, value) in RELEASE_SETTINGS {
        let variable = format!(
            "CARGO_PROFILE_RELEASE_{}",
            key.to_uppercase().replace('-', "_")
        );
        if env::var_os(variable).is_none() && !configs.set(&["profile", "release", key]) {
            cargo.args(["--config", &format!("profile.release.{key}={value}")]);
        }
    }
    if let Some(linker) = missing_linker(project, target, host)? {
        cargo.env(target.linker_variable(), linker);
    }
    // Panic messages would otherwise show, and the bytes depend on, where the sources were.
    let mut flags = Vec::from_iter(
        cargo_home().map(|home| format!("--remap-path-prefix={}=cargo", home.display())),
    );
    flags.extend(
        target
            .is_linux()
            .then(|| "-Ctarget-feature=+crt-static".into()),
    );
    add_rustflags(&mut cargo, flags, target, &configs);
    terminal::status(
        "Building",
        format!("{} ({})", target.triple, target.linkage()),
    );
    executable(&mut cargo).map_err(|error| match target.triple.contains("-musl") {
        true => Error::msg(format!(
            "{error}; if it lacked a C compiler for musl, run `apt-get install musl-tools`"
        )),
        false => error,
    })
}

/// The linker that this tool must name, because the target is foreign and the author has named none.
pub fn missing_linker(project: &Project, target: &Target, host: &Target) -> Result<Option<String>> {
    let is_named = env::var_os(target.linker_variable()).is_some()
        || Configs::read(project).set(&["target", &target.triple, "linker"]);
    (target.is_linux() && !target.same_platform(host) && !is_named)
        .then(|| target.cross_linker())
        .transpose()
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

fn executable(cargo: &mut Command) -> Result<PathBuf> {
    let output = cargo
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    let built = Message::parse_stream(&output.stdout[..])
        .flatten()
        .filter_map(|message| match message {
            Message::CompilerArtifact(artifact) => artifact.executable,
            _ => None,
        });
    built
        .last()
        .filter(|_| output.status.success())
        .map(Into::into)
        .context("the crate did not compile")
}

/// Cargo takes its flags from the first of these places that has any, so ours must join the author's there.
fn add_rustflags(cargo: &mut Command, flags: Vec<String>, target: &Target, configs: &Configs) {
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS")
        .map(|text| Vec::from_iter(text.split_terminator('\x1f').map(String::from)));
    if let Ok(own) = encoded.or_else(|_| {
        env::var("RUSTFLAGS").map(|text| text.split_whitespace().map(String::from).collect())
    }) {
        cargo.env(
            "CARGO_ENCODED_RUSTFLAGS",
            [own, flags].concat().join("\x1f"),
        );
        return;
    }
    let builds_only = configs.set(&["build", "rustflags"])
        && !configs.set(&["target", &target.triple, "rustflags"]);
    let table = if builds_only {
        "build"
    } else {
        "target.'cfg(all())'"
    };
    cargo.args([
        "--config",
        &format!("{table}.rustflags={}", toml::Value::from(flags)),
    ]);
}

fn cargo_home() -> Option<PathBuf> {
    env::var_os("CARGO_HOME")
        .map(Into::into)
        .or_else(|| Some(env::home_dir()?.join(".cargo")))
}

/// The files in which the author may have configured Cargo.
struct Configs(Vec<toml::Value>);

impl Configs {
    fn read(project: &Project) -> Self {
        let folders = project
            .folder
            .ancestors()
            .map(|folder| folder.join(".cargo"))
            .chain(cargo_home());
        let paths = folders
            .map(|folder| folder.join("config.toml"))
            .chain([project.workspace.join("Cargo.toml")]);
        let read = |path: &Path| {
            std::fs::read_to_string(path)
                .ok()?
                .parse()
                .ok()
                .map(toml::Value::Table)
        };
        Self(paths.filter_map(|path| read(&path)).collect())
    }

    fn set(&self, keys: &[&str]) -> bool {
        self.0.iter().any(|config| {
            keys.iter()
                .try_fold(config, |table, key| table.get(key))
                .is_some()
        })
    }
}

/// Whether an ELF file names a dynamic loader, which the hosts might lack.
pub fn needs_loader(elf: &[u8]) -> bool {
    const PT_INTERP: usize = 3;
    let is_64_bit = elf.get(4) == Some(&2);
    let number = |at: usize, length: usize| {
        let mut bytes = elf.get(at..at + length).unwrap_or_default().to_vec();
        if elf.get(5) == Some(&1) {
            bytes.reverse();
        }
        bytes
            .iter()
            .fold(0, |number, byte| number << 8 | usize::from(*byte))
    };
    let (table, sizes) = if is_64_bit {
        (number(32, 8), 54)
    } else {
        (number(28, 4), 42)
    };
    (0..number(sizes + 2, 2)).any(|index| number(table + index * number(sizes, 2), 4) == PT_INTERP)
}
