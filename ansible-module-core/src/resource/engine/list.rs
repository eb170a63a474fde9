//! The course of a task for a list.

use super::item::has_failure;
use super::phases::Phases;
use super::state::{Engine, ItemOf};
use super::write_list::Part;
use crate::Result;
use crate::resource::ResourceSet;

impl<S: ResourceSet> Engine<'_, S> {
    /// An error that is an item's own is left in the item.
    pub fn run_list(&mut self, items: &mut Vec<ItemOf<S>>) -> Result<()> {
        let _turn = self.take_turn(None)?;
        let mut phases = Phases::new();
        let stored_order = self.prepare_list(items, &mut phases)?;
        if has_failure(items) {
            return Ok(());
        }
        let reordering = self.planned_reordering(items, stored_order);

        let mut outcome = Ok(());
        if !self.ctx.may_write() {
            for item in items.iter_mut() {
                self.predict(item);
            }
        } else {
            outcome = self.carry_out(items, &mut phases);
        }
        self.record(items);
        if reordering.is_some() && outcome.is_ok() && !has_failure(items) {
            self.ctx.record(reordering);
        }
        // At the end, since only the latest lines are kept.
        for line in phases.lines {
            self.ctx.debug(format!("{} list: {line}", self.server.kind));
        }
        outcome
    }

    fn carry_out(&mut self, items: &mut [ItemOf<S>], phases: &mut Phases) -> Result<()> {
        let mut parts = [Part::Listed, Part::Purge];
        if self.server.purges_first {
            parts.reverse();
        }
        for part in parts {
            let count = part.pending(items).len();
            let written = self.write_part(items, part);
            phases.end(part.verb(), count);
            let unread = items.iter().filter(|item| item.needs_reading).count();
            let read = self.read_back_all(items);
            phases.end("read back", unread);
            written.and(read)?;
            if has_failure(items) {
                return Ok(());
            }
            if part == Part::Listed && self.server.is_ordered {
                self.put_in_order(items)?;
            }
        }
        Ok(())
    }
}
