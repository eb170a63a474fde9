//! Writing the items of a list in one call.

use std::ops::ControlFlow;

use super::state::{Engine, ItemOf};
use super::step::Step;
use super::write::MAX_ATTEMPTS;
use crate::error::Refusal;
use crate::resource::{ItemStatus, ResourceSet, Write};
use crate::task::permit;
use crate::{Error, Result};

impl<S: ResourceSet> Engine<'_, S> {
    /// If the batch fails, its items are left in doubt for the read-back to settle.
    pub(super) fn write_batch(
        &mut self,
        mut batch: Vec<&mut ItemOf<S>>,
    ) -> Result<ControlFlow<()>> {
        if self.write_apart(&mut batch).is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let mut outcome = self.send_batch(&mut batch);
        for _ in 1..MAX_ATTEMPTS {
            if !has_conflict(&outcome) {
                break;
            }
            let listing = self.list_for_finding()?;
            self.find_items(&listing, batch.iter_mut().map(|item| &mut **item).collect())?;
            if !batch.iter().any(|item| item.has_moved()) {
                break;
            }
            for item in &mut batch {
                // The batch may have got that far. Whether a listing shows that is for the read-back to judge.
                item.is_listed = None;
                if !item.sends_password() && self.shortfall(item).is_none() {
                    item.succeed();
                } else {
                    self.prepare_in_list(item);
                }
            }
            let is_any_invalid = batch.iter().any(|item| item.status == ItemStatus::Failed);
            if is_any_invalid || self.write_apart(&mut batch).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            outcome = self.send_batch(&mut batch);
        }

        // Deletes that depend on each other find their order only one by one.
        if has_conflict(&outcome) && batch.iter().all(|item| item.is_delete()) {
            for item in batch {
                item.fail(Error::msg("the batch met a conflict").conflict());
            }
            return Ok(ControlFlow::Continue(()));
        }
        outcome.map(ControlFlow::Continue)
    }

    /// Makes the renamings and replacements, which have no place in a batch, and leaves the items that remain.
    fn write_apart(&mut self, batch: &mut Vec<&mut ItemOf<S>>) -> ControlFlow<()> {
        for item in batch.iter_mut() {
            if let Some(Step::Rename(..) | Step::Replace(..)) = item.step {
                self.write(item);
                self.resolve_conflicts(item);
                if item.status == ItemStatus::Failed {
                    return ControlFlow::Break(());
                }
            }
        }
        batch.retain(|item| item.step.is_some());
        ControlFlow::Continue(())
    }

    fn send_batch(&mut self, batch: &mut [&mut ItemOf<S>]) -> Result<()> {
        let mut writes = Vec::new();
        for item in batch.iter_mut() {
            let write = match item.step.take() {
                Some(Step::Create(wanted)) => Write::Create(wanted),
                Some(Step::Update(stored, changes)) => Write::Update(stored, changes),
                Some(Step::Delete(stored)) => Write::Delete(stored),
                Some(Step::Rename(..) | Step::Replace(..)) | None => {
                    unreachable!("`write_apart` leaves no such item")
                }
            };
            writes.push((item.key.clone(), write));
        }
        if writes.is_empty() {
            return Ok(());
        }

        self.has_written = true;
        if batch.iter().any(|item| item.is_delete()) {
            self.note_deletion();
        }
        let outcome = permit::lend(|permit| self.resource.write_batch(permit, writes));
        for item in batch {
            item.is_in_doubt = outcome.is_err();
            match &outcome {
                Ok(()) => item.succeed(),
                Err(error) => {
                    let mut own = Error::msg("the batch failed, and this change has not shown");
                    own.details.refusal = error.details.refusal.map(|_| Refusal::Other);
                    item.fail(own);
                    item.changed = true;
                    item.needs_reading = true;
                }
            }
        }
        outcome
    }
}

/// Whether the batch has met what someone else has done, so that a new plan may succeed.
fn has_conflict(outcome: &Result<()>) -> bool {
    let Err(error) = outcome else {
        return false;
    };
    matches!(
        error.details.refusal,
        Some(Refusal::Conflict | Refusal::NotFound)
    )
}
