//! Cookies, by RFC 6265: those that a client keeps between its requests, and those that are a session's token.

use std::cmp::Reverse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie_store::{Cookie, CookieDomain, CookieStore};
use indexmap::IndexMap;
use reqwest::header::{HeaderMap, SET_COOKIE};
use url::{Origin, Url};

use crate::mask::{self, Secrets};
use crate::task::session::cookie_values;
use crate::{Error, Result};

/// In a token, this follows a cookie whose path is not `/`. So it was in RFC 2965, and the token is still a `Cookie` header.
const PATH_MARK: &str = "$Path=";

/// A cookie with one of these in its name may be a credential.
const CREDENTIAL_NAMES: [&str; 9] = [
    "auth", "csrf", "jwt", "key", "sess", "sid", "ticket", "token", "xsrf",
];
/// So may one with a value of this length, under any name.
const CREDENTIAL_LENGTH: usize = 32;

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

    /// Those of one origin, as a session's token. Without one named, there must be no choice.
    pub fn as_token(&self, origin: Option<Origin>) -> Result<String> {
        let mut tokens = Vec::new();
        for (owner, store) in self.stores().iter() {
            let token = to_token(store);
            if !token.is_empty() && origin.as_ref().is_none_or(|origin| origin == owner) {
                tokens.push(token);
            }
        }
        match tokens.as_slice() {
            [] => Err(Error::msg("the server has set no cookie")),
            [token] => Ok(token.clone()),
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
        insert(cookies, url, &String::from_utf8_lossy(value.as_bytes()));
    }
}

/// As in a browser, a cookie that is malformed or for another site is ignored.
fn insert(cookies: &mut CookieStore, url: &Url, set_cookie: &str) {
    if let Ok(mut cookie) = Cookie::parse(set_cookie, url)
        && let Ok(host) = CookieDomain::host_only(url)
    {
        // A store serves one origin, so a token need not hold the domain.
        cookie.domain = host;
        let _ = cookies.insert(cookie.into_owned(), url);
    }
}

/// Has the running task mask those that may be a credential. Another, such as a user's name, would garble its result.
pub fn mask_credentials(cookies: &CookieStore) {
    let mut secrets = Secrets::default();
    for cookie in cookies.iter_unexpired() {
        let (name, value) = cookie.name_value();
        let lower_case = name.to_ascii_lowercase();
        let is_named_so = CREDENTIAL_NAMES
            .iter()
            .any(|part| lower_case.contains(part));
        if is_named_so || cookie.http_only() == Some(true) || value.len() >= CREDENTIAL_LENGTH {
            secrets.add(&cookie_values::of(&format!("{name}={value}")).into());
        }
    }
    mask::learn(secrets);
}

/// The names and values for a request to `url`.
pub fn for_request<'a>(cookies: &'a CookieStore, url: &Url) -> Vec<(&'a str, &'a str)> {
    let cookies = in_order(cookies.matches(url));
    cookies.iter().map(|cookie| cookie.name_value()).collect()
}

pub fn to_token(cookies: &CookieStore) -> String {
    let mut parts = Vec::new();
    for cookie in in_order(cookies.iter_unexpired().collect()) {
        let (name, value) = cookie.name_value();
        parts.push(match cookie.path.as_ref() {
            "/" => format!("{name}={value}"),
            path => format!("{name}={value}; {PATH_MARK}{path}"),
        });
    }
    parts.join("; ")
}

/// The cookies of a token, for the origin of `url`.
pub fn from_token(token: &str, url: &Url) -> CookieStore {
    let mut cookies = CookieStore::new();
    let mut parts = token.split(';').map(str::trim).peekable();
    while let Some(pair) = parts.next() {
        let mut path = "/";
        if let Some(mark) = parts.next_if(|part| part.starts_with(PATH_MARK)) {
            path = &mark[PATH_MARK.len()..];
        }
        insert(&mut cookies, url, &format!("{pair}; Path={path}"));
    }
    cookies
}

/// Of two cookies with one name a server takes the first, which must be the one with the longer path.
fn in_order<'a>(mut cookies: Vec<&'a Cookie<'static>>) -> Vec<&'a Cookie<'static>> {
    cookies.sort_by_key(|&cookie| (Reverse(cookie.path.len()), cookie.name(), &*cookie.path));
    cookies
}
