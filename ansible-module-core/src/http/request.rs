//! Building a request, whose type says whether sending it needs a permit.

use std::marker::PhantomData;

use serde::Serialize;
use ureq::http::Method;

use super::exchange::Exchange;
use super::{Client, Pages, Response, encode};
use crate::Result;
use crate::task::Permit;

/// Marks a request that changes nothing.
#[non_exhaustive]
pub struct Reads;

/// Marks a request that may change something.
#[non_exhaustive]
pub struct Writes;

/// A request that has not been sent. A status outside 200 to 299 is an error with the field `status`.
#[must_use = "call `send`"]
pub struct Request<'a, Effect> {
    exchange: Exchange<'a>,
    effect: PhantomData<Effect>,
}

impl<'a, Effect> Request<'a, Effect> {
    pub(super) fn new(client: &'a Client, method: Method, url: &str) -> Self {
        let headers = client.headers.clone();
        let exchange = Exchange {
            client,
            method,
            url: client.address(url),
            headers,
            body: Ok(None),
            allowed: Vec::new(),
            at_origin: true,
        };
        Self {
            exchange,
            effect: PhantomData,
        }
    }

    /// Sets a header, in place of the client's of that name.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.exchange
            .headers
            .retain(|(existing, _)| !existing.eq_ignore_ascii_case(name));
        self.exchange.headers.push((name.into(), value.into()));
        self
    }

    /// Adds a query parameter, encoded.
    pub fn query(mut self, name: &str, value: &str) -> Self {
        // A fragment is never sent, and would swallow the parameter.
        if let Some(fragment) = self.exchange.url.find('#') {
            self.exchange.url.truncate(fragment);
        }
        let separator = if self.exchange.url.contains('?') {
            '&'
        } else {
            '?'
        };
        self.exchange.url += &format!("{separator}{}={}", encode(name), encode(value));
        self
    }

    /// Takes these statuses as answers, not as failures: 404 for "absent", say.
    pub fn allow_statuses(mut self, statuses: impl IntoIterator<Item = u16>) -> Self {
        self.exchange.allowed.extend(statuses);
        self
    }
}

impl<'a> Request<'a, Writes> {
    /// Sets the body.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.exchange.body = Ok(Some(body.into()));
        self
    }

    /// Sets a JSON body.
    pub fn json<T: Serialize + ?Sized>(mut self, body: &T) -> Self {
        self.exchange.body = serde_json::to_vec(body).map(Some).map_err(Into::into);
        self.header("Content-Type", "application/json")
    }

    /// Vouches that the request changes nothing, as a search or a GraphQL query does.
    /// It then needs no permit, is sent in a dry run, and may be retried.
    pub fn read_only(self) -> Request<'a, Reads> {
        Request {
            exchange: self.exchange,
            effect: PhantomData,
        }
    }

    /// Sends the request.
    pub fn send(self, _permit: &Permit) -> Result<Response> {
        self.exchange.complete(false)
    }
}

impl<'a> Request<'a, Reads> {
    /// Sends the request, and then one for each `Link: <..>; rel="next"` that the server answers with.
    ///
    /// A page at another scheme, host or port gets no credentials, as after a redirect. A link back to an
    /// earlier page is an error.
    pub fn pages(self) -> Pages<'a> {
        Pages::new(self.exchange)
    }

    /// Sends the request, in a dry run too.
    pub fn send(self) -> Result<Response> {
        self.exchange.complete(true)
    }
}
