//! Writing the items of a list, one after another or many at once.

use std::ops::ControlFlow;

use super::item::Item;
use super::state::{Engine, ItemOf};
use super::write::MAX_ATTEMPTS;
use super::{call, crew};
use crate::Result;
use crate::resource::{ItemStatus, Key, Operation, Properties, ResourceSet};

/// The items that the task lists, or those that it purges.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Listed,
    Purge,
}

impl Part {
    /// The positions of its items that are still to be written.
    pub fn pending<K, P>(self, items: &[Item<K, P>]) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..items.len()).collect();
        positions.retain(|&index| self.awaits(&items[index]));
        positions
    }

    /// Its items that are still to be written.
    fn of<K, P>(self, items: &mut [Item<K, P>]) -> Vec<&mut Item<K, P>> {
        items.iter_mut().filter(|item| self.awaits(item)).collect()
    }

    fn awaits<K, P>(self, item: &Item<K, P>) -> bool {
        item.step.is_some() && item.is_purged == (self == Self::Purge)
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Listed => "wrote",
            Self::Purge => "purged",
        }
    }
}

impl<S: ResourceSet> Engine<'_, S> {
    /// An error that is an item's own is left in the item.
    pub(super) fn write_part(&mut self, items: &mut [ItemOf<S>], part: Part) -> Result<()> {
        let pending = part.pending(items);
        if pending.is_empty() {
            return Ok(());
        }
        let keep_going = self.policy.keep_going && part == Part::Listed;
        let flow = if self.server.is_batched {
            self.write_batch(part.of(items))?
        } else if self.server.is_independent && self.hire(pending.len())? {
            self.write_at_once(items, part, keep_going)?
        } else {
            self.write_in_turn(items, &pending, keep_going)?
        };
        if flow.is_continue() {
            self.retry_deletes(items)?;
        }
        Ok(())
    }

    fn write_in_turn(
        &mut self,
        items: &mut [ItemOf<S>],
        positions: &[usize],
        keep_going: bool,
    ) -> Result<ControlFlow<()>> {
        // The first write of each kind is read back before the others go, so that a mistake costs one object.
        let mut unproven = vec![Operation::Create, Operation::Update, Operation::Replace];
        for (nth, &index) in positions.iter().enumerate() {
            let item = &mut items[index];
            self.write(item);
            if !item.is_delete() {
                self.resolve_conflicts(item);
            }

            let is_last = nth + 1 == positions.len();
            let is_unproven = |operation: &Operation| item.operation() == Some(*operation);
            if let Some(kind) = unproven.iter().position(is_unproven)
                && !is_last
                && self.prove(items, index)?
            {
                unproven.swap_remove(kind);
            }
            if must_stop(&items[index], keep_going) {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Reads one write back, and tells whether it has done just what it should.
    fn prove(&mut self, items: &mut [ItemOf<S>], index: usize) -> Result<bool> {
        if items[index].status != ItemStatus::Done {
            return Ok(false);
        }
        self.read_back_one(items, index)?;
        items[index].needs_reading = true;
        Ok(items[index].status == ItemStatus::Done)
    }

    fn write_at_once(
        &mut self,
        items: &mut [ItemOf<S>],
        part: Part,
        keep_going: bool,
    ) -> Result<ControlFlow<()>> {
        for operation in [Operation::Create, Operation::Update, Operation::Replace] {
            for index in part.pending(items) {
                if items[index].operation() != Some(operation) {
                    continue;
                }
                self.write(&mut items[index]);
                self.resolve_conflicts(&mut items[index]);
                if items[index].operation() == Some(operation) && self.prove(items, index)? {
                    break;
                }
                if must_stop(&items[index], keep_going) {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }

        let patience = self.patience();
        self.has_written = true;
        loop {
            let round = part.pending(items);
            if round.is_empty() {
                return Ok(ControlFlow::Continue(()));
            }
            // A conflict ends the round too, since it may turn out to be a failure.
            crew::share(&mut self.workers, part.of(items), |worker, item| {
                call::write(&mut **worker, item, patience);
                if must_stop(item, keep_going) {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            });
            if !keep_going && items.iter().any(Item::has_failed_for_good) {
                return Ok(ControlFlow::Break(()));
            }

            for index in round {
                let item = &mut items[index];
                if !item.is_delete() {
                    self.resolve_conflicts(item);
                }
                if must_stop(item, keep_going) {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
    }

    /// Tries again the deletes that met a conflict, as that of a parent does until its children are gone.
    fn retry_deletes(&mut self, items: &mut [ItemOf<S>]) -> Result<()> {
        let is_waiting = |item: &ItemOf<S>| item.has_conflict() && item.is_delete();
        let mut waiting: Vec<&mut ItemOf<S>> = items.iter_mut().collect();
        waiting.retain(|item| is_waiting(item));

        let mut attempts_left = MAX_ATTEMPTS;
        while !waiting.is_empty() && attempts_left > 0 {
            // Backwards, a chain of parents and their children goes in one round.
            waiting.reverse();
            let listing = self.list_for_finding()?;
            self.find_items(
                &listing,
                waiting.iter_mut().map(|item| &mut **item).collect(),
            )?;
            let has_any_moved = waiting
                .iter()
                .any(|item| item.has_moved() || item.has_new_version());
            for item in &mut waiting {
                // It has gone with its parent, or someone else has been quicker.
                if item.latest.is_none() {
                    item.succeed();
                    continue;
                }
                self.prepare_in_list(item);
                self.write(item);
                if item.has_failed_for_good() {
                    return Ok(());
                }
            }

            let count = waiting.len();
            waiting.retain(|item| is_waiting(item));
            if waiting.len() == count {
                attempts_left = if has_any_moved { attempts_left - 1 } else { 0 };
            }
        }
        Ok(())
    }
}

/// Whether no further write may start after this item's. Data that is lost stops even a task that keeps going.
fn must_stop<K: Key, P: Properties>(item: &Item<K, P>, keep_going: bool) -> bool {
    if item.status != ItemStatus::Failed {
        return false;
    }
    let is_put_off = item.is_delete() && !item.has_failed_for_good();
    item.has_lost_data || !(keep_going || is_put_off)
}
