//! Reading a response.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

use reqwest::header::{CONTENT_ENCODING, CONTENT_LENGTH, HeaderValue};

use super::kind;
use super::transport::Incoming;
use crate::task::Version;
use crate::value::json_reader;
use crate::{Error, ErrorContext, Result, Value};

const MAX_BODY_SIZE: u64 = 256 << 20;

/// How much of a body an error keeps. That is far more than it shows, so that no secret is cut before masking.
const MAX_ERROR_BODY_SIZE: usize = 1 << 20;

/// A response with its whole body.
#[derive(Debug)]
pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    /// The address as the author asked for it. It is empty for a page of a listing.
    pub(super) asked_for: String,
}

impl Response {
    /// The status code.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// The first header of this name, in any case. A value that is not UTF-8 is read as Latin-1.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.header_values(name).next()
    }

    /// Every header of this name, in the order of their arrival: each `Set-Cookie`, say.
    pub fn header_values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let wanted = name.to_ascii_lowercase();
        self.headers
            .iter()
            .filter(move |(name, _)| *name == wanted)
            .map(|(_, value)| value.as_str())
    }

    /// Its `ETag`, unless that is a weak one, which `If-Match` can never match.
    pub(crate) fn version(&self) -> Option<Version> {
        let etag = self.header("ETag").filter(|etag| !etag.starts_with("W/"))?;
        Some(Version {
            url: self.asked_for.clone(),
            etag: etag.to_owned(),
        })
    }

    /// The body.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as text, with U+FFFD for what is not UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes())
    }

    /// The body as JSON. [`Value::deserialize`] takes it on to a type of your own.
    #[track_caller]
    pub fn json(&self) -> Result<Value> {
        let body = self
            .bytes()
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(self.bytes());
        json_reader::parse(body)
            .map_err(|problem| self.not_json(problem))
            .context("the response is not JSON")
    }

    fn not_json(&self, problem: String) -> Error {
        if self.status >= 400 {
            return error(problem, self.status, &self.body);
        }
        // It may be a stored object, with secrets that nobody has had a chance to mark.
        let content_type = self.header("Content-Type").unwrap_or("no Content-Type");
        let message = format!("{problem} ({} bytes, {content_type})", self.body.len());
        error(message, self.status, &[])
    }

    pub(super) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub(super) fn is_web_page(&self) -> bool {
        let content_type = self.header("Content-Type").unwrap_or_default();
        kind::is_web_page(&content_type.to_ascii_lowercase(), &self.body)
    }

    /// The error for a status that only its body has shown to be a failure.
    pub(super) fn unexpected(&self) -> Error {
        let message = format!("the server answered {}", self.status);
        error(message, self.status, &self.body)
    }

    pub(super) fn read(incoming: Incoming, decompress: bool) -> io::Result<Self> {
        if incoming.length().is_some_and(|size| size > MAX_BODY_SIZE) {
            return Err(too_large());
        }

        let unpacks = decompress && incoming.is_packed();
        let mut headers = Vec::new();
        for (name, value) in incoming.headers() {
            let is_about_packed_body = name == CONTENT_ENCODING || name == CONTENT_LENGTH;
            if !(unpacks && is_about_packed_body) {
                headers.push((name.to_string(), decode(value)));
            }
        }

        let status = incoming.status().as_u16();
        let body = if unpacks {
            read_within_limit(incoming.unpacked()?)?
        } else {
            read_within_limit(incoming)?
        };
        Ok(Self {
            status,
            headers,
            body,
            asked_for: String::new(),
        })
    }

    /// The error for a status that is not allowed.
    pub(super) fn rejection(incoming: Incoming) -> Error {
        let status = incoming.status();
        let mut start = Vec::new();
        let outcome = incoming.unpacked().and_then(|body| {
            let limit = MAX_ERROR_BODY_SIZE as u64;
            body.take(limit).read_to_end(&mut start)
        });
        // A body that broke off may end in half a secret.
        if outcome.is_err() {
            start.clear();
        }
        let message = format!("the server answered {status}");
        error(message, status.as_u16(), &start)
    }
}

fn read_within_limit(body: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match body.take(MAX_BODY_SIZE + 1).read_to_end(&mut bytes) {
        Ok(size) if size as u64 > MAX_BODY_SIZE => Err(too_large()),
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::OutOfMemory => Err(io::Error::other(format!(
            "the response is too large: memory ran out after {} MiB",
            bytes.len() >> 20
        ))),
        Err(error) => Err(error),
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!(
        "the response is too large: the limit is {} MiB, except for a download to a file",
        MAX_BODY_SIZE >> 20
    ))
}

fn decode(value: &HeaderValue) -> String {
    match str::from_utf8(value.as_bytes()) {
        Ok(text) => text.into(),
        Err(_) => value.as_bytes().iter().copied().map(char::from).collect(),
    }
}

fn error(message: String, status: u16, body: &[u8]) -> Error {
    let mut error = Error::msg(message).with_field("status", status);
    error.excerpt = body[..body.len().min(MAX_ERROR_BODY_SIZE)].into();
    error
}
