//! Running a module in the sandbox: when it applies, what stays writable, and what a failure in it says.

use std::cell::RefCell;
use std::io::{self, PipeReader, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::Context;
use super::run::Surroundings;
use super::scratch::Scratch;
use super::settings::Settings;
use super::trace::Trace;
use crate::declaration::{Kind, StructDecl};
use crate::error::Obstacle;
use crate::sys::sandbox::{Supervisor, Writable, restrict_thread, set_temp_dir};
use crate::types::{ArgType, FileContents};
use crate::validate::coerce::coerce;
use crate::validate::{Environment, process_environment};
use crate::{Error, ErrorContext, Result, Value};

const ADVICE: &str = "This ran in the sandbox, where a dry run or a read-only module may not write or change \
    the host. If that is the cause, make the change inside `converge` or `change`, keep temporary files in \
    `ctx.scratch_dir()`, or allow a path with `#[module(sandbox(writable = \"/path\"))]`. The variable \
    `ansible_rust_sandbox: false` lifts the sandbox.";

/// How programs word a denial, in lower case. The kernel does not tell who was denied what.
const SIGNS_OF_DENIAL: [&str; 9] = [
    "permission denied",
    "permissiondenied",
    "not permitted",
    "must be superuser",
    "must be root",
    // SQLite's words.
    "readonly database",
    "unable to open database",
    // sudo's, under `no_new_privs`.
    "no new privileges",
    // SIGSYS ends a 32-bit program.
    "signal 31",
];

thread_local! {
    static TEMP_DIR: RefCell<Option<PathBuf>> = const { RefCell::new(None) };
}

/// The `TMPDIR` for programs that a thread in the sandbox starts. A test cannot set it for its whole process.
pub fn temp_dir() -> Option<PathBuf> {
    TEMP_DIR.with_borrow(Clone::clone)
}

/// Whether this run of the module is in the sandbox.
pub fn applies(settings: &Settings, module: &StructDecl) -> bool {
    let is_wanted = settings.sandbox.unwrap_or(module.sandbox.is_some());
    let must_be_dry = module.read_only || (settings.check_mode && module.check_mode);
    is_wanted && must_be_dry
}

/// Does the work in the sandbox. The calling thread stays restricted for good.
pub fn enclose<T>(
    ctx: &mut Context,
    module: &StructDecl,
    surroundings: &Surroundings<'_>,
    work: impl FnOnce(&mut Context, &Surroundings<'_>) -> Result<T>,
) -> Result<T> {
    // `$TMPDIR` in an option must mean the same as in the real run.
    let usual_temp_dir = (surroundings.env)("TMPDIR");
    let env = |name: &str| match name {
        "TMPDIR" => usual_temp_dir.clone(),
        _ => (surroundings.env)(name),
    };
    let surroundings = Surroundings {
        env: &env,
        ..*surroundings
    };

    let mut paths = declared_paths(module, surroundings.env)?;
    // A module that needs no scratch directory must still run on a full disk.
    let scratch = Scratch::create_without_parents(&ctx.settings).ok();
    if let Some(scratch) = &scratch {
        lend_scratch(ctx, scratch);
        paths.push(scratch.path().into());
    }

    thread::scope(|scope| {
        let (stop, mut stopper) = io::pipe().context("cannot set up the sandbox")?;
        let (sender, supervisor) = mpsc::channel();
        let trace = ctx.trace.clone();
        thread::Builder::new()
            .spawn_scoped(scope, move || {
                stay_outside(supervisor, stop, trace, scratch)
            })
            .context("cannot set up the sandbox")?;

        let restriction = restrict_thread(&Writable::new(&paths));
        sender
            .send(restriction.supervisor)
            .context("cannot set up the sandbox")?;
        report_gaps(ctx, &restriction.gaps)?;
        ctx.debug(format_args!("the sandbox allows writing to {paths:?}"));

        let outcome = work(ctx, &surroundings).map_err(advise);
        // Closing is not enough while a fork of this process has the pipe too.
        let _ = stopper.write_all(b".");
        outcome
    })
}

/// The thread that is not restricted. It supervises the others, and then removes the scratch directory.
fn stay_outside(
    supervisor: Receiver<Option<Supervisor>>,
    mut stop: PipeReader,
    trace: Trace,
    scratch: Option<Scratch>,
) {
    if let Ok(Some(supervisor)) = supervisor.recv() {
        supervisor.serve_until(&stop, |what| {
            trace.add(format_args!("the sandbox denied {what}"))
        });
    }
    let _ = stop.read_exact(&mut [0]);
    drop(scratch);
}

fn declared_paths(module: &StructDecl, env: Environment<'_>) -> Result<Vec<PathBuf>> {
    // In a test, programs see the real `HOME`.
    let env = |name: &str| env(name).or_else(|| process_environment(name));
    let mut paths = Vec::new();
    for &declared in module.sandbox.unwrap_or_default() {
        let mut path = Value::from(declared);
        coerce(&mut path, Kind::Path, false, &env)?;
        paths.push(PathBuf::from_arg(path, &FileContents::default())?);
    }
    Ok(paths)
}

fn lend_scratch(ctx: &mut Context, scratch: &Scratch) {
    ctx.scratch = Some(scratch.borrowed());
    if ctx.settings.has_own_process {
        set_temp_dir(scratch.path());
    } else {
        TEMP_DIR.set(Some(scratch.path().into()));
    }
}

fn report_gaps(ctx: &mut Context, gaps: &[String]) -> Result<()> {
    if gaps.is_empty() {
        return Ok(());
    }
    let gaps = gaps.join(", and ");
    if ctx.settings.sandbox == Some(true) {
        let mut error = Error::msg(format!(
            "ansible_rust_sandbox is true, but this host cannot give the sandbox: {gaps}"
        ));
        error.details.obstacle = Some(Obstacle::NoSandbox);
        return Err(error);
    }
    if ctx.verbosity() > 0 {
        ctx.warn(format!("The sandbox is incomplete on this host: {gaps}."));
    }
    Ok(())
}

fn advise(mut error: Error) -> Error {
    let mut said = error.chain().to_lowercase();
    said += &String::from_utf8_lossy(&error.excerpt).to_lowercase();
    if SIGNS_OF_DENIAL.iter().any(|sign| said.contains(sign)) {
        error.details.advice = Some(ADVICE);
    }
    error
}
