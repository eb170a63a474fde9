//! What a task can say about how a resource is reconciled.

use std::num::NonZeroU8;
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

/// What the user has chosen, for [`Context::reconcile`](crate::Context::reconcile) and
/// [`Context::reconcile_set`](crate::Context::reconcile_set).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Policy {
    pub(super) append: bool,
    pub(super) update_password: UpdatePassword,
    pub(super) recreate: bool,
    pub(super) wait: Option<Duration>,
    pub(super) purge: bool,
    pub(super) purge_all: bool,
    pub(super) keep_going: bool,
    pub(super) parallelism: usize,
}

/// How many requests a list has under way at once, unless its task says otherwise.
pub const DEFAULT_PARALLELISM: NonZeroU8 = NonZeroU8::new(32).unwrap();

impl Policy {
    /// Sets are made exact, and passwords are always updated. Nothing is replaced or purged.
    pub fn new() -> Self {
        Self {
            append: false,
            update_password: UpdatePassword::Always,
            recreate: false,
            wait: None,
            purge: false,
            purge_all: false,
            keep_going: false,
            parallelism: DEFAULT_PARALLELISM.get().into(),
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

    /// Whether a resource is deleted and created again if a `fixed` property differs. Otherwise that is an error.
    pub fn recreate(self, recreate: bool) -> Self {
        Self { recreate, ..self }
    }

    /// How long to go on reading until the resource is as wanted and ready, or is gone. A dry run never waits.
    ///
    /// Without this, a change has three seconds to show, and readiness is not asked for.
    pub fn wait(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self {
            wait: timeout.into(),
            ..self
        }
    }

    /// Whether a set loses the items that the task does not list, as far as
    /// [`may_purge`](super::ResourceSet::may_purge) allows. That is an error unless an item is to be present.
    pub fn purge(self, purge: bool) -> Self {
        Self { purge, ..self }
    }

    /// The same as [`purge`](Self::purge), but the list may be empty. Give the user an option of its own for this.
    pub fn purge_all(self, purge_all: bool) -> Self {
        Self { purge_all, ..self }
    }

    pub(super) fn purges(&self) -> bool {
        self.purge || self.purge_all
    }

    /// Whether the other items of a set are still tried after a write has failed. The task fails all the same.
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
    }

    /// How many requests a set with [workers](super::ResourceSet::WORKER) has under way at once. 1 is one after another.
    pub fn parallelism(self, limit: u8) -> Self {
        Self {
            parallelism: limit.into(),
            ..self
        }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::new()
    }
}
