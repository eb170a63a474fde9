//! A session in use: when it is replaced, and how often.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Login, Session};
use crate::mask::Secrets;
use crate::task::{panic, trace};
use crate::types::Secret;
use crate::{Error, Result};

/// A cookie's value that is shorter, such as a language, would garble other text if it were masked.
const MIN_COOKIE_LENGTH: usize = 8;

/// A session, from [`Context::session`](crate::Context::session). A clone is the same session, so a resource can hold one.
#[derive(Clone)]
pub struct LoggedIn(Arc<Mutex<State>>);

struct State {
    login: Box<dyn Login>,
    session: Option<Session>,
    /// Whether the launcher has yet to be told of `session`.
    is_new: bool,
    /// Whether `session` has worked, in this task or an earlier one.
    is_proven: bool,
    has_renewed: bool,
    /// Why a login has failed. No other is tried, since that could lock the account.
    failure: Option<String>,
    /// Every token that this task has had.
    secrets: Secrets,
}

impl LoggedIn {
    pub(super) fn new(login: Box<dyn Login>, kept: Option<Session>) -> Self {
        let mut state = State {
            login,
            session: None,
            is_new: false,
            is_proven: false,
            has_renewed: false,
            failure: None,
            secrets: Secrets::default(),
        };
        if let Some(session) = kept {
            trace::record("found the session of an earlier task");
            state.hold(session);
            state.is_proven = true;
        }
        Self(Arc::new(Mutex::new(state)))
    }

    /// The token. If it has expired, this logs in first.
    #[track_caller]
    pub fn token(&self) -> Result<Secret<String>> {
        let mut state = self.state();
        let token = match &state.session {
            Some(session) if !session.has_expired() => session.token.clone(),
            _ => state.log_in()?,
        };
        Ok(Secret::new(token))
    }

    /// Replaces a token that the server has `rejected`, at most once in a task. Returns whether there is another to try.
    ///
    /// An HTTP client that has the session calls this by itself.
    #[track_caller]
    pub fn renew(&self, rejected: &Secret<String>) -> Result<bool> {
        let mut state = self.state();
        let rejected = rejected.expose();
        if state
            .session
            .as_ref()
            .is_none_or(|session| session.token != *rejected)
        {
            // Another thread was quicker.
            return Ok(true);
        }
        if state.has_renewed {
            return Ok(false);
        }
        state.has_renewed = true;
        state.session = None;
        // It may be alive, and only lack a permission. If it is dead, this fails.
        let _ = panic::catch(|| state.login.log_out(rejected));
        state.log_in()?;
        Ok(true)
    }

    /// Whether the token has ever been accepted. If not, another would fare no better.
    pub(crate) fn is_proven(&self) -> bool {
        self.state().is_proven
    }

    pub(crate) fn note_accepted(&self) {
        self.state().is_proven = true;
    }

    /// Takes over the cookies that the server has changed, unless another thread has replaced the `old` ones.
    pub(crate) fn update_token(&self, old: &str, token: String) {
        let mut state = self.state();
        if let Some(session) = state.session.clone()
            && session.token == old
            && session.token != token
        {
            state.hold(Session { token, ..session });
            state.is_new = true;
        }
    }

    /// The session, unless the launcher has it already.
    pub(super) fn new_session(&self) -> Option<Session> {
        let state = self.state();
        if state.is_new {
            state.session.clone()
        } else {
            None
        }
    }

    pub(super) fn log_out(&self) -> Result<()> {
        let mut state = self.state();
        match state.session.take() {
            Some(session) => state.login.log_out(&session.token),
            None => Ok(()),
        }
    }

    pub(super) fn secrets(&self) -> Secrets {
        self.state().secrets.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    #[track_caller]
    fn log_in(&mut self) -> Result<String> {
        if let Some(failure) = &self.failure {
            return Err(Error::msg(failure));
        }
        let session = match self.login.log_in() {
            Ok(session) => session,
            Err(error) => {
                let error = error.context("cannot log in");
                self.failure = Some(error.chain());
                return Err(error);
            }
        };
        let token = session.token.clone();
        self.hold(session);
        self.is_new = true;
        self.is_proven = false;
        Ok(token)
    }

    fn hold(&mut self, session: Session) {
        self.secrets.add(&session.token.as_str().into());
        // A server may quote one cookie's value alone.
        for cookie in session.token.split("; ") {
            if let Some((_, value)) = cookie.split_once('=')
                && value.len() >= MIN_COOKIE_LENGTH
            {
                self.secrets.add(&value.into());
            }
        }
        self.session = Some(session);
    }
}

/// Shows no token.
impl std::fmt::Debug for LoggedIn {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("LoggedIn")
    }
}
