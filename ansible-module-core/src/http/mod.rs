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

mod exchange;
mod link;
mod options;
mod pages;
mod proxy;
mod request;
mod response;
mod tls;
mod transport;

pub use options::UrlOptions;
pub use pages::Pages;
pub use request::{Reads, Request, Writes};
pub use response::Response;

use crate::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use transport::Transport;
use ureq::http::Method;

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
        let encoded = STANDARD.encode(format!("{user}:{password}"));
        self.header("Authorization", &format!("Basic {encoded}"))
    }

    /// Appends each request's address to this one's whole path, unless it is an absolute URL.
    #[must_use]
    pub fn base_url(mut self, url: &str) -> Self {
        self.base_url = Some(url.into());
        self
    }

    fn address(&self, url: &str) -> String {
        let is_absolute = url
            .split_once("://")
            .is_some_and(|(scheme, _)| !scheme.contains(['/', '?', '#']));
        match &self.base_url {
            Some(base) if !is_absolute => {
                format!(
                    "{}/{}",
                    base.trim_end_matches('/'),
                    url.trim_start_matches('/')
                )
            }
            _ => url.into(),
        }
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
}

/// Percent-encodes text for use as one path segment or query value.
///
/// ```
/// assert_eq!(ansible_module_core::http::encode("a b/c"), "a%20b%2Fc");
/// ```
pub fn encode(text: &str) -> String {
    // A segment of dots alone would climb the path.
    let unreserved: &[u8] = if text.trim_matches('.').is_empty() {
        b"-_~"
    } else {
        b"-_~."
    };
    percent_encode(text.as_bytes(), |byte| {
        byte.is_ascii_alphanumeric() || unreserved.contains(&byte)
    })
}

fn percent_encode(text: &[u8], stays: impl Fn(u8) -> bool) -> String {
    let spell = |&byte: &u8| {
        if stays(byte) {
            char::from(byte).into()
        } else {
            format!("%{byte:02X}")
        }
    };
    text.iter().map(spell).collect()
}
