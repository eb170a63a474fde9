//! Running programs, without a shell.
//!
//! ```
//! use ansible_module_core::command::Command;
//! use ansible_module_core::prelude::*;
//!
//! fn ensure_hostname(ctx: &mut Context, wanted: &str) -> Result<()> {
//!     let current = Command::new("hostname").query()?;
//!     ctx.converge(current.stdout().trim(), wanted, |permit| Command::new("hostname").arg(wanted).run(permit))?;
//!     Ok(())
//! }
//! ```

mod display;

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use crate::sys::process::communicate;
use crate::{Error, ErrorContext, Permit, Result, Value};

/// Finds a program on the `PATH` or in the `sbin` directories. A name with a slash is taken as it is.
#[doc(alias = "get_bin_path")]
pub fn find_program(name: impl AsRef<OsStr>) -> Result<PathBuf> {
    find_on(name.as_ref(), std::env::var_os("PATH"))
}

fn find_on(name: &OsStr, search_path: Option<OsString>) -> Result<PathBuf> {
    if name.as_encoded_bytes().contains(&b'/') {
        return Ok(name.into());
    }
    let mut directories = Vec::from_iter(std::env::split_paths(
        &search_path.unwrap_or("/usr/bin:/bin".into()),
    ));
    directories.retain(|directory| directory.is_absolute());
    for sbin in ["/sbin", "/usr/sbin", "/usr/local/sbin"].map(PathBuf::from) {
        directories.extend((!directories.contains(&sbin)).then_some(sbin));
    }
    let is_program = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    directories
        .iter()
        .map(|directory| directory.join(name))
        .find(is_program)
        .with_context(|| {
            let searched = Vec::from_iter(
                directories
                    .iter()
                    .map(|directory| directory.to_string_lossy()),
            )
            .join(":");
            format!("Failed to find required executable {name:?} in paths: {searched}")
        })
}

/// A program with its arguments, which reach it exactly as given. It runs in the `C` locale.
///
/// An exit code other than 0 is an error with the fields `cmd`, `rc`, `stdout` and `stderr`.
#[doc(alias = "run_command")]
#[derive(Clone)]
#[must_use = "call `query` or `run`"]
pub struct Command {
    program: OsString,
    args: Vec<OsString>,
    env: Vec<(OsString, Option<OsString>)>,
    directory: Option<PathBuf>,
    input: Vec<u8>,
    timeout: Option<Duration>,
    allowed_codes: Vec<i32>,
}

impl Command {
    /// A command for the program that [`find_program`] finds.
    pub fn new(program: impl Into<OsString>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            env: ["LANG", "LANGUAGE", "LC_ALL"]
                .map(|name| (name.into(), Some("C".into())))
                .into(),
            directory: None,
            input: Vec::new(),
            timeout: None,
            allowed_codes: vec![0],
        }
    }

    /// Adds an argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.args
            .extend(args.into_iter().map(|arg| arg.as_ref().into()));
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), Some(value.into())));
        self
    }

    /// Keeps an environment variable from the program.
    pub fn env_remove(mut self, name: impl Into<OsString>) -> Self {
        self.env.push((name.into(), None));
        self
    }

    /// Sets the working directory, which must exist.
    pub fn current_dir(self, directory: impl Into<PathBuf>) -> Self {
        Self {
            directory: Some(directory.into()),
            ..self
        }
    }

    /// Sets what the program reads. Other users can see a command line, so send secrets this way.
    pub fn stdin(self, input: impl Into<Vec<u8>>) -> Self {
        Self {
            input: input.into(),
            ..self
        }
    }

    /// After this long, kills the program and its whole process group, and fails.
    pub fn timeout(self, limit: Duration) -> Self {
        Self {
            timeout: Some(limit),
            ..self
        }
    }

    /// Takes these exit codes as answers, not as failures.
    pub fn allow_exit_codes(mut self, codes: impl IntoIterator<Item = i32>) -> Self {
        self.allowed_codes.extend(codes);
        self
    }

    /// Runs a command that changes something.
    pub fn run(&self, _permit: &Permit) -> Result<Output> {
        self.query()
    }

    /// Runs a command that changes nothing. It runs in a dry run too.
    pub fn query(&self) -> Result<Output> {
        let name = Path::new(&self.program).display();
        let with_cmd = |error: Error| {
            error.with_field("cmd", display::command_line(&self.program, &self.args))
        };
        let start = || {
            Ok::<_, Error>(communicate(
                self.prepare()?.spawn()?,
                &self.input,
                self.timeout,
            )?)
        };
        let finished = start()
            .with_context(|| format!("cannot run {name}"))
            .map_err(with_cmd)?;
        let [stdout, stderr] = finished.output;
        let rc = finished
            .status
            .code()
            .unwrap_or_else(|| -finished.status.signal().unwrap_or_default());
        let failure = match self.timeout {
            Some(limit) if finished.timed_out => format!("{name} timed out after {limit:?}"),
            _ if self.allowed_codes.contains(&rc) => return Ok(Output { rc, stdout, stderr }),
            _ if rc < 0 => format!("{name} was killed by signal {}", -rc),
            _ => format!("{name} failed with exit code {rc}"),
        };
        Err(with_cmd(Error {
            excerpt: stderr.clone(),
            ..Error::msg(failure)
        })
        .with_field("rc", rc)
        .with_field("stdout", Value::from_text_bytes(stdout))
        .with_field("stderr", Value::from_text_bytes(stderr)))
    }

    fn prepare(&self) -> Result<std::process::Command> {
        let own_path = self
            .env
            .iter()
            .rfind(|(name, _)| name == "PATH")
            .map(|(_, value)| value.clone());
        let program = find_on(
            &self.program,
            own_path.unwrap_or_else(|| std::env::var_os("PATH")),
        )?;
        let mut command = std::process::Command::new(program);
        command
            .args(&self.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(directory) = &self.directory {
            directory
                .metadata()
                .with_context(|| format!("working directory {}", directory.display()))?;
            command.current_dir(directory);
        }
        // Otherwise it stays in ours, so that Ansible's `async` limit ends it too.
        if self.timeout.is_some() {
            command.process_group(0);
        }
        Ok(command)
    }
}

/// What a program answered.
#[derive(Clone, Debug)]
pub struct Output {
    rc: i32,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Output {
    /// The exit code.
    pub fn rc(&self) -> i32 {
        self.rc
    }

    /// Standard output as text, with U+FFFD for what is not UTF-8.
    pub fn stdout(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// Standard error as text, with U+FFFD for what is not UTF-8.
    pub fn stderr(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stderr)
    }

    /// Standard output, exactly.
    pub fn stdout_bytes(&self) -> &[u8] {
        &self.stdout
    }
}
