//! Reading again after the writes: waiting for them to show, and judging what they did.

use super::{Engine, Item, Job};
use crate::resource::{ItemStatus, ResourceSet};
use crate::task::backoff::Backoff;
use crate::{Error, ErrorContext, Result};

const AFTER_CHANGE: &str = "the change was made, but reading it back failed";

impl<S: ResourceSet> Engine<'_, S> {
    /// Reads the items again, and goes on for as long as the policy waits. Returns whether it has read them.
    pub(super) fn read_back(&mut self, jobs: &mut [Job<S>]) -> Result<bool> {
        if self.ctx.check_mode() {
            return Ok(false);
        }
        let has_written = jobs.iter().any(|job| job.item.changed);
        let has_read = has_written && (self.policy.read_back || self.policy.wait.is_some());
        if has_read {
            self.refresh(jobs).context(AFTER_CHANGE)?;
        }
        let Some(timeout) = self.policy.wait else {
            return Ok(has_read);
        };

        let mut backoff = Backoff::new(timeout);
        loop {
            let pending = self.pending(jobs)?;
            if pending.is_empty() {
                return Ok(has_read);
            }
            if !backoff.pause() {
                for (index, last_seen) in pending {
                    let error = Error::msg(last_seen).context(backoff.timed_out());
                    jobs[index].item.fail(error);
                }
                return Ok(has_read);
            }
            self.refresh(jobs)?;
        }
    }

    fn refresh(&mut self, jobs: &mut [Job<S>]) -> Result<()> {
        let mut readings = self.read()?;
        for job in jobs {
            job.item.after = readings.swap_remove(&job.key);
        }
        Ok(())
    }

    /// The position of each item that is still to be waited for, with what was seen of it.
    fn pending(&mut self, jobs: &[Job<S>]) -> Result<Vec<(usize, String)>> {
        let mut pending = Vec::new();
        for (index, Job { key, item, .. }) in jobs.iter().enumerate() {
            if item.status != ItemStatus::Done {
                continue;
            }
            if let Some(shortfall) = item.shortfall(&self.policy) {
                pending.push((index, shortfall.last_seen()));
            } else if item.after.is_some() && !self.set.is_ready(key)? {
                pending.push((index, "it is not ready".to_owned()));
            }
        }
        Ok(pending)
    }

    /// Draws the conclusions from an item's read-back.
    ///
    /// If it `has_lost_neighbour`, the server may rightly have removed what pointed to that, such as a membership.
    pub(super) fn judge(&mut self, item: &mut Item, has_lost_neighbour: bool) {
        if item.was_refused() && item.is_untouched() {
            item.changed = false;
        }
        if !item.changed || item.status != ItemStatus::Done {
            return;
        }
        if let Some(shortfall) = item.shortfall(&self.policy) {
            self.ctx.warn_of_bug(item.named(&shortfall.warning()));
        }
        let effects = item.side_effects(&self.policy);
        if !effects.gone.is_empty() && has_lost_neighbour {
            let names = effects.gone.join(", ");
            let warning = format!("It has lost {names}, perhaps with an item that was deleted.");
            self.ctx.warn(item.named(&warning));
        } else if !effects.gone.is_empty() {
            let names = effects.gone.join(", ");
            let warning = format!("The change has erased what it should have left alone: {names}.");
            self.ctx.warn_of_bug(item.named(&warning));
        } else if !effects.altered.is_empty() {
            let names = effects.altered.join(", ");
            let warning =
                format!("The change has also altered what the task did not ask for: {names}.");
            self.ctx.warn(item.named(&warning));
        }
    }
}
