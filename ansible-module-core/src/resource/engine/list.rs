//! The course of a task for a list.

use super::item::{Item, has_failure};
use super::order::wanted_order;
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
        let outcome = self.run_phases(items, &mut phases);
        // At the end, since only the latest lines are kept.
        for line in phases.lines {
            self.ctx.debug(format!("{} list: {line}", self.server.kind));
        }
        outcome
    }

    fn run_phases(&mut self, items: &mut Vec<ItemOf<S>>, phases: &mut Phases) -> Result<()> {
        let stored = self.prepare_list(items, phases)?;
        let keys: Vec<&S::Key> = items.iter().flat_map(Item::keys).collect();
        self.note_reliance((!self.policy.purges()).then_some(&keys));
        if has_failure(items) {
            return Ok(());
        }
        let reordering = self.planned_reordering(items, &stored);

        let outcome = if self.ctx.may_write() {
            self.carry_out(items, &stored, reordering.is_some(), phases)
        } else {
            for item in items.iter_mut() {
                self.predict(item);
            }
            if reordering.is_some() {
                self.add_order(wanted_order(items));
            }
            self.remember()
        };
        self.record(items);
        if reordering.is_some() && outcome.is_ok() && !has_failure(items) {
            self.ctx.record(reordering);
        }
        outcome
    }

    fn carry_out(
        &mut self,
        items: &mut [ItemOf<S>],
        stored: &[S::Key],
        is_out_of_order: bool,
        phases: &mut Phases,
    ) -> Result<()> {
        let mut parts = [Part::Listed, Part::Purge];
        if self.server.purges_first {
            parts.reverse();
        }
        for part in parts {
            let count = part.pending(items).len();
            let written = self.write_part(items, part);
            phases.end(part.verb(), count - part.pending(items).len());
            let unread = items.iter().filter(|item| item.needs_reading).count();
            let read = self.read_back_all(items);
            phases.end("read back", unread);
            written.and(read)?;
            if has_failure(items) {
                return Ok(());
            }
            let may_need_ordering = is_out_of_order || self.has_written;
            if part == Part::Listed && self.server.is_ordered && may_need_ordering {
                self.put_in_order(items)?;
            }
        }
        if self.policy.purges() && self.may_have_cascaded {
            self.check_protected(items, stored)?;
        }
        Ok(())
    }
}
