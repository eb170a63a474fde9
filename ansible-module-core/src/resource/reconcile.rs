//! The calls that an author makes, for one object and for a list.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::data::reading::Reading;
use super::engine::{self, Engine, Item};
use super::outcome::Summary;
use super::properties::from_options;
use super::references::{Ids, References};
use super::{ItemStatus, Key, Operation, Outcome, Policy, Properties, Resource, ResourceSet};
use super::{Server, State, key};
use crate::error::located;
use crate::task::Context;
use crate::types::{ModuleArgs, ModuleOutput};
use crate::{Error, ErrorContext, Result};

/// What a task says about one object.
pub(crate) struct Request<K, P> {
    pub key: K,
    pub renamed_from: Option<K>,
    pub state: State,
    pub properties: P,
}

impl Context {
    /// Brings one object to the wanted state, by the one call of `create`, `update` or `delete` that it needs, if any.
    ///
    /// A property that is `None` in `wanted` stays as it is. This sets `changed` and the diff, and calls none of the
    /// three in a dry run. It fails unless the object is as asked afterwards, and has lost nothing.
    #[track_caller]
    pub fn reconcile<R: Resource>(
        &mut self,
        resource: &mut R,
        key: &R::Key,
        state: State,
        wanted: &R::Properties,
        policy: Policy,
    ) -> Result<Outcome<R::Key, R::Properties>> {
        let request = Request {
            key: key.clone(),
            renamed_from: None,
            state,
            properties: wanted,
        };
        located(self.reconcile_request(resource, request, policy, &References::default()))
    }

    /// Brings a whole list to the wanted state. Each item converts into its key, its state and its properties.
    ///
    /// It checks every item before the first write, and purges only once every listed item has been read back as asked.
    /// `None` is no list at all, and not an empty one, so purging with it is an error.
    ///
    /// `output` makes the module's output from the outcomes. If an item fails, so does this call, and the failed task
    /// still returns that output.
    #[track_caller]
    pub fn reconcile_set<S, I, O>(
        &mut self,
        set: &mut S,
        items: impl Into<Option<Vec<I>>>,
        policy: Policy,
        output: impl FnOnce(Vec<Outcome<S::Key, S::Properties>>) -> O,
    ) -> Result<O>
    where
        S: ResourceSet,
        I: Into<(S::Key, State, S::Properties)>,
        O: ModuleOutput,
    {
        let items = items.into();
        if items.is_none() && policy.purges() {
            return Err(Error::msg("cannot purge without a list"));
        }
        let mut requests = Vec::new();
        for item in items.into_iter().flatten() {
            let (key, state, properties) = item.into();
            requests.push(Request {
                key,
                renamed_from: None,
                state,
                properties,
            });
        }
        located(self.reconcile_requests(set, requests, policy, &References::default(), output))
    }

    /// Reads one object and changes nothing, as an `_info` module does.
    ///
    /// A value that does not fit its property is `None`, with a warning.
    #[track_caller]
    pub fn read_resource<R: Resource>(
        &mut self,
        resource: &mut R,
        key: &R::Key,
    ) -> Result<Option<R::Properties>> {
        located(self.read_one(resource, key, &References::default()))
    }

    /// The same as [`read_resource`](Self::read_resource), for every object of a set.
    #[track_caller]
    pub fn read_set<S: ResourceSet>(
        &mut self,
        set: &mut S,
    ) -> Result<Vec<(S::Key, S::Properties)>> {
        located(self.read_all(set, Policy::new(), &References::default()))
    }

    pub(crate) fn reconcile_request<R: Resource>(
        &mut self,
        resource: &mut R,
        request: Request<R::Key, &R::Properties>,
        policy: Policy,
        references: &References,
    ) -> Result<Outcome<R::Key, R::Properties>> {
        references.require_all(R::Properties::DECL)?;
        let policy = policy.purge(false).purge_all(false);
        let mut engine = Engine::new(self, resource, policy, references);
        let mut item = engine.item(request.key, request.state, request.properties);
        item.old_key = request.renamed_from.filter(|old_key| *old_key != item.key);
        let finished = engine.run_one(&mut item);
        if let Some(error) = item.error.take() {
            return Err(error.context(&item.name));
        }
        finished?;
        outcome(&item, None, false)
    }

    pub(crate) fn reconcile_requests<S: ResourceSet, O: ModuleOutput>(
        &mut self,
        set: &mut S,
        requests: Vec<Request<S::Key, S::Properties>>,
        policy: Policy,
        references: &References,
        output: impl FnOnce(Vec<Outcome<S::Key, S::Properties>>) -> O,
    ) -> Result<O> {
        references.require_all(S::Properties::DECL)?;
        let keeps_any = requests
            .iter()
            .any(|request| request.state == State::Present);
        if policy.purge && !policy.purge_all && !keeps_any {
            let list = if requests.is_empty() {
                "an empty list"
            } else {
                "only absent items"
            };
            return Err(Error::msg(format!(
                "cannot purge with {list}, which would delete everything; if that is meant, set purge_all"
            )));
        }
        let mut engine = Engine::new(self, set, policy, references);
        let mut items = Vec::new();
        let mut keys = HashSet::new();
        for request in requests {
            let mut item = engine.item(request.key, request.state, &request.properties);
            item.old_key = request.renamed_from.filter(|old_key| *old_key != item.key);
            if let Some(key) = item.keys().find(|key| !keys.insert((*key).clone())) {
                let name = engine::name(&engine.server, key);
                return Err(Error::msg(format!("the task lists {name} twice")));
            }
            items.push(item);
        }
        let finished = engine.run_list(&mut items);
        drop(engine);

        let is_unread = items.iter().all(|item| item.plan.is_none());
        if is_unread && let Err(error) = finished {
            return Err(error);
        }
        let output = output(self.outcomes(&items, finished.is_err())?);
        self.keep_output(&output);
        finished?;
        match first_failure(items) {
            Some(error) => Err(error),
            None => Ok(output),
        }
    }

    pub(crate) fn read_one<R: Resource>(
        &mut self,
        resource: &mut R,
        key: &R::Key,
        references: &References,
    ) -> Result<Option<R::Properties>> {
        let server = resource.server();
        let found = Engine::new(self, resource, Policy::new(), references).read(key);
        match found.with_context(|| engine::name(&server, key))? {
            Some(reading) => Ok(Some(self.typed(&server, key, reading)?)),
            None => Ok(None),
        }
    }

    pub(crate) fn read_all<S: ResourceSet>(
        &mut self,
        set: &mut S,
        policy: Policy,
        references: &References,
    ) -> Result<Vec<(S::Key, S::Properties)>> {
        let server = set.server();
        let found = Engine::new(self, set, policy, references).read_all()?;
        let mut all = Vec::new();
        for (key, reading) in found {
            let properties = self.typed(&server, &key, reading)?;
            all.push((key, properties));
        }
        Ok(all)
    }

    pub(crate) fn read_ids<S: ResourceSet>(&mut self, set: &mut S) -> Result<Ids> {
        Engine::new(self, set, Policy::new(), &References::default()).read_ids()
    }

    fn typed<P: Properties>(
        &mut self,
        server: &Server,
        key: &impl Key,
        read: Reading,
    ) -> Result<P> {
        for misfit in &read.misfits {
            self.warn(misfit.error().context(engine::name(server, key)));
        }
        from_options(read.options)
    }

    fn outcomes<K: Key, P: Properties>(
        &self,
        items: &[Item<K, P>],
        has_failed: bool,
    ) -> Result<Vec<Outcome<K, P>>> {
        let has_failed = has_failed || items.iter().any(|item| item.error.is_some());
        // A return value may reach `register` as it is, and an error never does.
        let masker = LazyCell::new(|| self.secrets.masker());
        let mut outcomes = Vec::new();
        for item in items {
            let msg = item
                .error
                .as_ref()
                .map(|error| masker.text(&error.to_string()));
            // Ansible prints all of a failed task's result.
            let is_brief = has_failed && !item.changed && item.status != ItemStatus::Failed;
            outcomes.push(outcome(item, msg, is_brief)?);
        }
        Ok(outcomes)
    }
}

fn outcome<K: Key, P: Properties>(
    item: &Item<K, P>,
    msg: Option<String>,
    is_brief: bool,
) -> Result<Outcome<K, P>> {
    let typed = |reading: Option<&Reading>| match reading {
        Some(reading) => from_options(reading.options.clone()).map(Some),
        None => Ok(None),
    };
    let parts = key::parts(&item.key);
    let operation: Option<Operation> = item.operation();
    Ok(Outcome {
        key: item.key.clone(),
        summary: Summary {
            name: key::text(&item.key),
            parts: (parts.len() > 1).then_some(parts),
            operation,
            status: item.status,
            changed: item.changed,
            msg,
        },
        before: typed(item.before.as_ref())?,
        after: typed(item.latest.as_ref().or(item.under_old_key.as_ref()))?,
        is_brief,
    })
}

/// The first item's error, with its fields, and how many others there are.
fn first_failure<K, P>(items: Vec<Item<K, P>>) -> Option<Error> {
    let total = items.len();
    let mut errors = Vec::new();
    for item in items {
        if let Some(error) = item.error {
            errors.push(error.context(item.name));
        }
    }
    let count = errors.len();
    let first = errors.into_iter().next()?;
    if count == 1 {
        return Some(first);
    }
    Some(first.context(format!(
        "{count} of {total} items failed, and this was the first"
    )))
}
