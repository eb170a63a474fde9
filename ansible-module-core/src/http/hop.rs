//! A request on its way from address to address, and which credentials go with it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cookie_store::CookieStore;
use reqwest::Method;
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::address::{self, without_query};
use super::cookies;
use super::draft::{Draft, Purpose};
use super::options::UrlOptions;
use super::setup::Setup;
use super::transport::{Body, Outgoing};
use crate::{Error, ErrorContext, Result};

const USER_UNUSED: &str = "url_username was not sent, since the module sends an Authorization header of its own, and a request has only one.";

/// The request as it goes to its present address.
#[derive(Clone)]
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
    purpose: Purpose,
    is_read: bool,
    /// Whether every address so far has had the first one's scheme, host and port.
    at_first_origin: bool,
    /// Whether that holds, and it is the origin that the client's credentials are for.
    is_trusted: bool,
    /// Whether the request is to have the client's session while it is trusted.
    wants_session: bool,
    /// Whether any of the credentials or the author's headers have stayed behind.
    has_withheld: bool,
    /// Whether the author's credentials have taken the place of the task's `url_username`.
    has_unused_user: bool,
}

impl Hop {
    pub fn first(draft: &Draft, setup: &Setup) -> Result<Self> {
        let mut headers = header_map(&setup.headers)?;
        headers.extend(header_map(&draft.headers)?);
        let mut hop = Self {
            method: draft.method.clone(),
            url: address::parse(&draft.url)?,
            shown: draft.url.clone(),
            headers,
            body: draft.body.clone()?,
            cookies: CookieStore::new(),
            held_back: None,
            purpose: draft.purpose,
            is_read: draft.is_read,
            at_first_origin: true,
            is_trusted: true,
            wants_session: false,
            has_withheld: false,
            has_unused_user: false,
        };
        if let Some(jar) = &setup.jar {
            hop.cookies = jar.for_url(&hop.url);
        }

        let base = setup.base_origin()?;
        if base.is_none_or(|base| base == hop.url.origin()) {
            hop.choose_credentials(setup)?;
        } else {
            hop.check_write_is_whole(draft)?;
            hop.has_withheld =
                setup.session.is_some() || setup.options.get_url_username().is_some();
            hop.withhold();
            hop.move_credentials_to_header()?;
        }
        Ok(hop)
    }

    /// The author's header comes first, then the session, and then the task's user.
    fn choose_credentials(&mut self, setup: &Setup) -> Result<()> {
        let mut is_authorized = self.headers.contains_key(header::AUTHORIZATION);
        if let Some(session) = &setup.session {
            let name = session.send_as.header_name();
            self.wants_session = name.is_none_or(|name| !self.headers.contains_key(name));
            is_authorized |= name.is_some_and(|name| header::AUTHORIZATION == name);
        }

        let in_address = self.take_credentials()?;
        let in_options = credentials_of(&setup.options)?;
        if is_authorized {
            self.has_unused_user = in_options.is_some();
            return Ok(());
        }
        if in_address.is_some() && in_options.is_some() && in_address != in_options {
            return Err(Error::msg(
                "the URL has a user and password, and url_username and url_password differ from them; give only one of them",
            ));
        }
        let is_due = in_address.is_some() || setup.options.get_force_basic_auth();
        self.held_back = in_address.or(in_options);
        if is_due {
            self.answer_challenge();
        }
        Ok(())
    }

    /// Without a header that it was given, such as `If-Match`, a write could do what its author did not mean.
    fn check_write_is_whole(&self, draft: &Draft) -> Result<()> {
        for (name, _) in &draft.headers {
            if !self.is_read && !self.goes_anywhere(&name.parse()?) {
                return Err(Error::msg(format!(
                    "the header {name} would stay behind, since the address is not on the server of `base_url`; use a client for that server"
                )));
            }
        }
        Ok(())
    }

    pub fn method(&self) -> &Method {
        &self.method
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    pub fn is_read(&self) -> bool {
        self.is_read
    }

    /// Whether sending it twice does no more than sending it once.
    pub fn is_idempotent(&self) -> bool {
        self.is_read || self.method.is_idempotent()
    }

    pub fn is_get_or_head(&self) -> bool {
        matches!(self.method, Method::GET | Method::HEAD)
    }

    pub fn is_at_first_origin(&self) -> bool {
        self.at_first_origin
    }

    pub fn is_trusted(&self) -> bool {
        self.is_trusted
    }

    pub fn takes_session(&self) -> bool {
        self.wants_session && self.is_trusted
    }

    pub fn has_header(&self, name: HeaderName) -> bool {
        self.headers.contains_key(name)
    }

    pub fn accepts_html(&self) -> bool {
        let mut values = self.headers.get_all(header::ACCEPT).iter();
        values.any(|value| value.to_str().is_ok_and(|types| types.contains("html")))
    }

    pub fn has_withheld_credentials(&self) -> bool {
        self.has_withheld
    }

    pub fn describe(&self) -> String {
        format!("{} {}", self.method, self.shown)
    }

    /// Adds to a server's refusal which credentials the request has lacked.
    pub fn explain_denial(&self, mut error: Error) -> Error {
        if self.has_withheld {
            let origin = self.url.origin().ascii_serialization();
            return error.context(format!(
                "the request went to {origin}, and the credentials stayed behind, since that is another address"
            ));
        }
        if self.has_unused_user {
            error.details.advice.get_or_insert(USER_UNUSED);
        }
        error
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
            with_identity: self.is_trusted,
        })
    }

    pub fn store_cookies(&mut self, response: &HeaderMap) {
        cookies::store(&mut self.cookies, &self.url, response);
    }

    pub fn mask_cookies(&self) {
        cookies::mask_credentials(&self.cookies);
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

    /// Whether a 401 with these headers asks for the task's user and password, which have not been sent.
    pub fn can_answer_challenge(&self, response: &HeaderMap) -> bool {
        let mut challenges = response.get_all(header::WWW_AUTHENTICATE).iter();
        self.held_back.is_some() && challenges.any(asks_for_basic)
    }

    pub fn answer_challenge(&mut self) {
        if let Some(credentials) = self.held_back.take() {
            self.headers.insert(header::AUTHORIZATION, credentials);
        }
    }

    pub fn become_get(&mut self) {
        self.method = Method::GET;
        self.is_read = true;
        self.body = None;
        self.headers.remove(header::CONTENT_TYPE);
        self.headers.remove(header::CONTENT_LENGTH);
    }

    pub fn stays_at_origin(&self, next: &Url) -> bool {
        self.at_first_origin && next.origin() == self.url.origin()
    }

    /// Moves on to an address that the server has named.
    pub fn go_to(&mut self, next: Url) -> Result<()> {
        let leaves_tls = self.url.scheme() == "https" && next.scheme() == "http";
        if leaves_tls && self.purpose != Purpose::CheckedFile {
            let next = without_query(&next);
            return Err(Error::msg(format!(
                "the server leads from https to {next}, where anyone on the way could change the answer"
            )));
        }
        if next.origin() != self.url.origin() {
            self.at_first_origin = false;
            self.cookies.clear();
            self.withhold();
        }
        self.url = next;
        self.url.set_fragment(None);
        self.move_credentials_to_header()?;
        self.shown = without_query(&self.url).into();
        Ok(())
    }

    /// Leaves behind whatever may be a credential.
    fn withhold(&mut self) {
        self.has_withheld |= self.held_back.take().is_some() || self.takes_session();
        self.is_trusted = false;
        for (name, value) in &std::mem::take(&mut self.headers) {
            if self.goes_anywhere(name) {
                self.headers.append(name, value.clone());
            } else {
                self.has_withheld = true;
            }
        }
    }

    /// `Proxy-Authorization` does, since the transport gives it to the proxy alone.
    fn goes_anywhere(&self, name: &HeaderName) -> bool {
        let describes_body = name == header::CONTENT_TYPE && self.body.is_some();
        describes_body || name == header::ACCEPT || name == header::PROXY_AUTHORIZATION
    }

    fn move_credentials_to_header(&mut self) -> Result<()> {
        if let Some(value) = self.take_credentials()? {
            self.headers.entry(header::AUTHORIZATION).or_insert(value);
        }
        Ok(())
    }

    /// Takes the user and password out of the address.
    fn take_credentials(&mut self) -> Result<Option<HeaderValue>> {
        match address::take_credentials(&mut self.url) {
            Some((user, password)) => Ok(Some(basic(&user, &password).parse()?)),
            None => Ok(None),
        }
    }

    /// The server's cookies, after those of the author's own that they do not replace.
    fn cookie_header(&self) -> Option<String> {
        let stored = cookies::for_request(&self.cookies, &self.url);
        if stored.is_empty() {
            return None;
        }

        let mut pairs = Vec::new();
        for own in self.headers.get_all(header::COOKIE) {
            for pair in String::from_utf8_lossy(own.as_bytes()).split(';') {
                let own_name = pair.split('=').next().unwrap_or_default().trim();
                if !own_name.is_empty() && !stored.iter().any(|(name, _)| *name == own_name) {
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

fn credentials_of(options: &UrlOptions) -> Result<Option<HeaderValue>> {
    let Some(user) = options.get_url_username() else {
        return Ok(None);
    };
    let password = match options.get_url_password() {
        Some(password) => password.expose().as_str(),
        None => "",
    };
    Ok(Some(basic(user.as_bytes(), password.as_bytes()).parse()?))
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
