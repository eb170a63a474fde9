//! What a task can say about how a resource is reconciled.

use std::time::Duration;

use ansible_module_derive::Choices;

/// The usual option `state`. It will never have more choices; a module that needs them declares its own.
#[derive(Choices, Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Create it, or update it.
    Present,
    /// Delete it.
    Absent,
}

/// The usual option `update_password`, which applies to every write-only property.
#[derive(Choices, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpdatePassword {
    /// Set it unless it is known to be in force.
    Always,
    /// Set it only at creation.
    OnCreate,
}

/// The settings of [`Context::reconcile_with`](crate::Context::reconcile_with) and its relatives.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Policy {
    pub(super) append: bool,
    pub(super) update_password: UpdatePassword,
    pub(super) read_back: bool,
    pub(super) may_lose: &'static [&'static str],
    pub(super) recreate: bool,
    pub(super) wait: Option<Duration>,
    pub(super) purge: bool,
    pub(super) keep_going: bool,
}

impl Policy {
    /// Sets are made exact, passwords are always updated, and a change is read back. Nothing is replaced,
    /// waited for or purged.
    pub fn new() -> Self {
        Self {
            append: false,
            update_password: UpdatePassword::Always,
            read_back: true,
            may_lose: &[],
            recreate: false,
            wait: None,
            purge: false,
            keep_going: false,
        }
    }

    /// Whether sets only gain members, and lose none.
    pub fn append(self, append: bool) -> Self {
        Self { append, ..self }
    }

    /// When write-only properties are sent.
    pub fn update_password(self, update_password: UpdatePassword) -> Self {
        Self {
            update_password,
            ..self
        }
    }

    /// Whether the resource is read again after a change, to warn of a property that did not arrive.
    ///
    /// Turn it off for a service that is slow to read, or to show a change. The resulting state is
    /// then a prediction, as in a dry run.
    pub fn read_back(self, read_back: bool) -> Self {
        Self { read_back, ..self }
    }

    /// Names what the server may rightly drop or alter along with a change, so that the read-back does not warn of it.
    ///
    /// Spell each as the warning does, such as `pending_email` or `status.reason`. A name covers all that is below it.
    pub fn may_lose(self, may_lose: &'static [&'static str]) -> Self {
        Self { may_lose, ..self }
    }

    /// Whether a resource is deleted and created again if a `fixed` property differs. Otherwise that is an error.
    pub fn recreate(self, recreate: bool) -> Self {
        Self { recreate, ..self }
    }

    /// How long to go on reading until the resource is as wanted and ready, or is gone. A dry run never waits.
    pub fn wait(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self {
            wait: timeout.into(),
            ..self
        }
    }

    /// Whether a set loses the items that the task does not list, as far as
    /// [`may_purge`](super::ResourceSet::may_purge) allows.
    pub fn purge(self, purge: bool) -> Self {
        Self { purge, ..self }
    }

    /// Whether the other items of a set are still tried after a write has failed. The task fails all the same.
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::new()
    }
}
