//! What `create` and `update` are asked to do.

use std::collections::BTreeSet;

use serde_core::{Serialize, Serializer};

use super::Properties;
use super::data::reading::{Misfit, Reading};
use super::data::{bodies, forms};
use super::plan::Write;
use super::properties::from_options;
use crate::{Dict, Error, Result};

/// The properties to set, typed, and as the body of a request.
///
/// Choose the body by what the server does with an update. None of them loses a key that the server shows, declared or not. When a
/// resource is replaced, only `whole_object` carries its undeclared keys over to `create`.
///
/// | The server | Send |
/// |---|---|
/// | merges at every depth | [`body`](Self::body), which is also how this serialises |
/// | replaces each top-level key that it is sent | [`whole_keys`](Self::whole_keys) |
/// | replaces the whole object | [`whole_object`](Self::whole_object) |
pub struct Changes<P> {
    values: P,
    /// `None` at creation.
    before: Option<P>,
    after: P,
    body: Dict,
    /// What the server has, under the keys of a request. `None` if not all of it is known.
    stored: Option<Dict>,
    /// A value of the server's that stays, and that `after` cannot hold.
    misfit: Option<Misfit>,
}

impl<P: Properties> Changes<P> {
    /// `replaced` is the thing that was there before, if there was one.
    pub(super) fn to_create(write: &Write, replaced: Option<&Reading>) -> Result<Self> {
        let stored = match replaced {
            Some(old) => old
                .object
                .as_ref()
                .map(|object| bodies::successor(P::DECL, object, &write.after)),
            None => Some(Dict::new()),
        };
        Ok(Self {
            values: from_options(write.patch.clone())?,
            before: None,
            after: from_options(write.after.clone())?,
            body: bodies::merge_patch(P::DECL, &Reading::default(), &write.patch),
            stored,
            misfit: None,
        })
    }

    /// `passwords` are the write-only properties that the thing is to have afterwards, whether or not they change.
    pub(super) fn to_update(write: &Write, current: &Reading, passwords: &Dict) -> Result<Self> {
        let mut stored = None;
        if current.object.is_some() {
            let mut object = bodies::stored(P::DECL, current);
            object.extend(forms::to_server(P::DECL, passwords));
            stored = Some(object);
        }
        let misfit = current
            .misfits
            .iter()
            .find(|misfit| !misfit.is_given_in(&write.patch));
        Ok(Self {
            values: from_options(write.patch.clone())?,
            before: Some(from_options(current.replaced_by(&write.patch))?),
            after: from_options(write.after.clone())?,
            body: bodies::merge_patch(P::DECL, current, &write.patch),
            stored,
            misfit: misfit.cloned(),
        })
    }

    /// The state that it leads to, without what did not fit.
    pub(super) fn known_after(&self) -> &P {
        &self.after
    }

    /// The properties to set, with all others `None`.
    ///
    /// A set, a list or an `exact` map is whole. Another map, or a block, has only the entries that differ.
    /// Take the struct apart without `..`, and the compiler reports a property that you forget:
    /// `let Account { email, admin } = changes.values();`
    pub fn values(&self) -> &P {
        &self.values
    }

    /// The same as a JSON merge patch: under the server's names, with null for what is removed. Secrets are in clear.
    pub fn body(&self) -> Dict {
        self.body.clone()
    }

    /// Each top-level key that changes, with its whole value.
    ///
    /// It fails if the thing was not read with `from_server`, since its other keys are not known then.
    #[track_caller]
    pub fn whole_keys(&self) -> Result<Dict> {
        Ok(bodies::whole_keys(self.stored()?, &self.body))
    }

    /// The object as it was read, with the changes applied.
    ///
    /// No reading shows a `write_only` property. An update has it if the task gives it, except under `update_password: on_create`.
    ///
    /// It fails if the thing was not read with `from_server`, since its other keys are not known then.
    #[track_caller]
    pub fn whole_object(&self) -> Result<Dict> {
        Ok(bodies::whole_object(self.stored()?, &self.body))
    }

    #[track_caller]
    fn stored(&self) -> Result<&Dict> {
        let problem =
            "the server's other keys are not known; read the object with one call of `from_server`";
        match &self.stored {
            Some(stored) => Ok(stored),
            None => Err(Error::msg(problem).refused()),
        }
    }

    /// Every declared property as it should be afterwards. To send them all, use [`whole_object`](Self::whole_object).
    ///
    /// # Panics
    /// If a value of the server's did not fit its property. It would be `None` here, and writing that would erase it.
    #[track_caller]
    pub fn after(&self) -> &P {
        if let Some(misfit) = &self.misfit {
            panic!(
                "{}; `after()` cannot hold it, but `whole_object()` can",
                misfit.error()
            );
        }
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
