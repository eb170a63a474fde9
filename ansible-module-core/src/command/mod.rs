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
mod locale;
mod output;
mod search;
mod watchdog;

use std::ffi::{OsStr, OsString};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub use output::Output;
pub use search::{find_program, find_program_in};

use crate::error::located;
use crate::sys::process::{Finished, Limits, Overrun, communicate};
use crate::task::{Permit, sandbox, trace};
use crate::{Error, ErrorContext, Result, Value};
use watchdog::Watchdog;

const DEFAULT_OUTPUT_LIMIT: usize = 256 << 20;
/// How much of stderr an error copies for its message. That is far more than the message and masking need.
const COPIED_STDERR: usize = 1 << 20;

/// A program with its arguments, which reach it exactly as given. It runs in the `C.UTF-8`
/// locale, or in `C` on a host without that.
///
/// An exit code other than 0 is an error with the fields `cmd`, `rc`, `stdout` and `stderr`.
#[doc(alias = "run_command")]
#[derive(Clone)]
#[must_use = "call `query` or `run`"]
pub struct Command {
    program: OsString,
    args: Vec<OsString>,
    /// Changes to the environment, in order. `None` removes a variable.
    env: Vec<(OsString, Option<OsString>)>,
    directory: Option<PathBuf>,
    input: Vec<u8>,
    limits: Limits,
    allowed_codes: Vec<i32>,
}

impl Command {
    /// A command for the program that [`find_program`] finds.
    pub fn new(program: impl Into<OsString>) -> Self {
        let command = Self {
            program: program.into(),
            args: Vec::new(),
            env: Vec::new(),
            directory: None,
            input: Vec::new(),
            limits: Limits {
                time: None,
                output: DEFAULT_OUTPUT_LIMIT,
            },
            allowed_codes: vec![0],
        };
        command
            .env("LANG", locale::untranslated())
            .env("LANGUAGE", "C")
            .env("LC_ALL", locale::untranslated())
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
    pub fn current_dir(mut self, directory: impl Into<PathBuf>) -> Self {
        self.directory = Some(directory.into());
        self
    }

    /// Sets what the program reads. Other users can see a command line, so send secrets this way.
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    /// After this long, kills the program and its whole process group, and fails.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Kills the program and fails if it writes more bytes than this to stdout and stderr together.
    /// The default is 256 MiB.
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.limits.output = bytes;
        self
    }

    /// Takes these exit codes as answers, not as failures.
    pub fn allow_exit_codes(mut self, codes: impl IntoIterator<Item = i32>) -> Self {
        self.allowed_codes.extend(codes);
        self
    }

    /// Runs a command that changes something.
    #[track_caller]
    pub fn run(&self, _permit: &Permit) -> Result<Output> {
        self.query()
    }

    /// Runs a command that changes nothing. It runs in a dry run too.
    #[track_caller]
    pub fn query(&self) -> Result<Output> {
        let started = Instant::now();
        let outcome = self.capture();
        let duration = started.elapsed();

        let line = display::command_line(&self.program, &self.args);
        let ending = match &outcome {
            Ok(output) => format!("exit code {}", output.rc),
            Err(error) => error.chain(),
        };
        trace::record(format_args!("{line}: {ending} in {duration:.1?}"));
        located(outcome.map_err(|error| error.with_field("cmd", line)))
    }

    fn capture(&self) -> Result<Output> {
        let name = self.program.display();
        let Finished {
            status,
            stdout,
            stderr,
            overrun,
        } = self
            .execute()
            .with_context(|| format!("cannot run {name}"))?;
        let rc = return_code(status);

        let message = match overrun {
            Some(Overrun::Time(limit)) => format!("{name} timed out after {limit:?}"),
            Some(Overrun::Output(limit)) => {
                format!("{name} wrote more output than the limit of {limit} bytes")
            }
            Some(Overrun::Memory) => format!("{name} wrote more output than fits in memory"),
            None if self.allowed_codes.contains(&rc) => return Ok(Output { rc, stdout, stderr }),
            None if rc < 0 => format!("{name} was killed by signal {}", -rc),
            None => format!("{name} failed with exit code {rc}"),
        };

        let mut error = Error::msg(message);
        error.details.output_is_cut_off = overrun.is_some() || rc < 0;
        let complaint = stderr.trim_ascii_start();
        error.excerpt = complaint[..complaint.len().min(COPIED_STDERR)].to_vec();
        Err(error
            .with_field("rc", rc)
            .with_field("stdout", Value::from_text_bytes(stdout))
            .with_field("stderr", Value::from_text_bytes(stderr)))
    }

    fn execute(&self) -> Result<Finished> {
        let child = self.prepare()?.spawn()?;
        let _watchdog = if self.has_own_group() {
            Watchdog::join_group_of(&child)
        } else {
            None
        };
        Ok(communicate(child, &self.input, self.limits)?)
    }

    /// A timeout kills a whole process group. Any other program stays in the module's, and ends with it.
    fn has_own_group(&self) -> bool {
        self.limits.time.is_some()
    }

    /// The `PATH` that the program will have.
    fn search_path(&self) -> Option<OsString> {
        match self.env.iter().rfind(|(name, _)| name == "PATH") {
            Some((_, value)) => value.clone(),
            None => std::env::var_os("PATH"),
        }
    }

    fn prepare(&self) -> Result<std::process::Command> {
        let program = search::find_on(&self.program, self.search_path())?;
        let mut command = std::process::Command::new(program);
        command
            .args(&self.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(directory) = sandbox::temp_dir() {
            command.env("TMPDIR", directory);
        }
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
        if self.has_own_group() {
            command.process_group(0);
        }
        Ok(command)
    }
}

/// The exit code or, as in Python, the negated number of the signal that ended the program.
fn return_code(status: ExitStatus) -> i32 {
    match status.code() {
        Some(code) => code,
        None => -status.signal().unwrap_or_default(),
    }
}
