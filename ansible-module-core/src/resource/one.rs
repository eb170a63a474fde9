//! [`Resource`], and how one stands in for a set with a single member.

use super::{Changes, Properties, ResourceSet, Stored, overhear};
use crate::Result;
use crate::task::Permit;

/// One thing on a server or a host, and how to read and change it.
///
/// The value that implements this holds what identifies the thing, and the connection.
pub trait Resource {
    /// What a task can set, and what [`read`](Self::read) finds.
    type Properties: Properties;

    /// The properties as they are now, or `None` if the thing does not exist.
    ///
    /// It runs in a dry run too. Leave a write-only property `None`, and wrap another secret with
    /// [`Secret::new`](crate::Secret::new).
    fn read(&mut self) -> Result<Option<Self::Properties>>;

    /// Creates the thing. `wanted` has every property that the task gives.
    fn create(&mut self, permit: &Permit, wanted: Changes<Self::Properties>) -> Result<()>;

    /// Changes the thing. `changes` has only the properties that differ, and at least one.
    fn update(&mut self, permit: &Permit, changes: Changes<Self::Properties>) -> Result<()>;

    /// Deletes the thing.
    fn delete(&mut self, permit: &Permit) -> Result<()>;

    /// Whether the write-only properties in `wanted` are already in force, as a login would show.
    ///
    /// Without this check, [`UpdatePassword::Always`](super::UpdatePassword::Always) sets them, and reports a change, in every run.
    /// It runs in a dry run too.
    fn password_works(&mut self, wanted: &Self::Properties) -> Result<bool> {
        let _ = wanted;
        Ok(false)
    }

    /// What diff headers, errors and warnings call the thing, such as `user ann`.
    fn name(&self) -> Option<String> {
        None
    }

    /// Rejects what `create` or `update` would, before anything is written or deleted. It runs in a dry run too.
    fn check_changes(&mut self, changes: &Changes<Self::Properties>) -> Result<()> {
        let _ = changes;
        Ok(())
    }

    /// Whether the thing that [`read`](Self::read) has just found is ready for use.
    ///
    /// [`Policy::wait`](super::Policy::wait) waits for this, and for the properties.
    fn is_ready(&self) -> Result<bool> {
        Ok(true)
    }
}

/// A resource as a set. Its one key is its name, which may be empty.
pub(super) struct Alone<'a, R> {
    pub name: String,
    resource: &'a mut R,
}

impl<'a, R: Resource> Alone<'a, R> {
    pub fn new(resource: &'a mut R) -> Self {
        let name = resource.name().unwrap_or_default();
        Self { name, resource }
    }
}

impl<R: Resource> ResourceSet for Alone<'_, R> {
    type Key = String;
    type Properties = R::Properties;

    fn list(&mut self) -> Result<Vec<(String, Stored<R::Properties>)>> {
        match overhear::during(|| self.resource.read())? {
            Some(stored) => Ok(vec![(self.name.clone(), stored)]),
            None => Ok(Vec::new()),
        }
    }

    fn create(
        &mut self,
        permit: &Permit,
        _: &String,
        wanted: Changes<R::Properties>,
    ) -> Result<()> {
        self.resource.create(permit, wanted)
    }

    fn update(
        &mut self,
        permit: &Permit,
        _: &String,
        changes: Changes<R::Properties>,
    ) -> Result<()> {
        self.resource.update(permit, changes)
    }

    fn delete(&mut self, permit: &Permit, _: &String) -> Result<()> {
        self.resource.delete(permit)
    }

    fn password_works(&mut self, _: &String, wanted: &R::Properties) -> Result<bool> {
        self.resource.password_works(wanted)
    }

    fn check_changes(&mut self, _: &String, changes: &Changes<R::Properties>) -> Result<()> {
        self.resource.check_changes(changes)
    }

    fn is_ready(&self, _: &String) -> Result<bool> {
        self.resource.is_ready()
    }
}
