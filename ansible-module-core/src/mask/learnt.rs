//! How a secret reaches the task that must mask it, from code that has no `Context`.
//!
//! An executable runs one task at a time, and that task gets the secrets of every thread. The test kit runs several
//! at once, so a thread that runs a task gives its secrets to that task alone.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Secrets;

type TaskId = u64;

/// What each running task has learnt.
static RUNNING: Mutex<Vec<(TaskId, Secrets)>> = Mutex::new(Vec::new());
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

thread_local! {
    /// The task that this thread runs, or has run last.
    static OWN_TASK: Cell<Option<TaskId>> = const { Cell::new(None) };
}

/// Collects the secrets that one task learns, for as long as it exists.
pub struct Learnt(TaskId);

impl Learnt {
    /// For a task that runs on this thread.
    pub fn new() -> Self {
        let learnt = Self(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        running().push((learnt.0, Secrets::default()));
        learnt.claim_thread();
        learnt
    }

    /// From now on, what this thread learns is for this task alone.
    pub fn claim_thread(&self) {
        OWN_TASK.set(Some(self.0));
    }

    pub fn so_far(&self) -> Secrets {
        let running = running();
        let own = running.iter().find(|(id, _)| *id == self.0);
        own.map(|(_, secrets)| secrets.clone()).unwrap_or_default()
    }
}

impl Drop for Learnt {
    fn drop(&mut self) {
        running().retain(|(id, _)| *id != self.0);
    }
}

/// The secrets in one value, which may outlive the task that made it.
pub struct Guarded {
    secrets: Secrets,
    /// The task that was told last, so that telling it again costs next to nothing.
    told: AtomicU64,
}

impl Guarded {
    /// Has the running task mask these secrets.
    pub fn new(secrets: Secrets) -> Self {
        let guarded = Self {
            secrets,
            told: AtomicU64::new(0),
        };
        guarded.tell_task();
        guarded
    }

    /// Has the task that is running now mask them too.
    pub fn tell_task(&self) {
        let own_task = OWN_TASK.get();
        for (id, learnt) in running().iter_mut() {
            let is_meant = own_task.is_none_or(|own| own == *id);
            if is_meant && self.told.swap(*id, Ordering::Relaxed) != *id {
                learnt.merge(self.secrets.clone());
            }
        }
    }
}

/// Has the running task mask these secrets, as it does a `Secret` that it has made.
pub fn learn(secrets: Secrets) {
    Guarded::new(secrets);
}

fn running() -> MutexGuard<'static, Vec<(TaskId, Secrets)>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}
