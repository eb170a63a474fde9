//! What `create` and `update` are asked to do.

use std::collections::BTreeSet;

use serde_core::{Serialize, Serializer};

use super::Properties;
use crate::Dict;

/// The properties to set, typed, and as the body of a request.
///
/// It serialises as its [`body`](Self::body), so `request.json(&changes)` sends a PATCH.
pub struct Changes<P> {
    pub(super) values: P,
    /// `None` at creation.
    pub(super) before: Option<P>,
    pub(super) after: P,
}

impl<P: Properties> Changes<P> {
    /// The properties to set, with all others `None`.
    ///
    /// A set or a list is whole, and a map or a block has only the entries that differ.
    /// Take the struct apart without `..`, and the compiler reports a property that you forget:
    /// `let Account { email, admin } = changes.values();`
    pub fn values(&self) -> &P {
        &self.values
    }

    /// The same under the server's names, with null for what is cleared. Secrets are in clear.
    pub fn body(&self) -> Dict {
        self.values.to_server()
    }

    /// Every property as it should be afterwards, for a server that takes only a whole object.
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
        self.body().serialize(serializer)
    }
}
