//! [`Resource`], the operations on one object.

use super::changes::Changes;
use super::key::Key;
use super::properties::Properties;
use super::server::Server;
use super::stored::Stored;
use crate::Result;
use crate::task::Permit;

/// A kind of object on a server or a host, and how to read and change one.
///
/// The value that implements this holds the connection. [`Context::reconcile`](crate::Context::reconcile) calls it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `Resource`",
    note = "`Resource` has `Key`, `Properties`, `server`, `read`, `create`, `update` and `delete`, and `ResourceSet` adds `list` and `may_purge`",
    note = "to move code from 0.1, see \"Resources\" in CHANGELOG.md"
)]
pub trait Resource {
    /// What tells the objects apart: a `String`, a tuple, or `()` if there is only one.
    type Key: Key;
    /// What a task can set, and what [`read`](Self::read) finds.
    type Properties: Properties;

    /// Which server this is, and how it takes an update.
    fn server(&self) -> Server;

    /// The object as it is now, or `None` if it does not exist. It runs in a dry run too.
    fn read(&mut self, key: &Self::Key) -> Result<Option<Stored<Self::Properties>>>;

    /// Creates the object. `wanted` has every property that the task gives.
    fn create(
        &mut self,
        permit: &Permit,
        key: &Self::Key,
        wanted: Changes<Self::Properties>,
    ) -> Result<()>;

    /// Changes the object that was read as `stored`. At least one property differs.
    fn update(
        &mut self,
        permit: &Permit,
        key: &Self::Key,
        stored: &Stored<Self::Properties>,
        changes: Changes<Self::Properties>,
    ) -> Result<()>;

    /// Deletes the object that was read as `stored`.
    fn delete(
        &mut self,
        permit: &Permit,
        key: &Self::Key,
        stored: &Stored<Self::Properties>,
    ) -> Result<()>;

    /// Gives the object another key, and makes the changes, which may be none. Say so with [`Server::renames`].
    fn rename(
        &mut self,
        permit: &Permit,
        old_key: &Self::Key,
        new_key: &Self::Key,
        stored: &Stored<Self::Properties>,
        changes: Changes<Self::Properties>,
    ) -> Result<()> {
        let _ = (permit, old_key, new_key, stored, changes);
        Err("the module says `Server::renames`, but lacks `Resource::rename`".into())
    }

    /// Whether the write-only properties in `wanted` are already in force, as a login or a hash would show.
    ///
    /// Without this check, `update_password: always` sets them, and reports a change, in every run. It runs in a dry
    /// run too, so there it must not try a login that counts towards a lockout.
    fn check_password(
        &mut self,
        key: &Self::Key,
        stored: &Stored<Self::Properties>,
        wanted: &Self::Properties,
    ) -> Result<PasswordCheck> {
        let _ = (key, wanted);
        Ok(stored.without_password_check())
    }

    /// Rejects what `create` or `update` would, before anything is written or deleted. It runs in a dry run too.
    fn check_changes(
        &mut self,
        key: &Self::Key,
        changes: &Changes<Self::Properties>,
    ) -> Result<()> {
        let _ = (key, changes);
        Ok(())
    }

    /// Whether the object is ready for use. [`Policy::wait`](super::Policy::wait) waits for this.
    fn is_ready(&self, stored: &Stored<Self::Properties>) -> Result<bool> {
        let _ = stored;
        Ok(true)
    }

    /// For an object that `delete` only resets, such as a switch's port: the properties that it has then.
    ///
    /// With those it counts as absent. A property that is `None` here has to be empty.
    fn defaults(&self, key: &Self::Key) -> Option<Self::Properties> {
        let _ = key;
        None
    }
}

/// The answer of [`Resource::check_password`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PasswordCheck {
    /// It is in force, and is not sent.
    Works,
    /// It is not in force, and is sent.
    Differs,
    /// It cannot be checked, and is sent. A warning gives this reason, such as `the user is locked`.
    Unknown(String),
}
