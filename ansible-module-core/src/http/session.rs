//! How a client sends a session, and notices that the server has rejected it.

use reqwest::header::{AUTHORIZATION, COOKIE, HeaderMap};
use url::Url;

use super::hop::Hop;
use super::jar;
use crate::Result;
use crate::task::session::LoggedIn;
use crate::types::Secret;

/// Where a session's token goes in a request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SendAs {
    /// `Authorization: Bearer TOKEN`.
    Bearer,
    /// The whole value of the header with this name.
    Header(&'static str),
    /// The token is what [`Client::take_cookies`](super::Client::take_cookies) gave. It follows as the server changes them.
    Cookies,
}

/// A client's session.
pub struct Attached {
    pub logged_in: LoggedIn,
    pub send_as: SendAs,
}

impl Attached {
    /// Puts the token into the request, and gives it.
    pub fn add_to(&self, hop: &mut Hop) -> Result<Secret<String>> {
        let token = self.logged_in.token()?;
        let text = token.expose();
        match self.send_as {
            SendAs::Bearer => hop.set_header(AUTHORIZATION.as_str(), &format!("Bearer {text}"))?,
            SendAs::Header(name) => hop.set_header(name, text)?,
            SendAs::Cookies => hop.set_header(COOKIE.as_str(), text)?,
        }
        Ok(token)
    }

    /// Whether the request is worth repeating, now that the server has rejected this token.
    pub fn renew(&self, rejected: &Secret<String>) -> Result<bool> {
        let is_current = self.logged_in.token()? == *rejected;
        if is_current && !self.logged_in.is_proven() {
            return Ok(false);
        }
        self.logged_in.renew(rejected)
    }

    /// `response` answers a request to `url` that had the token `sent`.
    pub fn note_accepted(&self, sent: &Secret<String>, url: &Url, response: &HeaderMap) {
        self.logged_in.note_accepted();
        if self.send_as == SendAs::Cookies {
            let cookies = jar::updated_header(sent.expose(), url, response);
            self.logged_in.update_token(sent.expose(), cookies);
        }
    }
}
