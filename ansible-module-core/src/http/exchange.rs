//! What follows from one request: challenges, sessions, redirects and retries.
//!
//! reqwest's own redirects and retries are off, since they would send our headers and the client
//! certificate to other servers, and turn a write into a `GET`.

use std::fmt::Display;
use std::io;
use std::time::{Duration, Instant, SystemTime};

use reqwest::header::{HeaderMap, LOCATION, RETRY_AFTER};

use super::hop::Hop;
use super::request::Draft;
use super::session::Attached;
use super::transport::{Incoming, Timeout, is_transient};
use super::{Client, Response, SendAs};
use crate::task::trace;
use crate::types::Secret;
use crate::{Error, Result};

const MAX_ATTEMPTS: u32 = 3;
const MAX_REDIRECTS: usize = 10;
/// Each address has its own attempts, so a server that keeps naming new ones needs a limit over all.
const MAX_RETRIES: u32 = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const IDENTITY_UNUSED: &str = "The server did not ask for client_cert during the handshake. If it asks later, as it does for a single path, have it ask for the whole site.";

pub struct Exchange<'a> {
    client: &'a Client,
    pub hop: Hop,
    allowed: Vec<u16>,
    timeout: Timeout,
    pub decompress: bool,
    /// Which attempt at the present address this is, and when it began.
    attempt: u32,
    started: Instant,
    /// How often the request has been repeated, at any address.
    retries: u32,
    /// The session's token, as it was last sent.
    token: Option<Secret<String>>,
}

impl<'a> Exchange<'a> {
    pub fn new(client: &'a Client, mut draft: Draft) -> Result<Self> {
        let mut exchange = Self {
            client,
            allowed: std::mem::take(&mut draft.allowed),
            timeout: draft.timeout,
            decompress: draft.decompress,
            hop: Hop::first(draft, &client.options)?,
            attempt: 1,
            started: Instant::now(),
            retries: 0,
            token: None,
        };
        if let Some(jar) = &client.jar {
            exchange
                .hop
                .replace_cookies(jar.for_url(exchange.hop.url()));
        }
        Ok(exchange)
    }

    /// The final response, with its whole body.
    pub fn response(&mut self) -> Result<Response> {
        loop {
            let incoming = self.open()?;
            match self.read(incoming, |body| Response::read(body, self.decompress)) {
                Ok(response) => {
                    self.attempt = 1;
                    self.retries = 0;
                    return Ok(response);
                }
                Err(error) if is_transient(&error) && self.pause_to_retry(None) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// The final response, whose body is still to be [read](Self::read). A status that is not allowed is an error.
    pub fn open(&mut self) -> Result<Incoming> {
        for _ in 0..=MAX_REDIRECTS {
            self.add_session()?;
            let incoming = self.send_with_retries()?;
            let status = incoming.status();
            let code = status.as_u16();
            let is_accepted = status.is_success() || self.allowed.contains(&code);
            let is_redirect = matches!(code, 301..=303 | 307 | 308) && !is_accepted;
            self.store_cookies(incoming.headers());

            if code == 401 && self.hop.answer_challenge(incoming.headers()) {
                self.trace(status);
            } else if self.renews_session(&incoming)? {
                // The request was not carried out, so it goes again.
            } else if is_redirect && let Some(location) = incoming.headers().get(LOCATION) {
                self.trace(status);
                self.hop
                    .redirect(code, location.as_bytes())
                    .map_err(|error| error.with_field("status", code))?;
            } else if is_accepted {
                return Ok(incoming);
            } else {
                self.trace(status);
                return Err(self.rejection(incoming));
            }
            self.attempt = 1;
        }
        Err(Error::msg(format!("more than {MAX_REDIRECTS} redirects")))
    }

    /// The session if there is one, and if the present address may have it.
    fn session(&self) -> Option<&'a Attached> {
        let session = self.client.session.as_ref()?;
        let base = self.client.base_origin();
        let is_at_base = base.is_none_or(|origin| origin == self.hop.url().origin());
        (is_at_base && self.hop.is_at_origin()).then_some(session)
    }

    fn add_session(&mut self) -> Result<()> {
        if let Some(session) = self.session() {
            self.token = Some(session.add_to(&mut self.hop)?);
        }
        Ok(())
    }

    /// Whether the status rejects the session, and there is now another.
    fn renews_session(&mut self, incoming: &Incoming) -> Result<bool> {
        let status = incoming.status();
        let (Some(session), Some(token)) = (self.session(), &self.token) else {
            return Ok(false);
        };
        if !self.client.rejections.contains(&status.as_u16()) {
            session.note_accepted(token, self.hop.url(), incoming.headers());
            return Ok(false);
        }
        let took = self.started.elapsed();
        if !session.renew(token)? {
            return Ok(false);
        }
        self.trace_with_duration(format_args!("{status}, and so the login above,"), took);
        // They belong to the old session.
        self.hop.replace_cookies(Default::default());
        if let Some(jar) = &self.client.jar {
            jar.clear();
        }
        Ok(true)
    }

    fn store_cookies(&mut self, response: &HeaderMap) {
        if self
            .session()
            .is_some_and(|session| session.send_as == SendAs::Cookies)
        {
            // The session has them. A second copy here would outlive it.
            return;
        }
        self.hop.store_cookies(response);
        if let Some(jar) = &self.client.jar
            && self.hop.is_at_origin()
        {
            jar.store(self.hop.url(), response);
        }
    }

    fn rejection(&self, incoming: Incoming) -> Error {
        let status = incoming.status();
        let mut error = Response::rejection(incoming);
        if status.is_client_error() && !self.hop.is_read() {
            error = error.refused();
        }
        let is_secure = self.hop.url().scheme() == "https" && self.hop.is_at_origin();
        if status == 403 && is_secure && self.client.transport.has_unused_identity() {
            error.details.advice = Some(IDENTITY_UNUSED);
        }
        let lacks_credentials = matches!(status.as_u16(), 401 | 403);
        if lacks_credentials && self.hop.has_withheld_credentials() {
            let origin = self.hop.url().origin().ascii_serialization();
            return error.context(format!(
                "the server sent us on to {origin}, and the credentials stayed behind, since that is another address"
            ));
        }
        error
    }

    /// Has `consume` read the body, and records how the request ended.
    pub fn read<T>(
        &self,
        incoming: Incoming,
        consume: impl FnOnce(Incoming) -> io::Result<T>,
    ) -> io::Result<T> {
        let status = incoming.status();
        let outcome = consume(incoming);
        match &outcome {
            Ok(_) => self.trace(status),
            Err(error) => self.trace(error),
        }
        outcome
    }

    /// Waits until another attempt is due. Returns false at once if there is to be none.
    pub fn pause_to_retry(&mut self, asked: Option<Duration>) -> bool {
        self.hop.is_read() && self.pause(asked)
    }

    /// The same for a request that may be repeated, whatever its kind.
    fn pause(&mut self, asked: Option<Duration>) -> bool {
        let pause = asked.unwrap_or(FIRST_PAUSE * self.attempt);
        let longest_pause = Duration::from_secs(self.client.options.get_timeout().into());
        let is_spent = self.attempt >= MAX_ATTEMPTS || self.retries >= MAX_RETRIES;
        if is_spent || pause > longest_pause {
            return false;
        }
        std::thread::sleep(pause);
        self.attempt += 1;
        self.retries += 1;
        true
    }

    fn send_with_retries(&mut self) -> Result<Incoming> {
        loop {
            self.started = Instant::now();
            let request = self.hop.outgoing()?;
            match self.client.transport.send(request, self.timeout) {
                Ok(incoming) => {
                    let status = incoming.status();
                    let may_be_repeated = match status.as_u16() {
                        code if self.allowed.contains(&code) => false,
                        // It was not carried out, so even a write is safe.
                        429 => true,
                        502..=504 => self.hop.is_read(),
                        _ => false,
                    };
                    let took = self.started.elapsed();
                    if !may_be_repeated || !self.pause(retry_after(incoming.headers())) {
                        return Ok(incoming);
                    }
                    self.trace_with_duration(status, took);
                }
                Err(error) => {
                    self.trace(&error);
                    if !is_transient(&error) || !self.pause_to_retry(None) {
                        return Err(error.into());
                    }
                }
            }
        }
    }

    fn trace(&self, outcome: impl Display) {
        self.trace_with_duration(outcome, self.started.elapsed());
    }

    fn trace_with_duration(&self, outcome: impl Display, took: Duration) {
        let request = self.hop.describe();
        trace::record(format_args!("{request}: {outcome} in {took:.1?}"));
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?;
    if let Ok(seconds) = text.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(text).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}
