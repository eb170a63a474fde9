//! Planning a whole list, and its purge.

use std::collections::{HashMap, HashSet};

use super::item::Item;
use super::listing::Listing;
use super::phases::Phases;
use super::plan::{Plan, Wanted};
use super::state::{Engine, ItemOf};
use super::step::Step;
use super::verdict::Shortfall;
use crate::resource::{ItemStatus, Operation, ResourceSet, key};
use crate::validate::unquoted;
use crate::{Error, Result};

/// How many objects a task may list in all, to see each object go that it replaces on a server which can only list.
const MAX_LISTED_FOR_REPLACING: usize = 1_000_000;

impl<S: ResourceSet> Engine<'_, S> {
    /// Reads and plans the items, and adds those that are to be purged. An invalid item is failed.
    ///
    /// It gives the keys of all objects, in the server's order.
    pub(super) fn prepare_list(
        &mut self,
        items: &mut Vec<ItemOf<S>>,
        phases: &mut Phases,
    ) -> Result<Vec<S::Key>> {
        let concerns_all = self.policy.purges() || self.server.is_ordered;
        let listing = if concerns_all {
            self.list_completely()?
        } else {
            self.list_for_finding()?
        };
        phases.end("listed", listing.readings.len());

        if self.policy.purges() {
            self.add_unlisted(items, &listing)?;
        }
        self.find_items(&listing, items.iter_mut().collect())?;
        phases.end("read", items.len());

        for item in items.iter_mut() {
            self.prepare_in_list(item);
        }
        self.confirm_plans(items, &listing)?;
        let mut stored: Vec<S::Key> = listing.readings.into_keys().collect();
        let gone = items
            .iter()
            .filter(|item| item.is_purged && item.before.is_none());
        let gone: HashSet<&S::Key> = gone.map(|item| &item.key).collect();
        stored.retain(|key| !gone.contains(key));
        items.retain(|item| !(item.is_purged && item.operation() == Some(Operation::Keep)));

        self.check_quoting(items)?;
        if concerns_all {
            self.check_spellings(items)?;
        }
        self.limit_replacements(items, stored.len())?;
        phases.end(
            "planned",
            items.iter().filter(|item| item.step.is_some()).count(),
        );
        Ok(stored)
    }

    fn limit_replacements(&self, items: &[ItemOf<S>], object_count: usize) -> Result<()> {
        let is_replaced = |item: &&ItemOf<S>| item.operation() == Some(Operation::Replace);
        let count = items.iter().filter(is_replaced).count();
        let limit = (MAX_LISTED_FOR_REPLACING / object_count.max(1)).max(1);
        if self.server.reads_by_listing && count > limit {
            return Err(Error::msg(format!(
                "cannot replace {count} items, since each needs a listing of all {object_count}; \
                 replace at most {limit} in one task"
            )));
        }
        Ok(())
    }

    /// Adds an item for each object that the task does not list, unless the listing shows that it is protected.
    fn add_unlisted(
        &mut self,
        items: &mut Vec<ItemOf<S>>,
        listing: &Listing<S::Key>,
    ) -> Result<()> {
        let named: HashSet<S::Key> = items.iter().flat_map(Item::keys).cloned().collect();
        for (key, reading) in &listing.readings {
            if named.contains(key) {
                continue;
            }
            let is_certain = listing.has_in_full(key) && !listing.is_ambiguous(key);
            if !is_certain || self.resource.may_purge(key, &self.stored(reading)?) {
                let mut item = Item::new(&self.server, key.clone(), self.absence(key));
                item.is_purged = true;
                items.push(item);
            }
        }
        Ok(())
    }

    /// Reads by its key each object that is to be written on the word of a listing, and plans it again.
    ///
    /// That gives its `ETag`, and fails in a dry run too if the key cannot stand in an address.
    fn confirm_plans(&mut self, items: &mut [ItemOf<S>], listing: &Listing<S::Key>) -> Result<()> {
        let mut unconfirmed = Vec::new();
        for item in items {
            let key = item.key_before();
            let is_worth_reading = !self.server.reads_by_listing || key::has_blank_part(key);
            if item.step.is_some() && listing.has_in_full(key) && is_worth_reading {
                unconfirmed.push(item);
            }
        }
        let keys: Vec<&S::Key> = unconfirmed.iter().map(|item| item.key_before()).collect();
        let mut found = self.read_many(&keys)?;
        for item in unconfirmed {
            item.take_readings(&mut found);
            self.prepare_in_list(item);
        }
        Ok(())
    }

    /// Fails if the purge would delete an object whose name the task seems to have without quotes.
    fn check_quoting(&self, items: &[ItemOf<S>]) -> Result<()> {
        for item in items.iter().filter(|item| item.is_purged) {
            for part in key::parts(&item.key) {
                if let Some(altered) = part.as_str().and_then(unquoted::altered)
                    && self.ctx.unquoted.contains(&altered)
                {
                    return Err(Error::msg(format!(
                        "the purge would delete {}. The task has the value {altered}, which is what YAML makes of \
                         that name. Put it in quotes",
                        item.name
                    )));
                }
            }
        }
        Ok(())
    }

    /// Fails each item that the server lists under another spelling, which a purge would delete.
    fn check_spellings(&mut self, items: &mut [ItemOf<S>]) -> Result<()> {
        let is_present = |item: &ItemOf<S>| matches!(item.wanted, Wanted::Present(_));
        let is_unlisted = |item: &ItemOf<S>| {
            is_present(item) && item.latest.is_some() && item.is_listed == Some(false)
        };
        if items.iter().any(is_unlisted) {
            // Someone may have created it just after the listing.
            let listing = self.list_completely()?;
            for item in items.iter_mut() {
                if listing.has(&item.key) {
                    item.is_listed = Some(true);
                } else if is_unlisted(item) {
                    item.fail(Error::msg(Shortfall::NotListed));
                }
            }
        }
        if !self.server.purges_first && !self.server.reads_by_listing {
            return Ok(());
        }

        // The read-back would come too late: after the purge, or after a creation that has overwritten the object.
        let mut purged = HashMap::new();
        for item in items.iter().filter(|item| item.is_purged) {
            purged.insert(key::folded(&item.key), item.name.clone());
        }
        for item in items.iter_mut() {
            if item.operation() == Some(Operation::Create)
                && let Some(other) = purged.get(&key::folded(&item.key))
            {
                item.fail(Error::msg(format!(
                    "the purge would delete {other}, which the server may take for the same; \
                     spell it as the server does, or list that one as absent"
                )));
            }
        }
        Ok(())
    }

    /// Plans an item. One that is not listed stays if the author protects it.
    pub(super) fn prepare_in_list(&mut self, item: &mut ItemOf<S>) {
        self.prepare(item);
        if let (true, Some(Step::Delete(stored))) = (item.is_purged, &item.step)
            && !self.resource.may_purge(&item.key, stored)
        {
            item.plan = Some(Plan::keep(item.before.as_ref()));
            item.step = None;
            item.status = ItemStatus::Done;
        }
    }
}
