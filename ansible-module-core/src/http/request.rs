//! Building a request, whose type says whether sending it needs a permit.

use std::marker::PhantomData;
use std::path::PathBuf;

use reqwest::Method;
use serde_core::Serialize;

use super::exchange::Exchange;
use super::transport::{Body, Timeout};
use super::{Client, Pages, Response, Text, address, encode, pages};
use crate::error::located;
use crate::task::Permit;
use crate::{ErrorContext, Result};

/// Marks a request that changes nothing.
#[non_exhaustive]
pub struct Reads;

/// Marks a request that may change something.
#[non_exhaustive]
pub struct Writes;

/// A request that has not been sent. A status outside 200 to 299 is an error with the field `status`.
#[must_use = "call `send`"]
pub struct Request<'a, Effect> {
    client: &'a Client,
    draft: Draft,
    effect: PhantomData<Effect>,
}

impl<'a, Effect> Request<'a, Effect> {
    pub(super) fn new(client: &'a Client, method: Method, url: String) -> Self {
        Self {
            client,
            draft: Draft::new(client, method, url),
            effect: PhantomData,
        }
    }

    /// Sets a header, in place of the client's of that name.
    pub fn header(mut self, name: &str, value: impl Text) -> Self {
        self.draft.set_header(name, value.into_string());
        self
    }

    /// Adds a query parameter, encoded.
    pub fn query(mut self, name: &str, value: impl Text) -> Self {
        let parameter = format!("{}={}", encode(name), encode(&value.into_string()));
        self.draft.url = address::add_query(&self.draft.url, &parameter);
        self
    }

    /// Takes these statuses as answers, not as failures: 404 for "absent", say.
    pub fn allow_statuses(mut self, statuses: impl IntoIterator<Item = u16>) -> Self {
        self.draft.allowed.extend(statuses);
        self
    }

    /// Whether to unpack a response with `Content-Encoding: gzip`, which is the default.
    ///
    /// Turn it off for a server that gives that header to its `.tar.gz` files.
    pub fn decompress(mut self, decompress: bool) -> Self {
        self.draft.decompress = decompress;
        self
    }

    fn complete(self) -> Result<Response> {
        let doing = self.draft.describe();
        let mut exchange = Exchange::new(self.client, self.draft).context(&doing)?;
        exchange.response().context(doing)
    }
}

impl<'a> Request<'a, Writes> {
    /// Sets the body.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.draft.body = Ok(Some(Body::Bytes(body.into().into())));
        self
    }

    /// Streams a file as the body, in constant memory.
    ///
    /// The option `timeout` then limits how long the transfer may stand still, not how long it takes.
    pub fn body_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.draft.body = Ok(Some(Body::File(path.into())));
        self.draft.timeout = Timeout::Silence;
        self
    }

    /// Sets a JSON body.
    pub fn json<T: Serialize + ?Sized>(mut self, body: &T) -> Self {
        match serde_json::to_vec(body) {
            Ok(json) => self = self.body(json),
            Err(error) => self.draft.body = Err(error.into()),
        }
        self.header("Content-Type", "application/json")
    }

    /// Vouches that the request changes nothing, as a search or a GraphQL query does.
    /// It then needs no permit, is sent in a dry run, and may be retried.
    pub fn read_only(mut self) -> Request<'a, Reads> {
        self.draft.is_read = true;
        Request {
            client: self.client,
            draft: self.draft,
            effect: PhantomData,
        }
    }

    /// Sends the request.
    #[track_caller]
    pub fn send(self, _permit: &Permit) -> Result<Response> {
        located(self.complete())
    }
}

impl<'a> Request<'a, Reads> {
    /// Sends the request, in a dry run too.
    #[track_caller]
    pub fn send(self) -> Result<Response> {
        located(self.complete())
    }

    /// Sends the request, and then one for each `Link: <..>; rel="next"` that the server answers with.
    ///
    /// A page at another scheme, host or port gets no credentials, as after a redirect. A link back to an
    /// earlier page is an error.
    pub fn pages(self) -> Pages<'a> {
        let doing = self.draft.describe();
        Pages::new(Exchange::new(self.client, self.draft).context(doing))
    }

    /// Goes through a list whose pages are chosen by a query parameter: an offset, a number or a cursor.
    ///
    /// The first request is sent as it is. `read` takes each page, and gives the parameter's value for the next one,
    /// or `None` after the last. A value or a page that comes twice is an error.
    ///
    /// ```
    /// # use ansible_module_core::{http::Client, prelude::*};
    /// fn names(client: &Client) -> Result<Vec<String>> {
    ///     let mut names = Vec::new();
    ///     client.get("names").pages_by("offset", |page| {
    ///         let more: Vec<String> = page.json()?.deserialize()?;
    ///         if more.is_empty() {
    ///             return Ok(None);
    ///         }
    ///         names.extend(more);
    ///         Ok(Some(names.len()))
    ///     })?;
    ///     Ok(names)
    /// }
    /// ```
    #[track_caller]
    pub fn pages_by<T: Text>(
        self,
        parameter: &str,
        mut read: impl FnMut(&Response) -> Result<Option<T>>,
    ) -> Result<()> {
        let doing = self.draft.describe();
        let exchange = Exchange::new(self.client, self.draft).context(&doing)?;
        let mut read_as_text = |page: &Response| Ok(read(page)?.map(T::into_string));
        pages::by_parameter(exchange, parameter, &mut read_as_text).context(doing)
    }
}

/// A request as its author has written it. It is validated when it is sent.
pub struct Draft {
    pub method: Method,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Result<Option<Body>>,
    pub allowed: Vec<u16>,
    pub timeout: Timeout,
    pub is_read: bool,
    pub decompress: bool,
}

impl Draft {
    pub fn new(client: &Client, method: Method, url: String) -> Self {
        let url = match &client.base_url {
            Some(base) => address::append(base, &url),
            None => url,
        };
        Self {
            is_read: method.is_safe(),
            method,
            url,
            headers: client.headers.clone(),
            body: Ok(None),
            allowed: Vec::new(),
            timeout: Timeout::Whole,
            decompress: true,
        }
    }

    pub fn set_header(&mut self, name: &str, value: String) {
        self.headers
            .retain(|(existing, _)| !existing.eq_ignore_ascii_case(name));
        self.headers.push((name.into(), value));
    }

    pub fn describe(&self) -> String {
        format!("{} {}", self.method, self.url)
    }
}
