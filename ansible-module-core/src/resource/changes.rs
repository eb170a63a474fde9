//! What `create` and `update` are asked to do.

use std::collections::BTreeSet;

use serde_core::{Serialize, Serializer};

use super::properties::Properties;
use crate::Dict;

/// The properties to set, typed, and as the body of a request.
///
/// `request.json(&changes)` sends the body that suits your [`Server`](super::Server).
pub struct Changes<P> {
    pub(super) values: P,
    /// `None` at creation.
    pub(super) before: Option<P>,
    pub(super) after: P,
    pub(crate) body: Dict,
    /// The server's object that an update starts from. It is `None` at creation.
    pub(crate) stored_object: Option<Dict>,
    /// Whether that object is one that a dry run would have created.
    pub(crate) lacks_id: bool,
}

impl<P: Properties> Changes<P> {
    /// The properties to set, with all others `None`.
    ///
    /// A set, a list or an `exact` map is whole. Another map, or a block, has only the entries that differ.
    /// Take the struct apart without `..`, and the compiler reports a property that you forget:
    /// `let Account { email, admin } = changes.values();`
    pub fn values(&self) -> &P {
        &self.values
    }

    /// The body to send, for adding a key to it or taking one out. Secrets are in clear.
    pub fn body(&self) -> Dict {
        self.body.clone()
    }

    /// Every declared property as it should be afterwards, for an update [by hand](super::Server::by_hand).
    pub fn after(&self) -> &P {
        &self.after
    }

    /// The members that a set gains: `changes.added(|account| &account.teams)`.
    pub fn added<T: Ord>(&self, set: fn(&P) -> &Option<BTreeSet<T>>) -> Vec<&T> {
        only_in(set(&self.after).as_ref(), self.set_before(set))
    }

    /// The members that a set loses.
    pub fn removed<T: Ord>(&self, set: fn(&P) -> &Option<BTreeSet<T>>) -> Vec<&T> {
        only_in(self.set_before(set), set(&self.after).as_ref())
    }

    fn set_before<T>(&self, set: fn(&P) -> &Option<BTreeSet<T>>) -> Option<&BTreeSet<T>> {
        set(self.before.as_ref()?).as_ref()
    }
}

fn only_in<'a, T: Ord>(set: Option<&'a BTreeSet<T>>, other: Option<&'a BTreeSet<T>>) -> Vec<&'a T> {
    match (set, other) {
        (Some(set), Some(other)) => set.difference(other).collect(),
        (Some(set), None) => set.iter().collect(),
        (None, _) => Vec::new(),
    }
}

impl<P: Properties> Serialize for Changes<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.body.serialize(serializer)
    }
}
