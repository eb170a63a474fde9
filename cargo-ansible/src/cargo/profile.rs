//! The settings that make a release build small, since the executable is copied to every host.

use std::collections::BTreeSet;
use std::{env, fs};

use ansible_module_core::{ErrorContext, Result};
use cargo_config2::Walk;

use crate::project::Project;

const SMALL: [(&str, &str); 4] = [
    ("opt-level", "\"s\""),
    ("lto", "true"),
    ("codegen-units", "1"),
    ("strip", "true"),
];

/// Values for Cargo's `--config`. They would override the author's, so those keys are left out.
pub fn release_settings(project: &Project) -> Result<Vec<String>> {
    let in_files = keys_in_files(project)?;
    let mut settings = Vec::new();
    for (key, value) in SMALL {
        let suffix = key.to_uppercase().replace('-', "_");
        let in_environment = env::var_os(format!("CARGO_PROFILE_RELEASE_{suffix}")).is_some();
        if !in_environment && !in_files.contains(key) {
            settings.push(format!("profile.release.{key}={value}"));
        }
    }
    Ok(settings)
}

/// The keys under `[profile.release]`. `cargo_config2` finds the files, but does not read profiles.
fn keys_in_files(project: &Project) -> Result<BTreeSet<String>> {
    let mut paths = vec![project.workspace.join("Cargo.toml")];
    paths.extend(Walk::new(&project.folder));

    let mut keys = BTreeSet::new();
    for path in paths {
        let file: toml::Table = fs::read_to_string(&path)?
            .parse()
            .with_context(|| format!("cannot read {}", path.display()))?;
        if let Some(profiles) = file.get("profile")
            && let Some(toml::Value::Table(release)) = profiles.get("release")
        {
            keys.extend(release.keys().cloned());
        }
    }
    Ok(keys)
}
