//! What a task can say about how a resource is reconciled.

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

/// The settings of [`Context::reconcile_with`](crate::Context::reconcile_with).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Policy {
    pub(super) append: bool,
    pub(super) update_password: UpdatePassword,
    pub(super) read_back: bool,
}

impl Policy {
    /// Sets are made exact, passwords are always updated, and a change is read back.
    pub fn new() -> Self {
        Self {
            append: false,
            update_password: UpdatePassword::Always,
            read_back: true,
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
}

impl Default for Policy {
    fn default() -> Self {
        Self::new()
    }
}
