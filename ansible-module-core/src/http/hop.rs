//! A request on its way from address to address, and which credentials go with it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cookie_store::CookieStore;
use reqwest::Method;
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use url::{Position, Url};

use super::request::Draft;
use super::transport::{Body, Outgoing};
use super::{UrlOptions, address, jar};
use crate::{Error, ErrorContext, Result};

/// The request as it goes to its present address.
pub struct Hop {
    method: Method,
    url: Url,
    /// The address for debug lines. The author's is as written, since parsing could disguise a secret in it.
    shown: String,
    headers: HeaderMap,
    body: Option<Body>,
    /// What the present origin has set.
    cookies: CookieStore,
    /// The `Authorization` header that waits for the server to ask.
    held_back: Option<HeaderValue>,
    /// Whether every address so far has had the first one's scheme, host and port.
    at_origin: bool,
    /// Whether any of the credentials or the author's headers have stayed behind.
    has_withheld: bool,
    is_read: bool,
}

impl Hop {
    pub fn first(draft: Draft, options: &UrlOptions) -> Result<Self> {
        let mut hop = Self {
            method: draft.method,
            url: address::parse(&draft.url)?,
            shown: draft.url,
            headers: header_map(&draft.headers)?,
            body: draft.body?,
            cookies: CookieStore::new(),
            held_back: None,
            at_origin: true,
            has_withheld: false,
            is_read: draft.is_read,
        };
        hop.move_credentials_to_header()?;

        if let Some(user) = options.get_url_username() {
            let password = match options.get_url_password() {
                Some(password) => password.expose().as_str(),
                None => "",
            };
            hop.held_back = Some(basic(user.as_bytes(), password.as_bytes()).parse()?);
        }
        if options.get_force_basic_auth() {
            hop.send_held_back();
        }
        Ok(hop)
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn is_read(&self) -> bool {
        self.is_read
    }

    pub fn has_withheld_credentials(&self) -> bool {
        self.has_withheld
    }

    pub fn describe(&self) -> String {
        format!("{} {}", self.method, self.shown)
    }

    pub fn outgoing(&self) -> Result<Outgoing<'_>> {
        let mut headers = self.headers.clone();
        if let Some(cookies) = self.cookie_header() {
            headers.insert(header::COOKIE, cookies.parse()?);
        }
        Ok(Outgoing {
            method: &self.method,
            url: &self.url,
            headers,
            body: self.body.as_ref(),
            with_identity: self.at_origin,
        })
    }

    pub fn store_cookies(&mut self, response: &HeaderMap) {
        jar::store(&mut self.cookies, &self.url, response);
    }

    pub fn replace_cookies(&mut self, cookies: CookieStore) {
        self.cookies = cookies;
    }

    /// Sets a header, in place of any of that name.
    pub fn set_header(&mut self, name: &str, value: &str) -> Result<()> {
        self.headers
            .extend(header_map(&[(name.into(), value.into())])?);
        Ok(())
    }

    pub fn is_at_origin(&self) -> bool {
        self.at_origin
    }

    /// Adds the options' user and password if a 401 asks for them. Returns whether it did.
    pub fn answer_challenge(&mut self, response: &HeaderMap) -> bool {
        let mut challenges = response.get_all(header::WWW_AUTHENTICATE).iter();
        challenges.any(asks_for_basic) && self.send_held_back()
    }

    pub fn redirect(&mut self, status: u16, location: &[u8]) -> Result<()> {
        let next = address::resolve(&self.url, location).context("cannot follow the redirect")?;
        if status == 303 && self.method != Method::HEAD {
            self.method = Method::GET;
            self.is_read = true;
            self.body = None;
            self.headers.remove(header::CONTENT_TYPE);
            self.headers.remove(header::CONTENT_LENGTH);
        }

        // Repeating a write as a GET, as browsers do, would report a change that was never made.
        let may_be_repeated = status >= 307 && self.stays_at_origin(&next);
        if !self.is_get_or_head() && !may_be_repeated {
            let next = without_query(&next);
            return Err(Error::msg(format!(
                "the server redirects to {next} ({status}); use that address if it is right"
            )));
        }

        self.go_to(next)?;
        self.shown = without_query(&self.url).into();
        Ok(())
    }

    pub fn turn_page(&mut self, target: &str) -> Result<()> {
        let next = address::resolve(&self.url, target.as_bytes())?;
        if !self.is_get_or_head() && !self.stays_at_origin(&next) {
            let next = without_query(&next);
            return Err(format!("{next} is on another server, which gets no request body").into());
        }
        self.go_to(next)?;
        self.shown = without_query(&self.url).into();
        Ok(())
    }

    fn go_to(&mut self, next: Url) -> Result<()> {
        if next.origin() != self.url.origin() {
            self.at_origin = false;
            self.cookies.clear();
            let headers = std::mem::take(&mut self.headers);
            let had_password = self.held_back.take().is_some();
            self.has_withheld |= had_password || headers.keys().any(|name| name != header::ACCEPT);
            for value in headers.get_all(header::ACCEPT) {
                self.headers.append(header::ACCEPT, value.clone());
            }
        }
        self.url = next;
        self.url.set_fragment(None);
        self.move_credentials_to_header()
    }

    fn is_get_or_head(&self) -> bool {
        matches!(self.method, Method::GET | Method::HEAD)
    }

    fn stays_at_origin(&self, next: &Url) -> bool {
        self.at_origin && next.origin() == self.url.origin()
    }

    fn move_credentials_to_header(&mut self) -> Result<()> {
        if let Some((user, password)) = address::take_credentials(&mut self.url) {
            let value = basic(&user, &password).parse()?;
            self.headers.entry(header::AUTHORIZATION).or_insert(value);
        }
        Ok(())
    }

    fn send_held_back(&mut self) -> bool {
        let Some(credentials) = self.held_back.take() else {
            return false;
        };
        self.headers.insert(header::AUTHORIZATION, credentials);
        true
    }

    /// The server's cookies, after those of the author's own that they do not replace.
    fn cookie_header(&self) -> Option<String> {
        let stored: Vec<(&str, &str)> = self.cookies.get_request_values(&self.url).collect();
        if stored.is_empty() {
            return None;
        }

        let mut pairs = Vec::new();
        for own in self.headers.get_all(header::COOKIE) {
            for pair in String::from_utf8_lossy(own.as_bytes()).split(';') {
                let own_name = pair.split('=').next().unwrap_or_default().trim();
                if !stored.iter().any(|(name, _)| *name == own_name) {
                    pairs.push(pair.trim().to_owned());
                }
            }
        }
        for (name, value) in stored {
            pairs.push(format!("{name}={value}"));
        }
        Some(pairs.join("; "))
    }
}

/// The value of an `Authorization` header for basic authentication.
pub fn basic(user: &[u8], password: &[u8]) -> String {
    let credentials = [user, b":", password].concat();
    format!("Basic {}", STANDARD.encode(credentials))
}

fn asks_for_basic(challenges: &HeaderValue) -> bool {
    let challenges = String::from_utf8_lossy(challenges.as_bytes());
    challenges.split(',').any(|challenge| {
        let scheme = challenge.split_whitespace().next().unwrap_or_default();
        scheme.eq_ignore_ascii_case("basic")
    })
}

fn header_map(headers: &[(String, String)]) -> Result<HeaderMap> {
    let mut map = HeaderMap::new();
    for (text, value) in headers {
        let name: HeaderName = text
            .parse()
            .with_context(|| format!("cannot send the header {text:?}"))?;
        // The value may be a secret, so it is not quoted.
        let value = HeaderValue::from_str(value).ok().with_context(|| {
            format!("the header {text} holds a line break or another control character")
        })?;

        if name == header::AUTHORIZATION {
            map.insert(name, value);
        } else {
            map.append(name, value);
        }
    }
    Ok(map)
}

/// For showing an address that a server has named. Its query often holds a signature, which nobody
/// has marked as a secret.
pub fn without_query(url: &Url) -> &str {
    &url[..Position::AfterPath]
}
