//! Calling the author's operations.

use super::{Engine, Job};
use crate::resource::plan::Step;
use crate::resource::{Changes, ItemStatus, ResourceSet};
use crate::{Result, Value};

impl<S: ResourceSet> Engine<'_, S> {
    pub(super) fn write_all(&mut self, jobs: &mut [Job<S>], keep_going: bool) {
        for job in jobs {
            if job.item.status == ItemStatus::Done {
                continue;
            }
            self.ctx.record(job.item.diff.clone());
            job.item.changed = true;
            match self.write(job) {
                Ok(()) => {
                    job.item.status = ItemStatus::Done;
                    job.item.predict();
                }
                Err(error) => {
                    job.item.fail(error);
                    if !keep_going {
                        return;
                    }
                }
            }
        }
    }

    fn write(&mut self, job: &mut Job<S>) -> Result<()> {
        let Job { key, item, changes } = job;
        let Some(changes) = changes.take() else {
            return self.delete(key);
        };
        match &item.step {
            Some(Step::Replace { because, .. }) => {
                if self.ctx.check_mode() {
                    let because = because.join(", ");
                    let warning = format!(
                        "The resource would be deleted and created again, to change {because}."
                    );
                    self.ctx.warn(item.named(&warning));
                }
                self.delete(key)?;
                let outcome = self
                    .wait_until_gone(key)
                    .and_then(|()| self.create(key, changes));
                outcome.map_err(|mut error| {
                    // Whatever the server says of the creation, the old one is no more.
                    error.details.is_refusal = false;
                    error
                        .context("it was deleted, but not created again")
                        .with_field("deleted", item.shown(item.before.as_ref()))
                })
            }
            Some(Step::Update(_)) => {
                self.ctx
                    .unless_dry_run(|permit| self.set.update(permit, key, changes))?;
                Ok(())
            }
            _ => self.create(key, changes),
        }
    }

    fn create(&mut self, key: &S::Key, changes: Changes<S::Properties>) -> Result<()> {
        self.ctx
            .unless_dry_run(|permit| self.set.create(permit, key, changes))?;
        Ok(())
    }

    fn delete(&mut self, key: &S::Key) -> Result<()> {
        let Err(error) = self
            .ctx
            .unless_dry_run(|permit| self.set.delete(permit, key))
        else {
            return Ok(());
        };
        // Someone else may have been quicker. A wrong address gives that status too, so it takes a second look.
        let status = error.field("status").and_then(Value::as_u64);
        if matches!(status, Some(404 | 410)) && matches!(self.set.read(key), Ok(None)) {
            return Ok(());
        }
        Err(error)
    }

    fn wait_until_gone(&mut self, key: &S::Key) -> Result<()> {
        if let Some(timeout) = self.policy.wait {
            let mut is_gone = || Ok(self.set.read(key)?.is_none());
            self.ctx.unless_dry_run(|permit| {
                permit.wait_until("the old one to go", timeout, &mut is_gone)
            })?;
        }
        Ok(())
    }
}
