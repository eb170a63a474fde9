//! The calls that an author makes, for one resource and for a set.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::account::Summary;
use super::data::reading::Reading;
use super::engine::{Demand, Engine, Finished, Found, Item};
use super::one::Alone;
use super::properties::from_options;
use super::{ItemOutcome, Operation, Outcome, Policy, Properties, Resource, ResourceSet, State};
use crate::error::located;
use crate::task::Context;
use crate::types::ModuleOutput;
use crate::{Error, Result};

impl Context {
    /// Brings a resource to the wanted state, by the one call of `create`, `update` or `delete` that
    /// it needs, if any.
    ///
    /// A property that is `None` in `wanted` stays as it is. This sets `changed` and the diff, and
    /// calls none of the three in a dry run.
    #[track_caller]
    pub fn reconcile<R: Resource>(
        &mut self,
        resource: &mut R,
        state: State,
        wanted: &R::Properties,
    ) -> Result<Outcome<R::Properties>> {
        self.reconcile_with(resource, state, wanted, Policy::new())
    }

    /// The same as [`reconcile`](Self::reconcile), for a module that appends, replaces or waits, say.
    #[track_caller]
    pub fn reconcile_with<R: Resource>(
        &mut self,
        resource: &mut R,
        state: State,
        wanted: &R::Properties,
        policy: Policy,
    ) -> Result<Outcome<R::Properties>> {
        let mut alone = Alone::new(resource);
        let name = alone.name.clone();
        self.reconcile_item(&mut alone, &name, state, wanted, policy)
    }

    /// The same as [`reconcile_with`](Self::reconcile_with), for one item of a set. The others are left alone.
    #[track_caller]
    pub fn reconcile_item<S: ResourceSet>(
        &mut self,
        set: &mut S,
        key: &S::Key,
        state: State,
        wanted: &S::Properties,
        policy: Policy,
    ) -> Result<Outcome<S::Properties>> {
        let demand = Demand {
            key,
            state,
            properties: wanted,
        };
        let finished = Engine::new(self, set, policy.purge(false), Some(key)).run(&[demand]);
        let outcome = finished.and_then(outcome_of_one);
        located(outcome.map_err(|error| named(&key.to_string(), error)))
    }

    /// Brings a whole list to the wanted state. Each item converts into its key, its state and its properties.
    ///
    /// It lists once, checks every item before the first write, purges last, and reads back with one more listing.
    /// `None` is no list at all, and not an empty one, so purging with it is an error.
    ///
    /// `output` makes the module's output from the account of the items. If an item fails, so does this call, and the
    /// failed task still returns that output.
    #[track_caller]
    pub fn reconcile_set<S, I, O>(
        &mut self,
        set: &mut S,
        items: impl Into<Option<Vec<I>>>,
        policy: Policy,
        output: impl FnOnce(Vec<ItemOutcome<S::Properties>>) -> O,
    ) -> Result<O>
    where
        S: ResourceSet,
        I: Into<(S::Key, State, S::Properties)>,
        O: ModuleOutput,
    {
        let items = match items.into() {
            Some(items) => items,
            None if policy.purge => {
                return Err(Error::msg(
                    "cannot purge without a list; to remove everything, give an empty one",
                ));
            }
            None => Vec::new(),
        };
        let items: Vec<_> = items.into_iter().map(I::into).collect();
        let mut keys = HashSet::new();
        let mut demands = Vec::new();
        for (key, state, properties) in &items {
            if !keys.insert(key) {
                return Err(Error::msg(format!("the task lists {key} twice")));
            }
            demands.push(Demand {
                key,
                state: *state,
                properties,
            });
        }

        let finished = located(Engine::new(self, set, policy, None).run(&demands))?;
        let output = output(self.account(&finished.items)?);
        self.keep_output(&output);
        match failure(finished) {
            Some(error) => located(Err(error)),
            None => Ok(output),
        }
    }

    /// Reads a resource and changes nothing, as an `_info` module does.
    ///
    /// Unlike a direct call of [`Resource::read`], this masks the secrets that it finds.
    #[track_caller]
    pub fn read_resource<R: Resource>(
        &mut self,
        resource: &mut R,
    ) -> Result<Option<R::Properties>> {
        let mut alone = Alone::new(resource);
        let found = self
            .read_set(&mut alone)
            .map_err(|error| named(&alone.name, error));
        Ok(located(found)?.pop().map(|(_, properties)| properties))
    }

    /// Lists a set and changes nothing, as an `_info` module does.
    ///
    /// Unlike a direct call of [`ResourceSet::list`], this masks the secrets that it finds. A value that does not fit
    /// its property is `None`, with a warning.
    #[track_caller]
    pub fn read_set<S: ResourceSet>(
        &mut self,
        set: &mut S,
    ) -> Result<Vec<(S::Key, S::Properties)>> {
        let found = located(Engine::new(self, set, Policy::new(), None).read_typed())?;
        let mut all = Vec::new();
        for Found {
            key,
            properties,
            reading,
        } in found
        {
            for misfit in &reading.misfits {
                self.warn(named(&key.to_string(), misfit.error()));
            }
            all.push((key, properties));
        }
        Ok(all)
    }

    fn account<P: Properties>(&self, items: &[Item]) -> Result<Vec<ItemOutcome<P>>> {
        // A return value may reach `register` as it is, and an error never does.
        let masker = LazyCell::new(|| self.masker());
        let mut account = Vec::new();
        for item in items {
            let summary = Summary {
                name: item.name.clone(),
                operation: item.operation(),
                status: item.status,
                changed: item.changed,
                msg: item
                    .error
                    .as_ref()
                    .map(|error| masker.text(&error.to_string())),
            };
            account.push(ItemOutcome {
                summary,
                before: typed(item.before.as_ref())?,
                after: typed(item.after.as_ref())?,
            });
        }
        Ok(account)
    }
}

fn typed<P: Properties>(reading: Option<&Reading>) -> Result<Option<P>> {
    match reading {
        Some(reading) => Ok(Some(from_options(reading.options.clone())?)),
        None => Ok(None),
    }
}

fn outcome_of_one<P: Properties>(mut finished: Finished) -> Result<Outcome<P>> {
    let item = &mut finished.items[0];
    if let Some(error) = item.error.take().or(finished.error) {
        return Err(error);
    }
    Ok(Outcome {
        operation: item.operation().unwrap_or(Operation::Keep),
        state: typed(item.after.as_ref())?,
    })
}

/// The first item's error, with its fields, and how many others there are.
fn failure(finished: Finished) -> Option<Error> {
    let total = finished.items.len();
    let mut errors = Vec::new();
    for item in finished.items {
        if let Some(error) = item.error {
            errors.push(named(&item.name, error));
        }
    }
    let count = errors.len();
    match errors.into_iter().next() {
        Some(first) if count > 1 => Some(first.context(format!(
            "{count} of {total} items failed, and this was the first"
        ))),
        Some(only) => Some(only),
        None => finished.error,
    }
}

fn named(name: &str, error: Error) -> Error {
    if name.is_empty() {
        error
    } else {
        error.context(name)
    }
}
