//! A session in use: when it is replaced, and how often.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cookie_values;
use super::identity::Identity;
use super::login::{Login, Session};
use crate::mask::Secrets;
use crate::task::{panic, trace};
use crate::types::Secret;
use crate::{Error, Result};

/// A session, from [`Context::session`](crate::Context::session). A clone is the same session, so a resource can hold one.
#[derive(Clone)]
pub struct LoggedIn {
    identity: Identity,
    state: Arc<Mutex<State>>,
}

/// A token as a request has had it.
pub struct Held {
    pub token: String,
    /// Which login it comes from. Cookies change without one.
    logins: u32,
}

/// What has come of a server's rejecting a token.
#[derive(PartialEq)]
pub enum Renewal {
    LoggedInAgain,
    /// Another thread was quicker.
    AlreadyReplaced,
    /// A new token would fare no better.
    Pointless,
}

struct State {
    login: Box<dyn Login>,
    session: Option<Session>,
    /// Whether the launcher has yet to be told of `session`.
    is_new: bool,
    /// Whether `session` has worked, in this task or an earlier one.
    is_proven: bool,
    has_renewed: bool,
    /// How many this task has made.
    logins: u32,
    /// Why a login has failed. No other is tried, since that could lock the account.
    failure: Option<String>,
    /// Every token that this task has had.
    secrets: Secrets,
}

impl LoggedIn {
    pub(super) fn new(identity: Identity, login: Box<dyn Login>, kept: Option<Session>) -> Self {
        let mut state = State {
            login,
            session: None,
            is_new: false,
            is_proven: false,
            has_renewed: false,
            logins: 0,
            failure: None,
            secrets: Secrets::default(),
        };
        if let Some(session) = kept {
            trace::record("found the session of an earlier task");
            state.hold(session);
            state.is_proven = true;
        }
        let state = Arc::new(Mutex::new(state));
        Self { identity, state }
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The token. If it has expired, this logs in first.
    #[track_caller]
    pub fn token(&self) -> Result<Secret<String>> {
        let token = self.current()?.token;
        Ok(Secret::new(token))
    }

    /// Replaces a token that the server has `rejected`, at most once in a task. Returns whether there is another to try.
    ///
    /// An HTTP client that has the session calls this by itself.
    #[track_caller]
    pub fn renew(&self, rejected: &Secret<String>) -> Result<bool> {
        let renewal = self.state().renew(rejected.expose())?;
        Ok(renewal != Renewal::Pointless)
    }

    #[track_caller]
    pub(crate) fn current(&self) -> Result<Held> {
        let mut state = self.state();
        let token = match &state.session {
            Some(session) if !session.has_expired() => session.token.clone(),
            _ => state.log_in()?,
        };
        let logins = state.logins;
        Ok(Held { token, logins })
    }

    /// Like [`renew`](Self::renew), but not for a token that has never been accepted.
    pub(crate) fn renew_if_proven(&self, rejected: &Held) -> Result<Renewal> {
        let mut state = self.state();
        if state.holds(&rejected.token) && !state.is_proven {
            return Ok(Renewal::Pointless);
        }
        state.renew(&rejected.token)
    }

    pub(crate) fn note_accepted(&self, sent: &Held) {
        let mut state = self.state();
        state.is_proven |= state.logins == sent.logins;
    }

    /// Takes over the cookies that the server has changed, unless there has been a login since `sent`.
    pub(crate) fn update_token(&self, sent: &Held, update: impl FnOnce(&str) -> String) {
        let mut state = self.state();
        let Some(session) = state.session.clone() else {
            return;
        };
        let token = update(&session.token);
        if state.logins == sent.logins && token != session.token {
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
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn holds(&self, token: &str) -> bool {
        self.session
            .as_ref()
            .is_some_and(|session| session.token == token)
    }

    #[track_caller]
    fn renew(&mut self, rejected: &str) -> Result<Renewal> {
        if !self.holds(rejected) {
            return Ok(Renewal::AlreadyReplaced);
        }
        if self.has_renewed {
            return Ok(Renewal::Pointless);
        }
        self.has_renewed = true;
        self.session = None;
        // It may be alive, and only lack a permission. If it is dead, this fails.
        let _ = panic::catch(|| self.login.log_out(rejected));
        self.log_in()?;
        Ok(Renewal::LoggedInAgain)
    }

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
        self.logins += 1;
        self.is_new = true;
        self.is_proven = false;
        Ok(token)
    }

    fn hold(&mut self, session: Session) {
        self.secrets.add(&session.token.as_str().into());
        self.secrets.add(&cookie_values::of(&session.token).into());
        self.session = Some(session);
    }
}

/// Shows no token.
impl std::fmt::Debug for LoggedIn {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("LoggedIn")
    }
}
