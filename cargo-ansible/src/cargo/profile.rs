//! Cargo's two profiles, and the settings that keep an executable small, since it is copied to every host.

use std::collections::BTreeSet;
use std::{env, fs};

use ansible_module_core::{ErrorContext, Result};
use cargo_config2::Walk;

use crate::project::Project;

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    Debug,
}

impl Profile {
    /// Cargo's name for it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Debug => "dev",
        }
    }

    fn small(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Release => &[
                ("opt-level", "\"s\""),
                ("lto", "true"),
                ("codegen-units", "1"),
                ("strip", "true"),
            ],
            Self::Debug => &[("debug", "false")],
        }
    }

    /// Values for Cargo's `--config`. They would override the author's, so those keys are left out.
    pub(super) fn settings(self, project: &Project) -> Result<Vec<String>> {
        let name = self.name();
        let in_files = keys_in_files(project, name)?;
        let mut settings = Vec::new();
        for (key, value) in self.small() {
            let variable = format!("CARGO_PROFILE_{name}_{key}");
            let in_environment = env::var_os(variable.to_uppercase().replace('-', "_")).is_some();
            if !in_environment && !in_files.contains(*key) {
                settings.push(format!("profile.{name}.{key}={value}"));
            }
        }
        Ok(settings)
    }
}

/// The keys under `[profile.NAME]`. `cargo_config2` finds the files, but does not read profiles.
fn keys_in_files(project: &Project, name: &str) -> Result<BTreeSet<String>> {
    let mut paths = vec![project.workspace.join("Cargo.toml")];
    paths.extend(Walk::new(&project.folder));

    let mut keys = BTreeSet::new();
    for path in paths {
        let file: toml::Table = fs::read_to_string(&path)?
            .parse()
            .with_context(|| format!("cannot read {}", path.display()))?;
        if let Some(profiles) = file.get("profile")
            && let Some(toml::Value::Table(profile)) = profiles.get(name)
        {
            keys.extend(profile.keys().cloned());
        }
    }
    Ok(keys)
}
