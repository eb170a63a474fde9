//! Turning a panic into an ordinary error.

use std::any::Any;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use std::sync::Mutex;

use crate::{Error, Result};

/// The first panic, in whichever thread.
static FIRST_PANIC: Mutex<Option<Panic>> = Mutex::new(None);

struct Panic {
    message: String,
    /// Such as `panicked at src/main.rs:7:5`.
    place: String,
}

/// Notes panics instead of printing them.
pub fn install_hook() {
    std::panic::set_hook(Box::new(note));
}

fn note(panic: &PanicHookInfo<'_>) {
    let location = match panic.location() {
        Some(location) => location.to_string(),
        None => String::new(),
    };
    if let Ok(mut first) = FIRST_PANIC.lock()
        && first.is_none()
    {
        *first = Some(Panic {
            message: message(panic.payload()),
            place: format!("panicked at {location}"),
        });
    }
}

/// Does the work, and gives a panic as an error. That names the place if the hook is installed.
pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    // Taken after a success too, so that a panic which the work survived is not reported later.
    let first = take_first_panic();
    let payload = match outcome {
        Ok(result) => return result,
        Err(payload) => payload,
    };
    let error = match first {
        Some(Panic { message, place }) => Error::msg(message)
            .context(&place)
            .with_field("exception", place),
        None => Error::msg(message(payload.as_ref())).context("panicked"),
    };
    Err(error)
}

fn take_first_panic() -> Option<Panic> {
    FIRST_PANIC.lock().ok()?.take()
}

fn message(payload: &(dyn Any + Send)) -> String {
    if let Some(text) = payload.downcast_ref::<String>() {
        text.clone()
    } else if let Some(&text) = payload.downcast_ref::<&str>() {
        text.to_owned()
    } else {
        "no message".to_owned()
    }
}
