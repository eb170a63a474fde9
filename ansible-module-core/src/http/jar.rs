//! The cookies that a client keeps between its requests.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie_store::CookieStore;
use indexmap::IndexMap;
use reqwest::header::{HeaderMap, SET_COOKIE};
use url::{Origin, Url};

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

    /// All of them, as the value of a `Cookie` header.
    pub fn as_header(&self) -> String {
        let mut pairs = Vec::new();
        for store in self.stores().values() {
            for cookie in store.iter_unexpired() {
                pairs.push(format!("{}={}", cookie.name(), cookie.value()));
            }
        }
        pairs.sort();
        pairs.join("; ")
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
