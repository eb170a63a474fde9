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
mod link;
mod options;
mod pages;
mod request;
mod response;
mod transport;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;

pub use download::Download;
pub use options::UrlOptions;
pub use pages::Pages;
pub use request::{Reads, Request, Writes};
pub use response::Response;

use crate::Result;
use crate::files::File;
use transport::Transport;

/// Makes requests with one set of [`UrlOptions`].
///
/// A read is tried up to three times after a broken connection or the status 429, 502, 503 or 504, and a
/// write never twice. On a redirect to another scheme, host or port, the credentials, the client
/// certificate and every header that you set stay behind.
#[doc(alias = "fetch_url", alias = "open_url")]
pub struct Client {
    transport: Transport,
    options: UrlOptions,
    headers: Vec<(String, String)>,
    base_url: Option<String>,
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
        })
    }

    /// Sends a header with every request.
    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sends a bearer token with every request.
    #[must_use]
    pub fn bearer(self, token: &str) -> Self {
        self.header("Authorization", &format!("Bearer {token}"))
    }

    /// Sends a user and password with every request, without waiting for the server to ask.
    #[must_use]
    pub fn basic(self, user: &str, password: &str) -> Self {
        let credentials = hop::basic(user.as_bytes(), password.as_bytes());
        self.header("Authorization", &credentials)
    }

    /// Appends each request's address to this one's whole path, unless it is an absolute URL.
    #[must_use]
    pub fn base_url(mut self, url: &str) -> Self {
        self.base_url = Some(url.into());
        self
    }

    /// A `GET` request.
    pub fn get(&self, url: &str) -> Request<'_, Reads> {
        Request::new(self, Method::GET, url)
    }

    /// A `HEAD` request.
    pub fn head(&self, url: &str) -> Request<'_, Reads> {
        Request::new(self, Method::HEAD, url)
    }

    /// A `POST` request. For one that is only a query, see [`Request::read_only`].
    pub fn post(&self, url: &str) -> Request<'_, Writes> {
        Request::new(self, Method::POST, url)
    }

    /// A `PUT` request.
    pub fn put(&self, url: &str) -> Request<'_, Writes> {
        Request::new(self, Method::PUT, url)
    }

    /// A `PATCH` request.
    pub fn patch(&self, url: &str) -> Request<'_, Writes> {
        Request::new(self, Method::PATCH, url)
    }

    /// A `DELETE` request.
    pub fn delete(&self, url: &str) -> Request<'_, Writes> {
        Request::new(self, Method::DELETE, url)
    }

    /// A download into `file`, which brings the path, the permissions, a backup and so on.
    pub fn download(&self, url: &str, file: File) -> Download<'_> {
        Download::new(self, url, file)
    }
}

/// Percent-encodes text for use as one path segment or query value.
///
/// ```
/// assert_eq!(ansible_module_core::http::encode("a b/c"), "a%20b%2Fc");
/// ```
pub fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');

    // A segment of dots alone would climb the path. Encoded, it is rejected instead.
    if text.trim_matches('.').is_empty() {
        return text.replace('.', "%2E");
    }
    utf8_percent_encode(text, RESERVED).to_string()
}
