//! Small modules that run in the test kit: their options, context, commands, files and secrets.

mod accounts;
mod command;
mod context;
mod derive;
mod files;
mod kit;
mod lists;
mod parsers;
mod permits;
mod secrets;

use std::cell::RefCell;
use std::io::Write;
use std::os::unix::fs::MetadataExt;

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};

type Body = Box<dyn Fn(&mut Context) -> Result<()>>;

thread_local! {
    /// What `Scripted` runs. A module is built from its arguments alone, so it cannot hold a closure.
    static BODY: RefCell<Option<Body>> = const { RefCell::new(None) };
}

/// Run the closure that the test has set.
#[derive(ModuleArgs)]
#[module(name = "scripted", check_mode)]
struct Scripted;

impl Module for Scripted {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        BODY.with_borrow(|body| {
            let body = body.as_ref().expect("`scripted` sets the body");
            body(ctx)
        })
    }
}

/// A task whose module is this closure.
fn scripted<'a, T>(body: impl Fn(&mut Context) -> Result<T> + 'static) -> Task<'a, Scripted> {
    BODY.set(Some(Box::new(move |ctx| {
        body(ctx)?;
        Ok(())
    })));
    Task::new(json!({}))
}

#[track_caller]
fn assert_fails(result: &TaskResult, message: &str) {
    assert!(
        result.failed() && result.msg().contains(message),
        "expected `{message}` in {result}"
    );
}

#[track_caller]
fn assert_contains(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "expected `{part}` in {text}");
}

/// Whether the test must be skipped for want of a program. CI must have them all.
fn lacks(program: &str) -> bool {
    let version = std::process::Command::new(program)
        .arg("--version")
        .output();
    if version.is_ok_and(|output| output.status.success()) {
        return false;
    }
    skip_for_want_of(program)
}

fn lacks_root() -> bool {
    let own_file = tempfile::tempfile().unwrap();
    if own_file.metadata().unwrap().uid() == 0 {
        return false;
    }
    skip_for_want_of("root")
}

fn skip_for_want_of(what: &str) -> bool {
    assert!(std::env::var_os("CI").is_none(), "CI needs {what}");
    // The test harness would swallow what `eprintln!` prints.
    let mut stderr = std::io::stderr();
    writeln!(stderr, "skipped: needs {what}").unwrap();
    true
}
