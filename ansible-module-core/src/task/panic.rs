//! Turning a panic into an ordinary error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use crate::{Error, Result};

/// The message and the place of the first panic, in whichever thread.
static FIRST_PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

/// Notes panics instead of printing them.
pub fn install_hook() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        if let Ok(mut first) = FIRST_PANIC.lock() {
            first.get_or_insert((message(panic.payload()), format!("panicked at {place}")));
        }
    }));
}

pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let first = FIRST_PANIC.lock().ok().and_then(|mut first| first.take());
    outcome.unwrap_or_else(|payload| {
        let error = match first {
            Some((message, place)) => Error::msg(message)
                .context(&place)
                .with_field("exception", place),
            None => Error::msg(message(&*payload)).context("panicked"),
        };
        Err(error)
    })
}

fn message(payload: &(dyn std::any::Any + Send)) -> String {
    let text = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("no message").into()
}
