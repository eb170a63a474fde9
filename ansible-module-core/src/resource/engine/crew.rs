//! Sharing tasks out among threads.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

/// Does the tasks in their order, with one thread for each worker. After a `Break` or a panic, no new one starts.
pub fn share<W: Send, T: Send>(
    workers: &mut [W],
    tasks: Vec<T>,
    work: impl Fn(&mut W, T) -> ControlFlow<()> + Sync,
) {
    let queue = Mutex::new(tasks.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let discard_the_rest = || {
        *queue.lock().unwrap_or_else(PoisonError::into_inner) = Vec::new().into_iter();
    };
    let run = |worker: &mut W| {
        while let Some(task) = next() {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(worker, task)));
            if !matches!(outcome, Ok(ControlFlow::Continue(()))) {
                discard_the_rest();
                return outcome.err();
            }
        }
        None
    };

    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for worker in workers {
            threads.push(scope.spawn(|| run(worker)));
        }
        for thread in threads {
            if let Ok(Some(panic)) = thread.join() {
                resume_unwind(panic);
            }
        }
    });
}
