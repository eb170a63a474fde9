//! What the author has configured for Cargo, which this tool must not override.
//!
//! The files are read here because `cargo config get` is unstable.

use std::env;
use std::path::{Path, PathBuf};

use crate::project::Project;

/// Every `config.toml` that applies to the crate, and the manifest of its workspace.
pub struct Config {
    files: Vec<toml::Value>,
}

impl Config {
    pub fn read(project: &Project) -> Self {
        let mut paths = Vec::new();
        for folder in project.folder.ancestors() {
            paths.push(folder.join(".cargo/config.toml"));
        }
        if let Some(home) = cargo_home() {
            paths.push(home.join("config.toml"));
        }
        paths.push(project.workspace.join("Cargo.toml"));

        let files = paths.iter().filter_map(|path| read_toml(path)).collect();
        Self { files }
    }

    /// Whether any file has this setting, such as `["build", "rustflags"]`.
    pub fn has(&self, keys: &[&str]) -> bool {
        self.files.iter().any(|file| has_setting(file, keys))
    }
}

pub fn cargo_home() -> Option<PathBuf> {
    match env::var_os("CARGO_HOME") {
        Some(home) => Some(home.into()),
        None => env::home_dir().map(|home| home.join(".cargo")),
    }
}

fn read_toml(path: &Path) -> Option<toml::Value> {
    let text = std::fs::read_to_string(path).ok()?;
    text.parse().ok().map(toml::Value::Table)
}

fn has_setting(table: &toml::Value, keys: &[&str]) -> bool {
    match keys.split_first() {
        Some((key, rest)) => table.get(key).is_some_and(|inner| has_setting(inner, rest)),
        None => true,
    }
}
