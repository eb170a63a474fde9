//! [`ResourceSet`], the operations on all objects of one kind.

use super::changes::Changes;
use super::operations::Resource;
use super::stored::Stored;
use crate::Result;
use crate::task::Permit;

/// A [`Resource`] whose objects can be listed, and so be managed as a list in one task.
///
/// [`Context::reconcile_set`](crate::Context::reconcile_set) and [`Context::read_set`](crate::Context::read_set)
/// call it.
pub trait ResourceSet: Resource + Sized {
    /// How to get another handle on the same server, for another thread: `Some(|set| Ok(Box::new(set.clone())))`.
    ///
    /// With that, many objects are read at once. They are written at once too if the server is
    /// [`independent`](super::Server::independent).
    const WORKER: Option<Worker<Self>> = None;

    /// Every object that exists. It runs in a dry run too. If a part of the list cannot be had, fail.
    #[expect(clippy::type_complexity, reason = "an alias would hide what to return")]
    fn list(&mut self) -> Result<Vec<(Self::Key, Stored<Self::Properties>)>>;

    /// Whether a purge may delete this object. Protect what is built in, and the account that the module uses.
    fn may_purge(&self, key: &Self::Key, stored: &Stored<Self::Properties>) -> bool;

    /// Puts all objects of an [`ordered`](super::Server::ordered) list into this order.
    fn reorder(&mut self, permit: &Permit, order: &[Self::Key]) -> Result<()> {
        let _ = (permit, order);
        Err("the module says `Server::ordered`, but lacks `ResourceSet::reorder`".into())
    }

    /// Makes all of these changes on a [`batched`](super::Server::batched) server. A purge comes in a call of its own.
    ///
    /// If it fails, the read-back tells which of them have arrived.
    fn write_batch(
        &mut self,
        permit: &Permit,
        writes: Vec<(Self::Key, Write<Self::Properties>)>,
    ) -> Result<()> {
        let _ = (permit, writes);
        Err("the module says `Server::batched`, but lacks `ResourceSet::write_batch`".into())
    }
}

/// The function in [`ResourceSet::WORKER`].
pub type Worker<S> = fn(&S) -> Result<Handle<S>>;

pub(super) type Handle<S> =
    Box<dyn Resource<Key = <S as Resource>::Key, Properties = <S as Resource>::Properties> + Send>;

/// One change of a [batch](ResourceSet::write_batch), with what the [`Resource`] method of its name would get.
pub enum Write<P> {
    /// Create the object.
    Create(Changes<P>),
    /// Change the object.
    Update(Stored<P>, Changes<P>),
    /// Delete the object.
    Delete(Stored<P>),
}
