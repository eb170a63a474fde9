//! The debug lines of a task: what its author notes, and each command and request.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Only the latest are kept, as they lead up to a failure.
const MAX_LINES: usize = 1000;

/// The toolkit has no `Context`, so it finds the task's trace here.
static OF_PROCESS: Mutex<Trace> = Mutex::new(Trace { lines: None });

thread_local! {
    /// This comes first. The test kit runs several tasks in one process.
    static OF_THREAD: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

/// Adds a line, such as `GET https://example.org/: 200 OK in 12.0ms`. It is masked when the task ends.
///
/// Give it `format_args!(..)`, which costs nothing unless the user has asked to see the lines.
pub fn record(line: impl Display) {
    let trace = match OF_THREAD.with_borrow(Clone::clone) {
        Some(trace) => trace,
        None => lock(&OF_PROCESS).clone(),
    };
    trace.add(line);
}

/// Records for the task that has made it, from whichever thread. In the test kit, a new thread knows no task.
#[cfg(feature = "http")]
#[derive(Clone)]
pub struct Recorder(Option<Trace>);

#[cfg(feature = "http")]
impl Recorder {
    pub fn of_this_task() -> Self {
        Self(OF_THREAD.with_borrow(Clone::clone))
    }

    pub fn record(&self, line: impl Display) {
        match &self.0 {
            Some(trace) if OF_THREAD.with_borrow(Option::is_none) => trace.add(line),
            _ => record(line),
        }
    }
}

/// One task's lines, not yet masked. A clone shares them.
#[derive(Clone)]
pub struct Trace {
    /// `None` unless the user has asked to see them.
    lines: Option<Arc<Mutex<Lines>>>,
}

#[derive(Default)]
struct Lines {
    latest: VecDeque<String>,
    left_out: usize,
}

impl Trace {
    pub fn new(is_wanted: bool) -> Self {
        Self {
            lines: is_wanted.then(Arc::default),
        }
    }

    /// From now on, takes what any thread gives to [`record`].
    pub fn listen_to_process(&self) {
        *lock(&OF_PROCESS) = self.clone();
    }

    /// From now on, takes what this thread gives to [`record`].
    #[cfg(feature = "testing")]
    pub fn listen_to_thread(&self) {
        OF_THREAD.set(Some(self.clone()));
    }

    pub fn add(&self, line: impl Display) {
        let Some(lines) = &self.lines else { return };
        let line = line.to_string();

        let mut lines = lock(lines);
        lines.latest.push_back(line);
        if lines.latest.len() > MAX_LINES {
            lines.latest.pop_front();
            lines.left_out += 1;
        }
    }

    pub fn take(&self) -> Vec<String> {
        let Some(lines) = &self.lines else {
            return Vec::new();
        };
        let mut lines = std::mem::take(&mut *lock(lines));
        if lines.left_out > 0 {
            let note = format!("[{} earlier lines]", lines.left_out);
            lines.latest.push_front(note);
        }
        lines.latest.into()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_lines_are_kept() {
        let trace = Trace::new(true);
        for number in 0..MAX_LINES + 2 {
            trace.add(number);
        }
        let lines = trace.take();
        assert_eq!(lines[..2], ["[2 earlier lines]", "2"]);
        assert_eq!(lines.len(), MAX_LINES + 1);
    }
}
