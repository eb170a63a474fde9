//! Reading again after the writes, until every item is as the task asks or the time is up.

use std::collections::HashSet;

use super::item::{self, Item, has_failure};
use super::plan::Wanted;
use super::state::{Engine, ItemOf};
use super::verdict::{self, Deleted, Shortfall};
use crate::resource::data::forms;
use crate::resource::{ItemStatus, Operation, Resource, ResourceSet};
use crate::task::backoff::Backoff;
use crate::{Error, Result};

const ADVICE_ON_LOSS: &str = "The server may need the whole object in an update, which the module's author has to declare. \
     If it changes that field on purpose, the module has to name it in `Server::may_lose`.";

impl<R: Resource> Engine<'_, R> {
    /// Reads back one of the items, by its key.
    pub(super) fn read_back_one(&mut self, items: &mut [ItemOf<R>], index: usize) -> Result<()> {
        let deleted = Deleted::among(items);
        self.read_back(&mut items[index..=index], &deleted, |engine, items| {
            engine.read_item(&mut items[0])
        })
    }

    /// Fails each item that does not end up as asked. `refresh` reads the items.
    fn read_back(
        &mut self,
        items: &mut [ItemOf<R>],
        deleted: &Deleted,
        refresh: impl Fn(&mut Self, &mut [ItemOf<R>]) -> Result<()>,
    ) -> Result<()> {
        let is_open = |item: &ItemOf<R>| item.needs_reading || item.error.is_some();
        if self.policy.wait.is_none() && !items.iter().any(is_open) {
            return Ok(());
        }
        let mut backoff = Backoff::new(self.patience());
        loop {
            if items.iter().any(|item| item.needs_reading)
                && let Err(error) = refresh(self, items)
            {
                // An item's own failure says more.
                if has_failure(items) {
                    return Ok(());
                }
                return Err(error.context("reading the change back failed"));
            }
            for item in items.iter_mut() {
                self.settle_failed_write(item);
            }

            let pending = self.pending(items, deleted)?;
            if pending.is_empty() {
                return Ok(());
            }
            let has_time = backoff.pause();
            for (index, shortfall) in pending {
                let item = &mut items[index];
                item.needs_reading = has_time;
                if !has_time {
                    item.has_lost_data = matches!(shortfall, Shortfall::Lost(_));
                    item.fail(self.timed_out(&shortfall, item, &backoff));
                }
            }
            if !has_time {
                return Ok(());
            }
        }
    }

    /// A new reading may show that a write which has failed has arrived after all, or has changed nothing.
    fn settle_failed_write(&self, item: &mut ItemOf<R>) {
        if item.status != ItemStatus::Failed || item.needs_reading || item.sends_password() {
            return;
        }
        if item.is_in_doubt && self.shortfall(item).is_none() {
            item.status = ItemStatus::Done;
            item.error = None;
            item.is_in_doubt = false;
        } else if item.refusal().is_some() && !item.has_moved() {
            item.changed = false;
        }
    }

    /// The position of each item that is not yet as it should be, with what was seen of it.
    fn pending(
        &mut self,
        items: &[ItemOf<R>],
        deleted: &Deleted,
    ) -> Result<Vec<(usize, Shortfall)>> {
        let mut pending = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let is_spared = item.is_purged && item.operation() == Some(Operation::Keep);
            if item.status == ItemStatus::Done
                && !is_spared
                && let Some(shortfall) = self.judge(item, deleted)?
            {
                pending.push((index, shortfall));
            }
        }
        Ok(pending)
    }

    pub(super) fn shortfall(&self, item: &ItemOf<R>) -> Option<Shortfall> {
        verdict::shortfall(item, &self.policy, &self.server)
    }

    fn judge(&mut self, item: &ItemOf<R>, deleted: &Deleted) -> Result<Option<Shortfall>> {
        if let Some(shortfall) = self.shortfall(item) {
            return Ok(Some(shortfall));
        }
        let damage = verdict::damage(item, &self.server);
        for loss in damage.not_taken {
            self.ctx.warn(format!(
                "{}: The new one has no {}, which the server has not taken over from the old one.",
                item.name, loss.name
            ));
        }
        let mut lost = Vec::new();
        for loss in damage.lost {
            if deleted.explains(&loss.value) {
                self.ctx.warn(format!(
                    "{}: Its {} has changed, since that named an item which the task has deleted or renamed.",
                    item.name, loss.name
                ));
            } else {
                lost.push(loss.name);
            }
        }
        if !lost.is_empty() {
            return Ok(Some(Shortfall::Lost(lost.join(", "))));
        }
        if self.policy.wait.is_some()
            && let Some(latest) = &item.latest
            && !self.resource.is_ready(&self.stored(latest)?)?
        {
            return Ok(Some(Shortfall::NotReady));
        }
        Ok(None)
    }

    fn timed_out(&self, shortfall: &Shortfall, item: &ItemOf<R>, backoff: &Backoff) -> Error {
        let mut error = Error::msg(shortfall);
        if let (Shortfall::Lost(_), Some(before)) = (shortfall, &item.before) {
            error.details.advice = Some(ADVICE_ON_LOSS);
            error = error.with_field("before", forms::to_result(Self::DECLARED, &before.options));
        }
        match (self.policy.wait, item.changed) {
            (Some(_), _) => error.context(backoff.timed_out()),
            (None, true) => error.context("the server accepted the change, but afterwards"),
            (None, false) => error.context("it needed no change, but after the other writes"),
        }
    }
}

impl<S: ResourceSet> Engine<'_, S> {
    /// Reads back every item of a list, written or not.
    pub(super) fn read_back_all(&mut self, items: &mut [ItemOf<S>]) -> Result<()> {
        let deleted = Deleted::among(items);
        self.read_back(items, &deleted, Self::refresh)
    }

    /// Fails if an object that the purge had to spare has gone. `stored` has the keys from before the task.
    pub(super) fn check_protected(&mut self, items: &[ItemOf<S>], stored: &[S::Key]) -> Result<()> {
        let named: HashSet<&S::Key> = items.iter().flat_map(Item::keys).collect();
        let mut protected: Vec<&S::Key> =
            stored.iter().filter(|key| !named.contains(key)).collect();
        if protected.is_empty() {
            return Ok(());
        }
        let listing = self.list_for_finding()?;
        protected.retain(|key| !listing.has(key));
        let found = self.read_many(&protected)?;
        let Some(&key) = protected.iter().find(|&&key| !found.contains_key(key)) else {
            return Ok(());
        };
        let name = item::name(&self.server, key);
        Err(Error::msg(format!(
            "{name}: it was to stay, but has gone, perhaps along with an object that the task has deleted"
        )))
    }

    /// Reads the items whose objects may have changed.
    fn refresh(&mut self, items: &mut [ItemOf<S>]) -> Result<()> {
        let listing = self.list_for_finding()?;
        // A write under a key that the server spells otherwise may have reached any object.
        let is_stray = |item: &ItemOf<S>| {
            item.changed && matches!(item.wanted, Wanted::Absent) == listing.has(&item.key)
        };
        let may_all_have_changed = !self.server.is_independent || items.iter().any(is_stray);

        let mut outdated = Vec::new();
        for item in items {
            let is_settled = match item.latest {
                // What the listing shows in full costs nothing.
                Some(_) => listing.has(&item.key) && !listing.has_in_full(&item.key),
                None => !listing.has_in_any_spelling(&item.key),
            };
            if may_all_have_changed || item.needs_reading || !is_settled {
                outdated.push(item);
            }
        }
        self.find_items(&listing, outdated)
    }
}
