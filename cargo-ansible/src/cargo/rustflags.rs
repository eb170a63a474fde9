//! The flags for rustc in a release build, added to the author's own.

use std::env;
use std::process::Command;

use super::config::{Config, cargo_home};
use super::target::Target;

/// Stands between the flags in `CARGO_ENCODED_RUSTFLAGS`.
const SEPARATOR: &str = "\x1f";

/// Cargo takes its flags from the first place that has any, so ours must join the author's there.
pub fn add(cargo: &mut Command, target: &Target, config: &Config) {
    let ours = release_flags(target);
    if let Some(mut flags) = from_environment() {
        flags.extend(ours);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join(SEPARATOR));
        return;
    }

    let in_build = config.has(&["build", "rustflags"]);
    let in_target = config.has(&["target", &target.triple, "rustflags"]);
    let table = if in_build && !in_target {
        "build"
    } else {
        "target.'cfg(all())'"
    };
    let setting = format!("{table}.rustflags={}", toml::Value::from(ours));
    cargo.args(["--config", &setting]);
}

fn release_flags(target: &Target) -> Vec<String> {
    let mut flags = Vec::new();
    // Panic messages would otherwise show, and the bytes depend on, where the sources were.
    if let Some(home) = cargo_home() {
        flags.push(format!("--remap-path-prefix={}=cargo", home.display()));
    }
    if target.is_linux() {
        flags.push("-Ctarget-feature=+crt-static".into());
    }
    flags
}

fn from_environment() -> Option<Vec<String>> {
    if let Ok(text) = env::var("CARGO_ENCODED_RUSTFLAGS") {
        return Some(text.split_terminator(SEPARATOR).map(String::from).collect());
    }
    let text = env::var("RUSTFLAGS").ok()?;
    Some(text.split_whitespace().map(String::from).collect())
}
