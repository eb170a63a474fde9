//! The permit that a change needs, and how one is lent out.

use std::fmt::Display;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::backoff::Backoff;
use crate::mask::Secrets;
use crate::types::{ArgType, Secret};
use crate::{Error, Result};

/// Proof that this is no dry run and that the change is on record.
///
/// Only the closures of [`Context::converge`](crate::Context::converge) and
/// [`Context::change`](crate::Context::change) get one, and every call in this crate that alters the host
/// asks for it. Ask for one in your own functions that do.
pub struct Permit {
    learnt: Mutex<Secrets>,
}

impl Permit {
    /// Masks a secret that the change itself makes, such as a fresh token, even if the change then fails.
    ///
    /// This is [`Context::secret`](crate::Context::secret) for inside the closure, where the context is in use.
    pub fn secret<T: ArgType>(&self, value: T) -> Secret<T> {
        let mut learnt = self.learnt.lock().unwrap_or_else(PoisonError::into_inner);
        Secret::register(value, &mut learnt)
    }

    /// Calls `is_done` at growing intervals until it says so, as for a job that the change has started.
    ///
    /// It is called at least once. If the time runs out, the error names `what`.
    #[track_caller]
    pub fn wait_until(
        &self,
        what: impl Display,
        timeout: Duration,
        mut is_done: impl FnMut() -> Result<bool>,
    ) -> Result<()> {
        let mut backoff = Backoff::new(timeout);
        while !is_done()? {
            if !backoff.pause() {
                return Err(Error::msg(format!(
                    "{} waiting for {what}",
                    backoff.timed_out()
                )));
            }
        }
        Ok(())
    }
}

/// Lends a permit to `apply`, and adds to `secrets` what it learns.
pub(crate) fn lend<T>(secrets: &mut Secrets, apply: impl FnOnce(&Permit) -> T) -> T {
    let loan = Loan {
        permit: Permit {
            learnt: Mutex::default(),
        },
        secrets,
    };
    apply(&loan.permit)
}

impl std::fmt::Debug for Permit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Permit")
    }
}

/// Hands the secrets over in a panic too.
struct Loan<'a> {
    permit: Permit,
    secrets: &'a mut Secrets,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let learnt = std::mem::take(&mut self.permit.learnt);
        let learnt = learnt.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.secrets.merge(learnt);
    }
}
