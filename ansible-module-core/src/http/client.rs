//! The client: what its requests have in common, and where each starts.

use std::hash::{Hash, Hasher};

use reqwest::Method;

use super::download::Download;
use super::hop;
use super::options::UrlOptions;
use super::request::{Reads, Request, Writes};
use super::session::{Attached, SendAs};
use super::setup::Setup;
use super::text::Text;
use crate::files::File;
use crate::task::session::LoggedIn;
use crate::{ErrorContext, Result};

/// Makes requests with one set of [`UrlOptions`].
///
/// A read is tried up to three times after a broken connection or the status 429, 502, 503 or 504. A write is tried
/// again only after 429, and a `POST` or `PATCH` only if that comes with `Retry-After`.
///
/// Many threads can send through one client at once. A clone shares its connections, cookies and session, and a 429
/// slows all of them down.
#[doc(alias = "fetch_url", alias = "open_url")]
#[derive(Clone)]
pub struct Client {
    setup: Setup,
}

/// For a [`Login`](crate::session::Login): the address, the options and all credentials.
impl Hash for Client {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let setup = &self.setup;
        (&setup.base_url, &setup.options, &setup.headers).hash(hasher);
        let session = setup.session.as_ref();
        session
            .map(|session| session.logged_in.identity())
            .hash(hasher);
    }
}

impl Client {
    /// A client that trusts the host's certificate store, unless the options name another.
    pub fn new(options: &UrlOptions) -> Result<Self> {
        options.check()?;
        let setup = Setup::new(options)?;
        Ok(Self { setup })
    }

    /// Appends each request's address to this one's whole path, unless it is an absolute URL.
    ///
    /// Only this scheme, host and port get the credentials, the session, the client certificate and your headers.
    #[must_use]
    pub fn base_url(mut self, url: impl Text) -> Self {
        self.setup.base_url = Some(url.into_string());
        self
    }

    pub(crate) fn base(&self) -> &str {
        self.setup.base_url.as_deref().unwrap_or_default()
    }

    /// Sends a header with every request.
    #[must_use]
    pub fn header(mut self, name: &str, value: impl Text) -> Self {
        self.setup.headers.push((name.into(), value.into_string()));
        self
    }

    /// Sends a bearer token with every request.
    #[must_use]
    pub fn bearer(self, token: &str) -> Self {
        self.header("Authorization", format!("Bearer {token}"))
    }

    /// Sends a user and password with every request, without waiting for the server to ask.
    #[must_use]
    pub fn basic(self, user: &str, password: &str) -> Self {
        let credentials = hop::basic(user.as_bytes(), password.as_bytes());
        self.header("Authorization", &credentials)
    }

    /// Sends a session with every request. If the server rejects it, the client logs in once more, and repeats the request.
    #[must_use]
    pub fn session(mut self, session: &LoggedIn, send_as: SendAs) -> Self {
        if let Some(name) = send_as.header_name() {
            let headers = &mut self.setup.headers;
            headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        }
        let logged_in = session.clone();
        self.setup.session = Some(Attached { logged_in, send_as });
        self
    }

    /// Names the statuses with which the server rejects a session, in place of 401.
    #[must_use]
    pub fn log_in_again_on(mut self, statuses: impl IntoIterator<Item = u16>) -> Self {
        self.setup.rejections = statuses.into_iter().collect();
        self
    }

    /// Keeps the cookies that a server sets, and sends them with later requests to the same scheme, host and port.
    #[must_use]
    pub fn keep_cookies(mut self) -> Self {
        self.setup.jar.get_or_insert_default();
        self
    }

    /// Takes out the cookies that are [kept](Self::keep_cookies), as the value of a `Cookie` header, to be a session.
    ///
    /// With a [`base_url`](Self::base_url), they are that server's alone. A cookie that is for some paths only is
    /// followed by `$Path=..`.
    #[track_caller]
    pub fn take_cookies(&self) -> Result<String> {
        let jar = self.setup.jar.as_ref();
        let jar = jar.context("the client keeps no cookies; add `.keep_cookies()`")?;
        let cookies = jar.as_token(self.setup.base_origin()?);
        jar.clear();
        cookies
    }

    /// A `GET` request.
    pub fn get(&self, url: impl Text) -> Request<'_, Reads> {
        Request::new(&self.setup, Method::GET, url.into_string())
    }

    /// A `HEAD` request.
    pub fn head(&self, url: impl Text) -> Request<'_, Reads> {
        Request::new(&self.setup, Method::HEAD, url.into_string())
    }

    /// A `POST` request. For one that is only a query, see [`Request::read_only`].
    pub fn post(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(&self.setup, Method::POST, url.into_string())
    }

    /// A `PUT` request.
    pub fn put(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(&self.setup, Method::PUT, url.into_string())
    }

    /// A `PATCH` request.
    pub fn patch(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(&self.setup, Method::PATCH, url.into_string())
    }

    /// A `DELETE` request.
    pub fn delete(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(&self.setup, Method::DELETE, url.into_string())
    }

    /// A download into `file`, which brings the path, the permissions, a backup and so on.
    pub fn download(&self, url: impl Text, file: File) -> Download<'_> {
        Download::new(&self.setup, url.into_string(), file)
    }
}
