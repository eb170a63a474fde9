//! Modules that try to change the host without a permit.

use std::ffi::c_long;
use std::os::fd::IntoRawFd;

use ansible_module_core::command::Command;
use ansible_module_core::prelude::*;

#[derive(Choices)]
enum Origin {
    Module,
    Thread,
    Child,
}

#[derive(ModuleArgs)]
struct Attempts {
    /// System calls, each a number and its arguments: a number, text to point to, or a list of one file to open.
    #[arg(default = [])]
    calls: Vec<Vec<Value>>,
    /// Who makes them.
    #[arg(default = Origin::Module)]
    origin: Origin,
    /// Shell command to run afterwards.
    script: Option<String>,
}

#[derive(ModuleOutput)]
pub struct Attempted {
    /// For each call, its `errno`, or 0.
    errors: Vec<i64>,
    /// The output of the command.
    output: Option<String>,
    /// The temporary directory, as the module itself sees it.
    temp_dir: std::path::PathBuf,
}

impl Attempts {
    fn make(self) -> Result<Attempted> {
        let errors = match self.origin {
            Origin::Module => call_all(&self.calls)?,
            Origin::Thread => std::thread::spawn(move || call_all(&self.calls))
                .join()
                .unwrap()?,
            Origin::Child => call_all_in_child(self.calls)?,
        };
        let mut output = None;
        if let Some(script) = self.script {
            let finished = Command::new("sh").args(["-ec", &script]).query()?;
            output = Some(finished.stdout().trim().to_owned());
        }
        Ok(Attempted {
            errors,
            output,
            temp_dir: std::env::temp_dir(),
        })
    }
}

fn call_all(calls: &[Vec<Value>]) -> Result<Vec<i64>> {
    calls.iter().map(|words| call(words)).collect()
}

/// The child is this executable in a real run, so it has no sandbox but the one that it inherits.
fn call_all_in_child(calls: Vec<Vec<Value>>) -> Result<Vec<i64>> {
    let output = Command::new(std::env::current_exe()?)
        .args(["--module", "confined", "-"])
        .stdin(Dict::new().with("calls", calls).to_string())
        .query()?;
    let result: Value = output.stdout().parse()?;
    let errors = result["errors"].as_list().context("no list of errors")?;
    Ok(errors.iter().filter_map(Value::as_i64).collect())
}

#[allow(unsafe_code)]
fn call(words: &[Value]) -> Result<i64> {
    unsafe extern "C" {
        fn syscall(number: c_long, ...) -> c_long;
    }
    let mut numbers = [0; 7];
    for (number, word) in numbers.iter_mut().zip(words) {
        *number = to_argument(word)?;
    }
    let [number, a, b, c, d, e, f] = numbers;
    // SAFETY: the tests pass only calls that touch no memory but the buffers made for them.
    if unsafe { syscall(number, a, b, c, d, e, f) } >= 0 {
        return Ok(0);
    }
    let errno = std::io::Error::last_os_error().raw_os_error();
    Ok(errno.unwrap_or_default().into())
}

fn to_argument(word: &Value) -> Result<c_long> {
    if let Some(text) = word.as_str() {
        // With zeros after it, so that it can stand for a struct too.
        let mut buffer = text.as_bytes().to_vec();
        buffer.resize(text.len() + 512, 0);
        Ok(buffer.leak().as_mut_ptr() as c_long)
    } else if let Some(path) = word[0].as_str() {
        Ok(std::fs::File::open(path)?.into_raw_fd().into())
    } else {
        Ok(word.as_i64().context("not an argument")? as c_long)
    }
}

/// Misbehave in the sandbox.
#[derive(ModuleArgs)]
#[module(name = "confined", check_mode, sandbox)]
pub struct Confined {
    #[arg(flatten)]
    attempts: Attempts,
}

impl Module for Confined {
    type Output = Attempted;

    fn run(self, _: &mut Context) -> Result<Attempted> {
        self.attempts.make()
    }
}

/// Misbehave in the sandbox, with a cache and a lock file.
#[derive(ModuleArgs)]
#[module(
    name = "confined_info",
    read_only,
    sandbox(writable = "~/.cache/app", writable = "~/app.lock")
)]
pub struct ConfinedInfo {
    #[arg(flatten)]
    attempts: Attempts,
}

impl Module for ConfinedInfo {
    type Output = Attempted;

    fn run(self, _: &mut Context) -> Result<Attempted> {
        self.attempts.make()
    }
}
