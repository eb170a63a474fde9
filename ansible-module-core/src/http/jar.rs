//! The cookies that a client keeps between its requests.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie_store::{Cookie, CookieStore};
use indexmap::IndexMap;
use reqwest::header::{HeaderMap, SET_COOKIE};
use url::{Origin, Url};

use crate::{Error, Result};

/// By origin, since a browser's rules would also send a cookie to another port, or to a related host.
#[derive(Default)]
pub struct Jar(Mutex<IndexMap<Origin, CookieStore>>);

impl Jar {
    pub fn for_url(&self, url: &Url) -> CookieStore {
        self.stores()
            .get(&url.origin())
            .cloned()
            .unwrap_or_default()
    }

    pub fn store(&self, url: &Url, response: &HeaderMap) {
        store(
            self.stores().entry(url.origin()).or_default(),
            url,
            response,
        );
    }

    pub fn clear(&self) {
        self.stores().clear();
    }

    /// Those of one origin, as the value of a `Cookie` header. Without one named, there must be no choice.
    pub fn as_header(&self, origin: Option<Origin>) -> Result<String> {
        let mut headers = Vec::new();
        for (owner, store) in self.stores().iter() {
            let mut pairs = Vec::new();
            for cookie in store.iter_unexpired() {
                pairs.push(format!("{}={}", cookie.name(), cookie.value()));
            }
            pairs.sort();
            if !pairs.is_empty() && origin.as_ref().is_none_or(|origin| origin == owner) {
                headers.push(pairs.join("; "));
            }
        }
        match headers.as_slice() {
            [] => Err(Error::msg("the server has set no cookie")),
            [header] => Ok(header.clone()),
            _ => Err(Error::msg(
                "several servers have set cookies; name one with `.base_url()`",
            )),
        }
    }

    fn stores(&self) -> MutexGuard<'_, IndexMap<Origin, CookieStore>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes the cookies that a response from `url` sets.
pub fn store(cookies: &mut CookieStore, url: &Url, response: &HeaderMap) {
    for value in response.get_all(SET_COOKIE) {
        // As in a browser, a cookie that is malformed or for another site is ignored.
        let text = String::from_utf8_lossy(value.as_bytes());
        let _ = cookies.parse(&text, url);
    }
}

/// The value of a `Cookie` header, with each cookie that a response from `url` sets or deletes, whatever its path.
pub fn updated_header(header: &str, url: &Url, response: &HeaderMap) -> String {
    let mut pairs: Vec<String> = header.split("; ").map(String::from).collect();
    for value in response.get_all(SET_COOKIE) {
        let Ok(cookie) = Cookie::parse(String::from_utf8_lossy(value.as_bytes()), url) else {
            continue;
        };
        let start = format!("{}=", cookie.name());
        pairs.retain(|pair| !pair.starts_with(&start));
        if !cookie.is_expired() {
            pairs.push(start + cookie.value());
        }
    }
    pairs.sort();
    pairs.join("; ")
}
