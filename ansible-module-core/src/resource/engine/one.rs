//! The course of a task for one object.

use std::slice;

use super::item::has_failure;
use super::state::{Engine, ItemOf};
use crate::Result;
use crate::resource::{Resource, key};

impl<R: Resource> Engine<'_, R> {
    /// An error that is the item's own is left in the item.
    pub fn run_one(&mut self, item: &mut ItemOf<R>) -> Result<()> {
        // A renaming concerns two keys.
        let member = item.old_key.is_none().then(|| key::folded(&item.key));
        let _turn = self.take_turn(member.as_deref())?;

        self.read_item(item)?;
        self.prepare(item);
        self.note_reliance(None);
        if has_failure(slice::from_ref(item)) {
            return Ok(());
        }

        let outcome = if !self.ctx.may_write() {
            self.predict(item);
            self.remember()
        } else {
            self.write(item);
            self.resolve_conflicts(item);
            self.read_back_one(slice::from_mut(item), 0)
        };
        self.record(slice::from_mut(item));
        outcome
    }
}
