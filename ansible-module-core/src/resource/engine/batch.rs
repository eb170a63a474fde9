//! Writing the items of a list in one call.

use super::state::{Engine, ItemOf};
use super::step::Step;
use super::write::MAX_ATTEMPTS;
use crate::error::Refusal;
use crate::resource::{ItemStatus, Operation, ResourceSet, Write};
use crate::task::permit;
use crate::{Error, Result};

impl<S: ResourceSet> Engine<'_, S> {
    /// If the batch fails, its items are left in doubt for the read-back to settle.
    pub(super) fn write_batch(&mut self, items: Vec<&mut ItemOf<S>>) -> Result<()> {
        let mut batch: Vec<&mut ItemOf<S>> = Vec::new();
        for item in items {
            // A batch has no place for these, as each concerns two keys or two calls.
            if let Some(Operation::Rename | Operation::Replace) = item.operation() {
                self.write(item);
                if item.status == ItemStatus::Failed {
                    return Ok(());
                }
            } else {
                batch.push(item);
            }
        }

        let mut outcome = self.send_batch(&mut batch);
        for _ in 1..MAX_ATTEMPTS {
            if !matches!(&outcome, Err(error) if error.details.refusal == Some(Refusal::Conflict)) {
                break;
            }
            let listing = self.list_completely()?;
            self.find_items(&listing, batch.iter_mut().map(|item| &mut **item).collect())?;
            if !batch.iter().any(|item| item.has_moved()) {
                break;
            }
            for item in &mut batch {
                self.prepare_in_list(item);
            }
            if batch.iter().any(|item| item.status == ItemStatus::Failed) {
                return Ok(());
            }
            batch.retain(|item| item.step.is_some());
            outcome = self.send_batch(&mut batch);
        }
        outcome
    }

    fn send_batch(&mut self, batch: &mut [&mut ItemOf<S>]) -> Result<()> {
        let mut writes = Vec::new();
        for item in batch.iter_mut() {
            let write = match item.step.take() {
                Some(Step::Create(wanted)) => Write::Create(wanted),
                Some(Step::Update(stored, changes)) => Write::Update(stored, changes),
                Some(Step::Delete(stored)) => Write::Delete(stored),
                Some(Step::Rename(..) | Step::Replace(..)) | None => {
                    return Err(Error::msg("it changed during the task").context(&item.name));
                }
            };
            writes.push((item.key.clone(), write));
        }
        if writes.is_empty() {
            return Ok(());
        }

        self.has_written = true;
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
