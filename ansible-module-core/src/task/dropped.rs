//! Noticing a change whose closure hands back its failure, or its unfinished work, to nobody.
//!
//! `ctx.change("write", |_| Ok(std::fs::write(path, text)))?;` compiles, and would report a change when
//! the write has failed. No trait bound can rule that out, since a module that goes on to inspect
//! the inner `Result` is correct. So this goes by the name of the value's type, at run time.

use std::any::type_name;
use std::cell::RefCell;
use std::mem::discriminant;
use std::panic::Location;

/// The builders of this crate, which do nothing until they are sent, run or ensured.
const BUILDERS: [&str; 7] = [
    "Call",
    "Command",
    "Directory",
    "Download",
    "File",
    "Link",
    "Request",
];

/// A value that shows a bug unless the author looks at it.
struct Suspect {
    type_name: &'static str,
    problem: &'static str,
    place: &'static Location<'static>,
}

thread_local! {
    /// Not in the `Context`, since `Change::applied` has none.
    static SUSPECTS: RefCell<Vec<Suspect>> = const { RefCell::new(Vec::new()) };
}

/// Notes what a change's closure gave, if it needs looking at.
#[track_caller]
pub fn note<T>(value: &T) {
    let problem = if is_err(value) {
        "failed, but its closure wrapped the error in `Ok`, and nothing looked at it. Add `?` inside the closure, or take the result out with `applied()`"
    } else if is_unfinished::<T>() {
        "was never made: its closure returned a future or a request without running it. Finish the work inside the closure"
    } else {
        return;
    };
    let suspect = Suspect {
        type_name: type_name::<T>(),
        problem,
        place: Location::caller(),
    };
    SUSPECTS.with_borrow_mut(|suspects| suspects.push(suspect));
}

/// The author has taken a value of this type out of its `Change`.
pub fn clear<T>() {
    SUSPECTS.with_borrow_mut(|suspects| {
        let name = type_name::<T>();
        if let Some(latest) = suspects.iter().rposition(|found| found.type_name == name) {
            suspects.remove(latest);
        }
    });
}

/// A message for each value that nobody has looked at since the last call.
pub fn take() -> Vec<String> {
    let mut messages = Vec::new();
    for Suspect { problem, place, .. } in SUSPECTS.take() {
        messages.push(format!("The change at {place} {problem}."));
    }
    messages
}

fn is_err<T>(value: &T) -> bool {
    if !type_name::<T>().starts_with("core::result::Result<") {
        return false;
    }
    // Discriminants of different types can be compared only by their text.
    let of_err = discriminant(&Err::<(), ()>(()));
    format!("{:?}", discriminant(value)) == format!("{of_err:?}")
}

fn is_unfinished<T>() -> bool {
    let name = type_name::<T>();
    let path = name.split('<').next().unwrap_or(name);
    let short_name = path.rsplit("::").next().unwrap_or(path);

    // This is also what `async` blocks and functions give.
    let is_closure = name.ends_with("{{closure}}");
    let is_pinned = name.starts_with("core::pin::Pin<");
    let is_future = path.contains("::future::") || is_pinned;
    let is_builder = path.starts_with("ansible_module_core::") && BUILDERS.contains(&short_name);
    is_closure || is_future || is_builder
}
