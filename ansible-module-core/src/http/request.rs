//! Building a request, whose type says whether sending it needs a permit.

use std::marker::PhantomData;
use std::path::PathBuf;

use reqwest::Method;
use serde_core::Serialize;

use super::address;
use super::draft::Draft;
use super::exchange::Exchange;
use super::missing::{self, Missing};
use super::pages::{self, Pages};
use super::response::Response;
use super::setup::Setup;
use super::text::{Text, encode};
use super::transport::{Body, Timeout};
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
    setup: &'a Setup,
    draft: Draft,
    missing: Missing,
    effect: PhantomData<Effect>,
}

impl<'a, Effect> Request<'a, Effect> {
    pub(super) fn new(setup: &'a Setup, method: Method, url: String) -> Self {
        Self {
            setup,
            draft: Draft::new(setup, method, url),
            missing: Missing::default(),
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

    /// Takes these statuses as answers, not as failures. For an object that may be missing, see [`Request::send_optional`].
    pub fn allow_statuses(mut self, statuses: impl IntoIterator<Item = u16>) -> Self {
        self.draft.allowed.extend(statuses);
        self
    }

    /// Whether to unpack a response with `Content-Encoding: gzip`. By default it is, unless it is itself a gzip file.
    pub fn decompress(mut self, decompress: bool) -> Self {
        self.draft.decompress = Some(decompress);
        self
    }

    fn complete(self) -> Result<Response> {
        let doing = self.draft.describe();
        let url = self.draft.url.clone();
        let mut exchange = Exchange::new(self.setup, self.draft).context(&doing)?;
        let mut response = exchange.response().context(doing)?;
        response.asked_for = url;
        Ok(response)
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
            Err(error) => self.draft.body = Err(error.to_string()),
        }
        self.header("Content-Type", "application/json")
    }

    /// Vouches that the request changes nothing, as a search or a GraphQL query does.
    /// It then needs no permit, is sent in a dry run, and may be retried.
    pub fn read_only(mut self) -> Request<'a, Reads> {
        self.draft.is_read = true;
        Request {
            setup: self.setup,
            missing: self.missing,
            draft: self.draft,
            effect: PhantomData,
        }
    }

    /// Sends the request.
    ///
    /// In a [resource](crate::resource)'s operation, it has `If-Match` if the object was read from this address with an `ETag`.
    #[track_caller]
    pub fn send(mut self, permit: &Permit) -> Result<Response> {
        if let Some(etag) = permit.take_etag(&self.draft.url) {
            self.draft.set_header("If-Match", etag);
        }
        located(self.complete())
    }
}

impl<'a> Request<'a, Reads> {
    /// Sends the request, in a dry run too.
    #[track_caller]
    pub fn send(self) -> Result<Response> {
        located(self.complete())
    }

    /// Sends the request, and gives `None` if the API says that there is no such object.
    ///
    /// An API says so with 404 or 410. If that is a web page, or a server's default such as `404 page not found`, then
    /// the address does not lead to the API, and this is an error. So is a web page with the status 200, unless
    /// [`allow_statuses`](Self::allow_statuses) names that.
    ///
    /// ```
    /// # use ansible_module_core::{http::{Client, path}, prelude::*};
    /// fn team(client: &Client, name: &str) -> Result<Option<Value>> {
    ///     match client.get(path(&["teams", name])?).send_optional()? {
    ///         Some(response) => Ok(Some(response.json()?)),
    ///         None => Ok(None),
    ///     }
    /// }
    /// ```
    #[track_caller]
    pub fn send_optional(mut self) -> Result<Option<Response>> {
        let doing = self.draft.describe();
        let allowed = self.draft.allowed.clone();
        self.draft.allowed.extend(self.missing.statuses());

        let url = self.draft.url.clone();
        let mut exchange = Exchange::new(self.setup, self.draft).context(&doing)?;
        let mut response = exchange.response().context(&doing)?;
        response.asked_for = url;
        let is_missing = self.missing.is_said_by(&response).context(&doing)?;
        if !is_missing && allowed.contains(&response.status()) {
            return Ok(Some(response));
        }
        if !is_missing && response.is_success() {
            missing::check_is_object(&response).context(&doing)?;
            return Ok(Some(response));
        }
        // Many servers answer a stranger as if the object were missing.
        if is_missing && !exchange.hop().has_withheld_credentials() {
            return Ok(None);
        }
        let error = response.unexpected();
        Err(exchange.hop().explain_denial(error)).context(doing)
    }

    /// Says how this API tells [`send_optional`](Self::send_optional) that there is no such object: by this status,
    /// with this text somewhere in the body. Repeat it for more ways. No other answer then means that.
    ///
    /// ```
    /// # use ansible_module_core::{http::Client, prelude::*};
    /// # fn policy(client: &Client) -> Result<()> {
    /// let policy = client.get("acl/policy/7").missing_when(403, "ACL not found").send_optional()?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn missing_when(mut self, status: u16, text: &str) -> Self {
        self.missing.declare(status, text);
        self
    }

    /// Sends the request, and then one for each `Link: <..>; rel="next"` that the server answers with.
    ///
    /// A page at another scheme, host or port gets no credentials, as after a redirect. A listing that
    /// cannot end is an error: a page that comes twice, 1,000 empty ones in a row, more than 100,000, or over 1 GiB.
    pub fn pages(self) -> Pages<'a> {
        let doing = self.draft.describe();
        Pages::new(Exchange::new(self.setup, self.draft).context(doing))
    }

    /// Goes through a list whose pages are chosen by a query parameter: an offset, a number or a cursor.
    ///
    /// The first request is sent as it is. `read` takes each page, and gives the parameter's value for the next one,
    /// or `None` after the last. A value that comes twice is an error, and the limits of [`pages`](Self::pages) apply.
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
        let exchange = Exchange::new(self.setup, self.draft).context(&doing)?;
        let mut read_as_text = |page: &Response| Ok(read(page)?.map(T::into_string));
        pages::by_parameter(exchange, parameter, &mut read_as_text).context(doing)
    }
}
