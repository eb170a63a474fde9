//! Getting a module's spec out of the user's own Python and Ansible.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ansible_module_core::command::{Command, find_program};
use ansible_module_core::{Error, ErrorContext, Result, Value};

const SCRIPT: &str = include_str!("../../python/capture.py");

pub struct Importer {
    python: PathBuf,
    timeout: Duration,
}

impl Importer {
    pub fn new(python: Option<&Path>, seconds: u64) -> Result<Self> {
        let python = match python {
            Some(python) => python.to_owned(),
            None => default_python()?,
        };
        Ok(Self {
            python,
            timeout: Duration::from_secs(seconds),
        })
    }

    /// `source` is a module's name or its file.
    pub fn capture(&self, source: &str) -> Result<Value> {
        capture(&self.python, source, self.timeout)
    }
}

/// The interpreter of `ansible-doc`, which may live in an environment of its own.
fn default_python() -> Result<PathBuf> {
    match python_of_ansible() {
        Some(python) if python.exists() => Ok(python),
        _ => find_program("python3")
            .ok()
            .context("found no Python; install it with ansible-core, or name it with --python"),
    }
}

fn python_of_ansible() -> Option<PathBuf> {
    let output = Command::new("ansible-doc").arg("--version").query().ok()?;
    let version = output.stdout();
    // The line reads `python version = 3.12.3 (..) [..] (/usr/bin/python3)`.
    let line = version
        .lines()
        .find(|line| line.trim().starts_with("python version"))?;
    let (_, path) = line.strip_suffix(')')?.rsplit_once(" (")?;
    Some(path.into())
}

fn capture(python: &Path, source: &str, timeout: Duration) -> Result<Value> {
    if source.to_lowercase().ends_with(".py") && !Path::new(source).is_file() {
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
    let answer = python.query().map_err(|error| explain(error, timeout))?;
    match answer.stdout().parse() {
        Ok(captured) => Ok(captured),
        Err(_) => Err(Error::msg("it ended without calling AnsibleModule(..)")),
    }
}

fn explain(error: Error, timeout: Duration) -> Error {
    const KILLED: i64 = -9;
    let exit_code = error.field("rc").and_then(Value::as_i64);
    match (exit_code, error.field("stderr")) {
        (Some(KILLED), _) => Error::msg(format!(
            "importing it did not finish within {} seconds; see --timeout",
            timeout.as_secs()
        )),
        (Some(1), Some(Value::String(stderr))) => {
            Error::msg(stderr.trim().lines().last().unwrap_or_default())
        }
        _ => error,
    }
}
