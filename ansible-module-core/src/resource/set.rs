//! [`ResourceSet`], the operations on many things of one kind.

use std::fmt::Display;
use std::hash::Hash;

use super::{Changes, Properties, Stored};
use crate::Result;
use crate::task::Permit;

/// The things of one kind on a server, such as its users, and how to list and change them.
///
/// The same four operations serve three modules: [`reconcile_set`](crate::Context::reconcile_set) for a list,
/// [`reconcile_item`](crate::Context::reconcile_item) for one, and [`read_set`](crate::Context::read_set) for an
/// `_info` module.
pub trait ResourceSet {
    /// What tells them apart. It displays as the name in diffs, errors and the result, so it is no secret.
    ///
    /// Two keys must be equal if the server takes them for the same thing. If it ignores case, use lower case.
    type Key: Clone + Eq + Hash + Display;
    /// What a task can set, and what [`list`](Self::list) finds.
    type Properties: Properties;

    /// Every one that exists. It runs in a dry run too. If a part of the list cannot be had, fail.
    #[expect(clippy::type_complexity, reason = "an alias would hide what to return")]
    fn list(&mut self) -> Result<Vec<(Self::Key, Stored<Self::Properties>)>>;

    /// Creates one. `wanted` has every property that the task gives.
    fn create(
        &mut self,
        permit: &Permit,
        key: &Self::Key,
        wanted: Changes<Self::Properties>,
    ) -> Result<()>;

    /// Changes one. `changes` has only the properties that differ, and at least one.
    fn update(
        &mut self,
        permit: &Permit,
        key: &Self::Key,
        changes: Changes<Self::Properties>,
    ) -> Result<()>;

    /// Deletes one.
    fn delete(&mut self, permit: &Permit, key: &Self::Key) -> Result<()>;

    /// Finds one, for a module that manages no others. Unless you know a quicker way, it lists them all.
    fn read(&mut self, key: &Self::Key) -> Result<Option<Stored<Self::Properties>>> {
        let mut found = self.list()?;
        found.retain(|(listed, _)| listed == key);
        if found.len() > 1 {
            return Err(format!("the server lists {key} twice").into());
        }
        Ok(found.pop().map(|(_, stored)| stored))
    }

    /// Whether [`Policy::purge`](super::Policy::purge) may delete this one. Protect what is built in, and the account
    /// that the module uses.
    fn may_purge(&self, key: &Self::Key) -> bool {
        let _ = key;
        true
    }

    /// As [`Resource::password_works`](super::Resource::password_works).
    fn password_works(&mut self, key: &Self::Key, wanted: &Self::Properties) -> Result<bool> {
        let _ = (key, wanted);
        Ok(false)
    }

    /// Rejects what `create` or `update` would. It is called for every item before the first write, in a dry run too.
    fn check_changes(
        &mut self,
        key: &Self::Key,
        changes: &Changes<Self::Properties>,
    ) -> Result<()> {
        let _ = (key, changes);
        Ok(())
    }

    /// As [`Resource::is_ready`](super::Resource::is_ready).
    fn is_ready(&self, key: &Self::Key) -> Result<bool> {
        let _ = key;
        Ok(true)
    }
}
