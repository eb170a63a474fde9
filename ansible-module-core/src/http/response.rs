//! Reading a response.

use std::borrow::Cow;

use crate::value::json_reader;
use crate::{Error, Result, Value};

/// A response with its whole body.
#[derive(Debug)]
pub struct Response(pub(super) ureq::http::Response<Vec<u8>>);

impl Response {
    /// The status code.
    pub fn status(&self) -> u16 {
        self.0.status().as_u16()
    }

    /// The first header of this name, in any case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers().get(name)?.to_str().ok()
    }

    /// The body.
    pub fn bytes(&self) -> &[u8] {
        self.0.body()
    }

    /// The body as text, with U+FFFD for what is not UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// The body as JSON. [`Value::deserialize`] takes it on to a type of your own.
    pub fn json(&self) -> Result<Value> {
        let body = self
            .bytes()
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(self.bytes());
        json_reader::parse(body)
            .map_err(|problem| self.error(problem).context("the response is not JSON"))
    }

    pub(super) fn error(&self, message: String) -> Error {
        Error {
            excerpt: self.bytes().into(),
            ..Error::msg(message)
        }
        .with_field("status", self.status())
    }
}
