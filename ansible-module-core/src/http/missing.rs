//! Telling an API's "there is no such object" from a server's "there is no such API".

use super::kind;
use super::response::Response;
use crate::{Error, Result};

const USUAL_STATUSES: [u16; 2] = [404, 410];

/// The words of a whole body that only repeats the status, as servers and gateways do by default.
const STOCK_WORDS: [&str; 9] = [
    "404", "error", "page", "file", "not", "found", "default", "backend", "http",
];

/// What routers say, in JSON too, of a path that they do not know.
const UNKNOWN_PATH: [&str; 8] = [
    "no handler for route",
    "no handler found for",
    "no route matched",
    "no static resource",
    "unsupported path",
    "cannot get /",
    "route get:/",
    "the requested url was not found",
];

/// The answers that say that an object is missing.
#[derive(Default)]
pub struct Missing {
    /// Each is a status, and text in the body. Without any, the usual rule applies.
    declared: Vec<(u16, String)>,
}

impl Missing {
    pub fn declare(&mut self, status: u16, text: &str) {
        self.declared.push((status, text.into()));
    }

    pub fn statuses(&self) -> Vec<u16> {
        if self.declared.is_empty() {
            return USUAL_STATUSES.into();
        }
        self.declared.iter().map(|(status, _)| *status).collect()
    }

    /// An error if the response has such a status, but does not come from the API.
    pub fn is_said_by(&self, response: &Response) -> Result<bool> {
        let status = response.status();
        if !self.statuses().contains(&status) {
            return Ok(false);
        }
        let body = response.text();
        if !self.declared.is_empty() {
            let mut declared = self.declared.iter();
            return Ok(declared.any(|(other, text)| *other == status && body.contains(text)));
        }

        let what = if response.is_web_page() {
            "a web page"
        } else if is_default(&body.to_lowercase()) {
            "its words for an unknown path"
        } else {
            return Ok(true);
        };
        let mut error = wrong_address(status, what);
        error.excerpt = response.bytes().into();
        Err(error)
    }
}

/// Some servers answer every path outside their API with their web interface, and 200.
pub fn check_is_object(response: &Response) -> Result<()> {
    // Only the body counts, since some APIs label their plain text as HTML.
    if kind::is_web_page("", response.bytes()) {
        return Err(wrong_address(response.status(), "a web page"));
    }
    Ok(())
}

fn wrong_address(status: u16, what: &str) -> Error {
    let message = format!(
        "the server answered {status} with {what}, which does not show whether the object exists; check the address of the API"
    );
    Error::msg(message).with_field("status", status)
}

fn is_default(body: &str) -> bool {
    if UNKNOWN_PATH.iter().any(|phrase| body.contains(phrase)) {
        return true;
    }
    // In JSON, a bare "not found" is how most APIs put it.
    let is_json = body.trim_start().starts_with(['{', '[', '"']);
    let words: Vec<&str> = body
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    !is_json && !words.is_empty() && words.iter().all(|word| STOCK_WORDS.contains(word))
}
