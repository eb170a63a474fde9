//! A blocking HTTP client that knows reads from writes. It needs the Cargo feature `http`.
//!
//! ```
//! use ansible_module_core::http::{Client, UrlOptions};
//! use ansible_module_core::prelude::*;
//!
//! fn ensure_motto(ctx: &mut Context, options: &UrlOptions, url: &str, wanted: &str) -> Result<()> {
//!     let client = Client::new(options)?;
//!     let current = client.get(url).send()?.json()?;
//!     ctx.converge(&current["motto"].as_str(), &Some(wanted), |permit| {
//!         client.put(url).json(&Dict::new().with("motto", wanted)).send(permit)
//!     })?;
//!     Ok(())
//! }
//! ```

mod address;
mod download;
mod exchange;
mod hop;
mod jar;
mod link;
mod options;
mod pages;
mod request;
mod response;
mod session;
mod text;
mod transport;

use reqwest::Method;
use url::Origin;

pub use download::Download;
pub use options::UrlOptions;
pub use pages::Pages;
pub use request::{Reads, Request, Writes};
pub use response::Response;
pub use session::SendAs;
pub use text::{Text, encode, path};

use crate::files::File;
use crate::task::session::LoggedIn;
use crate::{ErrorContext, Result};
use jar::Jar;
use session::Attached;
use transport::Transport;

/// Makes requests with one set of [`UrlOptions`].
///
/// A read is tried up to three times after a broken connection or the status 429, 502, 503 or 504, and a
/// write only after 429, which says that it was not carried out. On a redirect to another scheme, host or port, the credentials, the client
/// certificate and every header that you set stay behind.
#[doc(alias = "fetch_url", alias = "open_url")]
pub struct Client {
    transport: Transport,
    options: UrlOptions,
    headers: Vec<(String, String)>,
    base_url: Option<String>,
    jar: Option<Jar>,
    session: Option<Attached>,
    /// The statuses with which the server rejects a session.
    rejections: Vec<u16>,
}

impl Client {
    /// A client that trusts the host's certificate store, unless the options name another.
    pub fn new(options: &UrlOptions) -> Result<Self> {
        options.check()?;
        Ok(Self {
            transport: Transport::new(options)?,
            options: options.clone(),
            headers: Vec::new(),
            base_url: None,
            jar: None,
            session: None,
            rejections: vec![401],
        })
    }

    /// Sends a header with every request.
    #[must_use]
    pub fn header(mut self, name: &str, value: impl Text) -> Self {
        self.headers.push((name.into(), value.into_string()));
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
    ///
    /// With a [`base_url`](Self::base_url), no other server gets it.
    #[must_use]
    pub fn session(mut self, session: &LoggedIn, send_as: SendAs) -> Self {
        let logged_in = session.clone();
        self.session = Some(Attached { logged_in, send_as });
        self
    }

    /// Names the statuses with which the server rejects a session, in place of 401.
    #[must_use]
    pub fn log_in_again_on(mut self, statuses: impl IntoIterator<Item = u16>) -> Self {
        self.rejections = statuses.into_iter().collect();
        self
    }

    /// Keeps the cookies that a server sets, and sends them with later requests to the same scheme, host and port.
    #[must_use]
    pub fn keep_cookies(mut self) -> Self {
        self.jar.get_or_insert_default();
        self
    }

    /// Takes out the cookies that are [kept](Self::keep_cookies), as the value of a `Cookie` header, to be a session.
    ///
    /// With a [`base_url`](Self::base_url), they are that server's alone.
    #[track_caller]
    pub fn take_cookies(&self) -> Result<String> {
        let jar = self
            .jar
            .as_ref()
            .context("the client keeps no cookies; add `.keep_cookies()`")?;
        let cookies = jar.as_header(self.base_origin());
        jar.clear();
        cookies
    }

    fn base_origin(&self) -> Option<Origin> {
        let url = address::parse(self.base_url.as_ref()?).ok()?;
        Some(url.origin())
    }

    /// Appends each request's address to this one's whole path, unless it is an absolute URL.
    #[must_use]
    pub fn base_url(mut self, url: impl Text) -> Self {
        self.base_url = Some(url.into_string());
        self
    }

    /// A `GET` request.
    pub fn get(&self, url: impl Text) -> Request<'_, Reads> {
        Request::new(self, Method::GET, url.into_string())
    }

    /// A `HEAD` request.
    pub fn head(&self, url: impl Text) -> Request<'_, Reads> {
        Request::new(self, Method::HEAD, url.into_string())
    }

    /// A `POST` request. For one that is only a query, see [`Request::read_only`].
    pub fn post(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(self, Method::POST, url.into_string())
    }

    /// A `PUT` request.
    pub fn put(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(self, Method::PUT, url.into_string())
    }

    /// A `PATCH` request.
    pub fn patch(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(self, Method::PATCH, url.into_string())
    }

    /// A `DELETE` request.
    pub fn delete(&self, url: impl Text) -> Request<'_, Writes> {
        Request::new(self, Method::DELETE, url.into_string())
    }

    /// A download into `file`, which brings the path, the permissions, a backup and so on.
    pub fn download(&self, url: impl Text, file: File) -> Download<'_> {
        Download::new(self, url.into_string(), file)
    }
}
