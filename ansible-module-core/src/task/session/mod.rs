//! Sessions, which the launcher keeps from one task of a run to the next.
//!
//! The launcher sends a key, and the sessions that it has for this host and user, each sealed under that key and its
//! identity. The task's result has those that are new. So a token is in clear only in the module's memory.

pub(crate) mod cookie_values;
mod identity;
mod logged_in;
mod login;
mod seal;

pub use logged_in::LoggedIn;
#[cfg(feature = "http")]
pub use logged_in::{Held, Renewal};
pub use login::{Login, Session};

use std::hash::Hash;

use super::result_values::mark_whole_values;
use super::{Context, panic};
use crate::mask::{HIDDEN, Masker};
use crate::sealed::Shelf;
use crate::{Dict, Result, Value};
use identity::Identity;
use seal::SessionSeal;

/// The sessions of one task.
pub struct Sessions {
    open: Vec<LoggedIn>,
    /// `None` where no launcher keeps sessions.
    shelf: Option<Shelf>,
}

impl Sessions {
    pub fn new(given: Value) -> Self {
        Self {
            open: Vec::new(),
            shelf: Shelf::new(given),
        }
    }
}

impl Context {
    /// Logs in, or takes over the session that an earlier task of this run has got with an equal `login`.
    ///
    /// Two logins are equal if they have the same type and fields, as `#[derive(Hash)]` tells. It works in a dry run.
    ///
    /// The token is masked everywhere, and cannot be returned. Where it cannot be kept for later tasks,
    /// [`Login::log_out`] is called when this one ends.
    #[track_caller]
    pub fn session(&mut self, login: impl Login + Hash) -> Result<LoggedIn> {
        let identity = Identity::of(&login);
        let mut open = self.sessions.open.iter();
        let logged_in = match open.find(|other| *other.identity() == identity) {
            Some(logged_in) => logged_in.clone(),
            None => self.open_session(identity, Box::new(login))?,
        };
        logged_in.token()?;
        Ok(logged_in)
    }

    fn open_session(&mut self, identity: Identity, login: Box<dyn Login>) -> Result<LoggedIn> {
        let mut kept = None;
        if let Some(shelf) = &self.sessions.shelf {
            let seal = SessionSeal::new(&shelf.key, &identity);
            if self.can_start_again() {
                shelf.require(&seal.slot)?;
            }
            kept = shelf.sent(&seal.slot).and_then(|sealed| seal.open(sealed));
        }
        let logged_in = LoggedIn::new(identity, login, kept);
        self.sessions.open.push(logged_in.clone());
        Ok(logged_in)
    }

    /// Whether the task has done nothing so far that it must not do twice.
    fn can_start_again(&self) -> bool {
        self.check_mode() || !self.to_report.changed
    }

    /// Seals each session for the launcher, or else logs out. Gives the task's outcome without any token.
    pub(crate) fn end_sessions(&mut self, outcome: Result<Value>) -> Result<Value> {
        let mut kept = Dict::new();
        for logged_in in std::mem::take(&mut self.sessions.open) {
            let ended = match &self.sessions.shelf {
                Some(shelf) => keep(shelf, &logged_in, &mut kept),
                None => panic::catch(|| logged_in.log_out()),
            };
            self.secrets.private.merge(logged_in.secrets());
            if let Err(error) = ended {
                self.warn(format!("The session may stay open: {error}"));
            }
        }
        self.to_report.sealed_sessions.insert_some("kept", kept);
        if let Some(shelf) = &self.sessions.shelf
            && self.can_start_again()
        {
            let wanted: Value = shelf.wanted().iter().collect();
            self.to_report.sealed_sessions.insert_some("wanted", wanted);
        }
        if self.secrets.private.is_empty() {
            return outcome;
        }

        // A controller that does its own masking is never told of these, so they are taken out here.
        let masker = Masker::only(&self.secrets.private);
        let scrub = |value: Value| {
            let is_public = |key: &str| self.to_report.public_keys.contains(key);
            let mut masked = masker.value(value, &is_public, &mut |_| HIDDEN.into());
            mark_whole_values(&mut masked);
            masked
        };
        for fields in [&mut self.to_report.facts, &mut self.to_report.kept_output] {
            if let Value::Dict(scrubbed) = scrub(std::mem::take(fields).into()) {
                *fields = scrubbed;
            }
        }
        outcome.map(scrub)
    }
}

fn keep(shelf: &Shelf, logged_in: &LoggedIn, kept: &mut Dict) -> Result<()> {
    if let Some(session) = logged_in.new_session() {
        let seal = SessionSeal::new(&shelf.key, logged_in.identity());
        kept.insert(&seal.slot, seal.close(&session)?);
    }
    Ok(())
}
