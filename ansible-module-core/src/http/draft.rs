//! A request as its author has written it. It is validated when it is sent.

use reqwest::Method;

use super::address;
use super::setup::Setup;
use super::transport::{Body, Timeout};

/// What the response is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The author reads it.
    Answer,
    /// It is installed if it has the checksum.
    CheckedFile,
    /// It is installed, so nothing may be in doubt.
    UncheckedFile,
}

pub struct Draft {
    pub method: Method,
    pub url: String,
    /// The request's own, which replace the client's.
    pub headers: Vec<(String, String)>,
    pub body: Result<Option<Body>, String>,
    pub allowed: Vec<u16>,
    pub timeout: Timeout,
    pub is_read: bool,
    pub purpose: Purpose,
    /// What a download is stored as. It is empty for any other request.
    pub file_name: String,
    /// `None` leaves it to what the response is.
    pub decompress: Option<bool>,
}

impl Draft {
    pub fn new(setup: &Setup, method: Method, url: String) -> Self {
        let url = match &setup.base_url {
            Some(base) => address::append(base, &url),
            None => url,
        };
        Self {
            is_read: method.is_safe(),
            method,
            url,
            headers: Vec::new(),
            body: Ok(None),
            allowed: Vec::new(),
            timeout: Timeout::Whole,
            purpose: Purpose::Answer,
            file_name: String::new(),
            decompress: None,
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
