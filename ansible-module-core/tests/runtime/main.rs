//! The runtime through its public interface, without Ansible.

mod command;
mod derive;
mod files;
mod kit;
mod parsers;
mod secrets;

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};

type Body = Box<dyn Fn(&mut Context) -> Result<()>>;

thread_local! {
    static BODY: std::cell::RefCell<Option<Body>> = const { std::cell::RefCell::new(None) };
}

/// Run the closure that the test has set.
#[derive(ModuleArgs)]
#[module(name = "scripted", check_mode)]
struct Scripted;

impl Module for Scripted {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        BODY.with_borrow(|body| body.as_ref().unwrap()(ctx))
    }
}

/// A task whose module is this closure.
fn scripted<'a, T>(body: impl Fn(&mut Context) -> Result<T> + 'static) -> Task<'a, Scripted> {
    BODY.set(Some(Box::new(move |ctx| body(ctx).map(drop))));
    Task::new(json!({}))
}

#[track_caller]
fn assert_fails(result: &TaskResult, message: &str) {
    assert!(
        result.failed() && result.msg().contains(message),
        "expected `{message}` in {result}"
    );
}
