//! Asking the machine that builds what it has.

use std::env;
use std::path::Path;
use std::process::Command;

use ansible_module_core::command::find_program;
use ansible_module_core::{ErrorContext, Result};
use cargo_config2::Config;

use super::missing::PackageManager;
use super::target::{System, Target};
use super::tools::Found;
use crate::project::Project;

pub struct Machine {
    /// The target that rustc itself runs on.
    pub host: Target,
    /// Cargo's configuration for the crate, from its files and the environment.
    pub(super) config: Config,
}

impl Machine {
    pub fn new(project: &Project) -> Result<Self> {
        let config =
            Config::load_with_cwd(&project.folder).context("cannot read Cargo's configuration")?;
        let host = Target::new(config.host_triple()?)?;
        Ok(Self { host, config })
    }

    pub(super) fn cargo(&self, project: &Project) -> Command {
        let mut cargo = Command::new(self.config.cargo());
        cargo.current_dir(&project.folder);
        cargo
    }

    pub(super) fn find_tools(&self, target: &Target) -> Result<Found> {
        Ok(Found {
            rust_target: self.has_rust_target(&target.triple)?,
            own_linker: self.has_own_linker(target)?,
            static_glibc: has_static_glibc(),
            zig: has_zig(),
            cross_gcc: has_program(&format!("{}-gcc", target.gnu_prefix())),
            musl_cc: self.has_musl_cc(target),
        })
    }

    pub(super) fn has_rust_target(&self, triple: &str) -> Result<bool> {
        let mut rustc = Command::from(self.config.rustc());
        rustc.args(["--print", "target-libdir", "--target", triple]);
        let libraries = stdout(&mut rustc).with_context(|| {
            format!("rustc knows no target `{triple}`; see `rustc --print target-list`")
        })?;
        Ok(Path::new(&libraries).exists())
    }

    fn has_own_linker(&self, target: &Target) -> Result<bool> {
        let triple = target.triple.as_str();
        let rustflags = self.config.rustflags(triple)?.unwrap_or_default();
        let in_flags = rustflags.flags.iter().any(|flag| flag.contains("linker="));
        Ok(in_flags || self.config.linker(triple)?.is_some())
    }

    /// Looks where the `cc` crate does.
    fn has_musl_cc(&self, target: &Target) -> bool {
        let variables = [
            format!("CC_{}", target.triple),
            format!("CC_{}", target.triple.replace('-', "_")),
            "TARGET_CC".to_owned(),
            "CC".to_owned(),
        ];
        for name in variables {
            if env::var_os(&name).is_some() || self.config.env.contains_key(&name) {
                return true;
            }
        }
        let prefix = target.gnu_prefix().replace("-gnu", "-musl");
        has_program(&format!("{prefix}-gcc"))
            || (target.same_platform(&self.host) && has_program("musl-gcc"))
    }

    /// The dependencies that cannot do without a C compiler for `target`.
    pub(super) fn crates_with_c(&self, project: &Project, target: &Target) -> Vec<String> {
        let mut cargo = self.cargo(project);
        cargo.args(["tree", "--invert=cc", "--depth=1", "--prefix=none"]);
        cargo.args(["--edges=normal,build", "--target", &target.triple]);
        cargo.args(["--package", &project.package.id.repr]);
        // Cargo fails if nothing uses `cc`. Any other error comes again in the build.
        let users_of_cc = stdout(&mut cargo).unwrap_or_default();

        let mut crates = Vec::new();
        for line in users_of_cc.lines() {
            let name = line.split(' ').next().unwrap_or_default();
            // Other crates, such as blake3, may use a compiler only if there is one.
            if name == "ring" || name.ends_with("-sys") || name == project.package.name.as_str() {
                crates.push(name.to_owned());
            }
        }
        crates
    }

    pub(super) fn package_manager(&self) -> PackageManager {
        if self.host.system == System::MacOs {
            PackageManager::Homebrew
        } else if has_program("apt-get") {
            PackageManager::Apt
        } else if has_program("dnf") {
            PackageManager::Dnf
        } else if has_program("zypper") {
            PackageManager::Zypper
        } else {
            PackageManager::Unknown
        }
    }
}

fn has_static_glibc() -> bool {
    // The compiler repeats the bare name of a file that it cannot find.
    let path = stdout(Command::new("cc").arg("-print-file-name=libc.a"));
    path.is_some_and(|path| Path::new(&path).is_absolute())
}

fn has_zig() -> bool {
    stdout(Command::new("cargo-zigbuild").args(["zig", "cc", "--", "--version"])).is_some()
}

fn has_program(name: &str) -> bool {
    find_program(name).is_ok()
}

/// What a command prints, if it can be started and succeeds.
fn stdout(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
