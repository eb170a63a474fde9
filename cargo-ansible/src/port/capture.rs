//! Getting a module's spec out of the user's own Python and Ansible.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ansible_module_core::command::{Command, find_program};
use ansible_module_core::{Error, ErrorContext, Result, Value};

const SCRIPT: &str = include_str!("../../python/capture.py");

/// The interpreter of `ansible-doc`, which may live in an environment of its own.
pub fn default_python() -> Result<PathBuf> {
    let of_ansible = || {
        let version = Command::new("ansible-doc").arg("--version").query().ok()?;
        let line = version
            .stdout()
            .lines()
            .find(|line| line.trim().starts_with("python version"))?
            .to_owned();
        Some(PathBuf::from(line.rsplit_once(" (")?.1.strip_suffix(')')?))
            .filter(|python| python.exists())
    };
    of_ansible()
        .or_else(|| find_program("python3").ok())
        .context("found no Python; install it with ansible-core, or name it with --python")
}

pub fn capture(python: &Path, source: &str, timeout: Duration) -> Result<Value> {
    if source.ends_with(".py") && !Path::new(source).is_file() {
        return Err(Error::msg("there is no such file"));
    }
    // Run from a file, so that nothing in the current folder can shadow an import.
    let folder = tempfile::tempdir()?;
    let script = folder.path().join("capture.py");
    std::fs::write(&script, SCRIPT)?;
    let python = Command::new(python)
        .env("LC_ALL", "C.UTF-8")
        .arg("-B")
        .arg(script)
        .arg(source)
        .timeout(timeout);
    let answer = python.query().map_err(|error| {
        match (
            error.field("rc").and_then(Value::as_i64),
            error.field("stderr"),
        ) {
            (Some(-9), _) => Error::msg(format!(
                "importing it did not finish within {} seconds; see --timeout",
                timeout.as_secs()
            )),
            (Some(1), Some(Value::String(complaint))) => {
                Error::msg(complaint.trim().lines().last().unwrap_or_default())
            }
            _ => error,
        }
    })?;
    answer
        .stdout()
        .parse()
        .map_err(|_: Error| Error::msg("it ended without calling AnsibleModule(..)"))
}
