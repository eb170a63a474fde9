//! The permit that a change needs, and how one is lent out.

use std::fmt::Display;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::backoff::Backoff;
use crate::types::{ArgType, Secret};
use crate::{Error, Result};

/// Proof that this is no dry run and that the change is on record.
///
/// The closures of [`Context::converge`](crate::Context::converge) and [`Context::change`](crate::Context::change)
/// get one, and so do the methods with which a [resource](crate::resource) creates, updates and deletes.
/// A call in this crate that alters the host either asks for one, or takes the [`Context`](crate::Context) and
/// records the change itself. Ask for one in your own functions that alter something.
pub struct Permit {
    /// The version of the object that the change was planned on, until a write has used it.
    version: Mutex<Option<Version>>,
}

/// The `ETag` that an address has answered with.
#[derive(Clone, PartialEq)]
pub struct Version {
    pub url: String,
    pub etag: String,
}

impl Permit {
    /// Masks a secret that the change itself makes, such as a fresh token, even if the change then fails.
    ///
    /// It is the same as [`Secret::new`].
    pub fn secret<T: ArgType>(&self, value: T) -> Secret<T> {
        Secret::new(value)
    }

    /// The `ETag` that the first write to this address has to match.
    pub(crate) fn take_etag(&self, url: &str) -> Option<String> {
        let mut version = self.version.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = version.take_if(|version| version.url == url)?;
        Some(taken.etag)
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

/// Lends a permit to `apply`.
pub(crate) fn lend<T>(apply: impl FnOnce(&Permit) -> T) -> T {
    lend_at(None, apply)
}

/// Lends a permit for a change that rests on this version of an object.
pub(crate) fn lend_at<T>(version: Option<Version>, apply: impl FnOnce(&Permit) -> T) -> T {
    apply(&Permit {
        version: Mutex::new(version),
    })
}

impl std::fmt::Debug for Permit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Permit")
    }
}
