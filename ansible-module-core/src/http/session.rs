//! How a client sends a session, and keeps up with its cookies.

use reqwest::header::{HeaderMap, SET_COOKIE};
use url::Url;

use super::cookies;
use crate::task::session::{Held, LoggedIn};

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

impl SendAs {
    /// The header that the token fills alone. Cookies share theirs.
    pub(super) fn header_name(&self) -> Option<&'static str> {
        match self {
            Self::Bearer => Some("authorization"),
            Self::Header(name) => Some(name),
            Self::Cookies => None,
        }
    }
}

/// A client's session.
#[derive(Clone)]
pub struct Attached {
    pub logged_in: LoggedIn,
    pub send_as: SendAs,
}

impl Attached {
    /// Takes over the cookies that are set in answer to a request to `url`, which had the token `sent`.
    pub fn update_cookies(&self, sent: &Held, url: &Url, response: &HeaderMap) {
        if !response.contains_key(SET_COOKIE) {
            return;
        }
        self.logged_in.update_token(sent, |token| {
            let mut store = cookies::from_token(token, url);
            cookies::store(&mut store, url, response);
            cookies::to_token(&store)
        });
    }
}
