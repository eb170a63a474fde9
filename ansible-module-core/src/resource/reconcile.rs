//! Deciding whether to create, update or delete a resource, and checking that it worked.

use super::properties::{from_options, to_options};
use super::{Changes, Policy, Properties, Resource, State, UpdatePassword, diff, patch, rules};
use crate::declaration::StructDecl;
use crate::error::located;
use crate::spec::Spec;
use crate::task::Context;
use crate::types::ModuleArgs;
use crate::validate::survey::collect_secrets;
use crate::{Dict, Error, ErrorContext, Result};

/// What [`Context::reconcile`] did or, in a dry run, would have done.
#[derive(Debug)]
pub struct Outcome<P> {
    changed: bool,
    state: Option<P>,
}

impl<P> Outcome<P> {
    /// Whether the resource was created, updated or deleted.
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// The properties afterwards, or `None` if the resource does not exist then.
    ///
    /// A dry run predicts them, and does not know what a server would fill in.
    pub fn into_properties(self) -> Option<P> {
        self.state
    }
}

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

    /// The same as [`reconcile`](Self::reconcile), for a module with `append` or `update_password`.
    #[track_caller]
    pub fn reconcile_with<R: Resource>(
        &mut self,
        resource: &mut R,
        state: State,
        wanted: &R::Properties,
        policy: Policy,
    ) -> Result<Outcome<R::Properties>> {
        for name in R::Properties::DECL.option_names() {
            self.public_keys.insert(name.to_owned());
        }
        let mut run = Reconciliation {
            ctx: self,
            resource,
            policy,
        };
        let current = located(run.read())?;
        located(match (state, current) {
            (State::Present, None) => run.create(wanted),
            (State::Present, Some(current)) => run.update(current, wanted),
            (State::Absent, Some(current)) => run.delete(&current),
            (State::Absent, None) => outcome(false, None),
        })
    }

    /// Reads a resource and changes nothing, as an `_info` module does.
    ///
    /// Unlike a direct call of [`Resource::read`], this masks the secrets that it finds.
    #[track_caller]
    pub fn read_resource<R: Resource>(
        &mut self,
        resource: &mut R,
    ) -> Result<Option<R::Properties>> {
        let found = located(resource.read())?;
        if let Some(properties) = &found {
            self.masked(properties);
        }
        Ok(found)
    }

    /// The properties by option name, with their secrets masked from here on.
    fn masked<P: Properties>(&mut self, properties: &P) -> Dict {
        let options = to_options(properties);
        collect_secrets(&Spec::from(P::DECL), &options, &mut self.secrets);
        options
    }
}

fn outcome<P: Properties>(changed: bool, state: Option<Dict>) -> Result<Outcome<P>> {
    let state = match state {
        Some(options) => Some(from_options(options)?),
        None => None,
    };
    Ok(Outcome { changed, state })
}

struct Reconciliation<'a, R> {
    ctx: &'a mut Context,
    resource: &'a mut R,
    policy: Policy,
}

impl<R: Resource> Reconciliation<'_, R> {
    const DECLARED: &'static StructDecl = R::Properties::DECL;

    fn read(&mut self) -> Result<Option<Dict>> {
        let Some(properties) = self.resource.read()? else {
            return Ok(None);
        };
        let options = self.ctx.masked(&properties);
        Ok(Some(Self::without_write_only(options)))
    }

    fn without_write_only(mut options: Dict) -> Dict {
        for field in Self::DECLARED.flat_fields() {
            if field.property.write_only {
                options.remove(field.name);
            }
        }
        options
    }

    fn create(&mut self, wanted: &R::Properties) -> Result<Outcome<R::Properties>> {
        let wanted = self.ctx.masked(wanted);
        let (changes, after) = self.record(None, &wanted)?;
        self.ctx
            .unless_dry_run(|permit| self.resource.create(permit, changes))?;
        self.confirm(&wanted, after)
    }

    fn update(&mut self, current: Dict, typed: &R::Properties) -> Result<Outcome<R::Properties>> {
        let wanted = self.ctx.masked(typed);
        let mut patch = patch::between(Self::DECLARED, &current, &wanted, self.policy.append);
        let fixed = rules::fixed(Self::DECLARED, &current, &patch);
        if !fixed.is_empty() {
            let names = fixed.join(", ");
            return Err(Error::msg(format!(
                "cannot change {names} after creation; delete the resource and create it again"
            )));
        }
        patch.extend(self.stale_passwords(typed, &wanted)?);
        let cleared = rules::cleared(Self::DECLARED, &current, &patch);
        if !cleared.is_empty() {
            let names = cleared.join(", ");
            return Err(Error::msg(format!(
                "cannot clear {names}, which the resource needs"
            )));
        }
        if patch.is_empty() {
            return outcome(false, Some(current));
        }
        let (changes, after) = self.record(Some(&current), &patch)?;
        self.ctx
            .unless_dry_run(|permit| self.resource.update(permit, changes))?;
        self.confirm(&wanted, after)
    }

    /// The write-only properties that an update must send.
    fn stale_passwords(&mut self, typed: &R::Properties, wanted: &Dict) -> Result<Dict> {
        let mut given = Dict::new();
        for field in Self::DECLARED.flat_fields() {
            if field.property.write_only
                && let Some(value) = wanted.get(field.name)
            {
                given.insert(field.name, value.clone());
            }
        }
        if given.is_empty()
            || self.policy.update_password == UpdatePassword::OnCreate
            || self.resource.password_works(typed)?
        {
            return Ok(Dict::new());
        }
        Ok(given)
    }

    fn delete(&mut self, current: &Dict) -> Result<Outcome<R::Properties>> {
        let diff = diff::between(Self::DECLARED, Some(current), None, &Dict::new());
        self.ctx.record([diff]);
        self.ctx
            .unless_dry_run(|permit| self.resource.delete(permit))?;
        if !self.reads_back() {
            return outcome(true, None);
        }
        let left = self.read().context(AFTER_CHANGE)?;
        if left.is_some() {
            self.ctx
                .warn_of_bug("The resource still exists after it was deleted.".to_owned());
        }
        outcome(true, left)
    }

    /// Puts a patch on record, unless it is incomplete. Gives it typed, and the state that it leads to.
    fn record(
        &mut self,
        current: Option<&Dict>,
        patch: &Dict,
    ) -> Result<(Changes<R::Properties>, Dict)> {
        let missing = rules::missing(Self::DECLARED, current, patch);
        if !missing.is_empty() {
            let names = missing.join(", ");
            return Err(Error::msg(format!(
                "missing required arguments for creation: {names}"
            )));
        }
        let after = patch::apply(Self::DECLARED, current.unwrap_or(&Dict::new()), patch);
        let before = match current {
            Some(current) => Some(from_options(current.clone())?),
            None => None,
        };
        let changes = Changes {
            values: from_options(patch.clone())?,
            before,
            after: from_options(after.clone())?,
        };
        // By way of the typed form, in which a set is sorted.
        let shown_after = to_options(&changes.after);
        let diff = diff::between(Self::DECLARED, current, Some(&shown_after), patch);
        self.ctx.record([diff]);
        Ok((changes, after))
    }

    fn reads_back(&self) -> bool {
        self.policy.read_back && !self.ctx.check_mode()
    }

    /// Reads the state after a change, and warns of whatever is still not as wanted.
    fn confirm(&mut self, wanted: &Dict, predicted: Dict) -> Result<Outcome<R::Properties>> {
        if !self.reads_back() {
            return outcome(true, Some(Self::without_write_only(predicted)));
        }
        let Some(actual) = self.read().context(AFTER_CHANGE)? else {
            self.ctx
                .warn_of_bug("The resource does not exist after the change.".to_owned());
            return outcome(true, None);
        };
        let left = patch::between(Self::DECLARED, &actual, wanted, self.policy.append);
        if !left.is_empty() {
            let names = rules::changed(Self::DECLARED, &left).join(", ");
            self.ctx.warn_of_bug(format!(
                "After the change, these properties are still not as the task asks: {names}."
            ));
        }
        outcome(true, Some(actual))
    }
}

const AFTER_CHANGE: &str = "the change was made, but reading it back failed";
