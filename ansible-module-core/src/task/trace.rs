//! The debug lines of a task: what its author notes, and each command and request.
//!
//! They are not kept in the `Context`, since the toolkit has none.

use std::cell::RefCell;
use std::fmt::Display;

thread_local! {
    /// `None` unless the user has asked to see them.
    static LINES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Adds a line, such as `GET https://example.org/: 200 OK in 12.0ms`. It is masked when the task ends.
///
/// Give it `format_args!(..)`, which costs nothing unless the user has asked to see the lines.
#[allow(dead_code)]
pub fn record(line: impl Display) {
    if LINES.with_borrow(Option::is_none) {
        return;
    }
    let line = line.to_string();
    LINES.with_borrow_mut(|lines| lines.get_or_insert_default().push(line));
}
