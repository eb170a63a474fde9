//! Planning one item from its latest reading, with every check that comes before a write.

use super::diff;
use super::plan::{self, Extras, Plan, Wanted};
use super::state::{Engine, ItemOf};
use super::step::{self, Step};
use crate::resource::data::reading::Reading;
use crate::resource::properties::{from_options, to_options};
use crate::resource::{
    ItemStatus, Operation, PasswordCheck, Resource, Stored, UpdatePassword, key,
};
use crate::{Dict, Error, Result};

impl<R: Resource> Engine<'_, R> {
    /// Gives the item a new plan, or fails it. A write that it has tried before was refused, and does not count.
    pub(super) fn prepare(&mut self, item: &mut ItemOf<R>) {
        let has_existed = item.before.is_some();
        item.has_old_key = item.latest.is_none() && item.under_old_key.is_some();
        item.before = item.latest.clone().or(item.under_old_key.clone());
        item.status = ItemStatus::NotTried;
        item.changed = false;
        item.is_in_doubt = false;
        (item.plan, item.step, item.diff, item.error) = (None, None, None, None);

        // To create it from what the task gives would hide that its other properties are lost.
        let has_vanished = has_existed && item.before.is_none();
        if has_vanished && self.may_have_cascaded && matches!(item.wanted, Wanted::Present(_)) {
            return item.fail(Error::msg(
                "it has gone, perhaps along with an object that the task has deleted",
            ));
        }

        match self.plan(item) {
            Ok(()) if item.step.is_none() => item.status = ItemStatus::Done,
            Ok(()) => {}
            Err(mut error) => {
                // No write has been tried, so none is to be tried again.
                error.details.refusal = None;
                item.fail(error);
            }
        }
    }

    fn plan(&mut self, item: &mut ItemOf<R>) -> Result<()> {
        self.check_renaming(item)?;
        let mut passwords = Dict::new();
        if let Wanted::Present(options) = &item.wanted {
            let current = item.before.as_ref().map(|before| &before.options);
            self.references
                .check(options, current.unwrap_or(&Dict::new()))?;
            if self.policy.update_password == UpdatePassword::Always {
                passwords = plan::write_only(Self::DECLARED, options);
            }
        }
        let extras = Extras {
            passwords: !passwords.is_empty() && self.sets_passwords(item)?,
            new_key: item.has_old_key,
        };

        let before = item.before.as_ref();
        let plan = plan::decide(Self::DECLARED, before, &item.wanted, extras, &self.policy)?;
        let step = step::of(&plan, before, &passwords, &self.server, self.references)?;
        if let Some(changes) = step.as_ref().and_then(Step::changes) {
            self.resource.check_changes(&item.key, changes)?;
        }
        if step.is_some() && self.ctx.diff_mode() {
            item.diff = Some(self.diff(item, &plan)?);
        }
        item.plan = Some(plan);
        item.step = step;
        Ok(())
    }

    fn check_renaming(&self, item: &ItemOf<R>) -> Result<()> {
        let Some(old_key) = &item.old_key else {
            return Ok(());
        };
        let old = key::text(old_key);
        let problem = if !self.server.renames {
            format!("the module cannot rename a {}", self.server.kind)
        } else if item.under_old_key.is_none() {
            return Ok(());
        } else if item.latest.is_some() {
            format!("cannot rename {old} to it, since both exist")
        } else if !matches!(item.wanted, Wanted::Present(_)) {
            format!("it is still called {old}; to delete it, give that name")
        } else {
            return Ok(());
        };
        Err(Error::msg(problem))
    }

    /// Whether an update has to send the write-only properties that the task gives.
    fn sets_passwords(&mut self, item: &mut ItemOf<R>) -> Result<bool> {
        let (Some(before), Wanted::Present(options)) = (&item.before, &item.wanted) else {
            return Ok(false);
        };
        // A second login could be the one that locks the account.
        if let Some(known) = item.sets_passwords {
            return Ok(known);
        }
        let stored = self.stored(before)?;
        let wanted = from_options(options.clone())?;
        let passwords = plan::write_only(Self::DECLARED, options);
        let check = self.check_password(item.key_before(), &stored, &wanted, &passwords)?;
        if let PasswordCheck::Unknown(reason) = &check {
            self.ctx.warn(format!(
                "{}: The password counts as a change, since it cannot be checked: {reason}. \
                 With update_password=on_create it is left alone.",
                item.name
            ));
        }
        item.sets_passwords = Some(check != PasswordCheck::Works);
        Ok(check != PasswordCheck::Works)
    }

    /// A reading as the author's operations take it.
    pub(super) fn stored(&self, reading: &Reading) -> Result<Stored<R::Properties>> {
        Stored::new(step::with_ids(reading, self.references))
    }

    fn diff(&self, item: &ItemOf<R>, plan: &Plan) -> Result<Dict> {
        let before = match (&item.before, &item.wanted) {
            (Some(before), Wanted::Present(options)) => {
                Some(plan::comparable(before, options, self.policy.append)?)
            }
            (Some(before), _) => Some(before.options.clone()),
            (None, _) => None,
        };
        // By way of the typed form, in which a set is sorted.
        let after = match &plan.after {
            Some(after) => Some(to_options(&from_options::<R::Properties>(after.clone())?)),
            None => None,
        };
        let mut entry = diff::of(Self::DECLARED, plan, before.as_ref(), after.as_ref());
        let old_name = super::item::name(&self.server, item.key_before());
        entry.insert("before_header", old_name);
        entry.insert("after_header", item.name.as_str());
        if item.has_old_key {
            diff::add_names(
                &mut entry,
                key::text(item.key_before()),
                key::text(&item.key),
            );
        }
        Ok(entry)
    }

    /// What a dry run does in place of the item's write.
    pub(super) fn predict(&mut self, item: &mut ItemOf<R>) {
        if item.step.take().is_none() {
            return;
        }
        if let Some(plan) = &item.plan
            && plan.operation == Operation::Replace
        {
            self.ctx.warn(format!(
                "{}: It would be deleted and created again, to change {}.",
                item.name,
                plan.fixed.join(", ")
            ));
        }
        self.ctx.predicted.note_other_change();
        item.succeed();
        self.add_prediction(item);
    }
}
