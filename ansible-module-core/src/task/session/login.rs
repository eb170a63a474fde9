//! What an author writes to log in, and what that gives.

use std::time::{Duration, SystemTime};

use crate::Result;

/// How to get a session, and how to end one.
///
/// Derive `Hash` for the struct. Its fields are then the session's identity, so a task with another address, user or
/// password never gets the session.
///
/// Both methods run in a dry run too, so mark their requests `read_only()`.
pub trait Login: Send + 'static {
    /// Logs in. Once it has failed, it is not called again in that task.
    fn log_in(&self) -> Result<Session>;

    /// Ends a session that no later task can take over, or that the server has rejected.
    fn log_out(&self, token: &str) -> Result<()> {
        let _ = token;
        Ok(())
    }
}

/// What a login has given: a token, or cookies.
#[derive(Clone)]
pub struct Session {
    pub(super) token: String,
    /// When it is no longer used.
    pub(super) end: Option<SystemTime>,
}

impl Session {
    /// A session that is used until the server rejects it.
    pub fn new(token: impl Into<String>) -> Self {
        Self {
            token: token.into(),
            end: None,
        }
    }

    /// Has a new login replace it when nine tenths of this time have passed. Zero means that it does not expire.
    #[must_use]
    pub fn expires_in(mut self, lifetime: Duration) -> Self {
        self.end = None;
        if !lifetime.is_zero() {
            self.end = SystemTime::now().checked_add(lifetime - lifetime / 10);
        }
        self
    }

    pub(super) fn has_expired(&self) -> bool {
        self.end.is_some_and(|end| end <= SystemTime::now())
    }
}
