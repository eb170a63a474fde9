//! Writing one item, and trying again after a conflict.

use super::call;
use super::state::{Engine, ItemOf};
use crate::resource::{ItemStatus, Operation, Resource};
use crate::task::backoff::Backoff;

/// How often a write may meet a conflict and be planned again.
pub const MAX_ATTEMPTS: usize = 10;

impl<R: Resource> Engine<'_, R> {
    pub(super) fn write(&mut self, item: &mut ItemOf<R>) {
        self.has_written |= item.step.is_some();
        let patience = self.patience();
        call::write(self.resource, item, patience);
        let deletes = matches!(
            item.operation(),
            Some(Operation::Delete | Operation::Replace)
        );
        if deletes && item.status == ItemStatus::Done {
            self.note_deletion();
        }
    }

    /// Reads, plans and writes again, for as long as someone else turns out to have been quicker.
    pub(super) fn resolve_conflicts(&mut self, item: &mut ItemOf<R>) {
        let mut backoff = Backoff::new(self.patience());
        for _ in 1..MAX_ATTEMPTS {
            if !item.has_conflict() {
                return;
            }
            backoff.pause_a_random_part();
            // If the object is as it was, the server objects to the write itself.
            if self.read_item(item).is_err() || !(item.has_moved() || item.has_new_version()) {
                return;
            }
            self.prepare(item);
            self.write(item);
        }
    }
}
