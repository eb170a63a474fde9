//! Seeing one request through: send it, have the answer judged, and act on that.
//!
//! reqwest's own redirects and retries are off, since they would send our headers and the client
//! certificate to other servers, and turn a write into a `GET`.

use std::fmt::Display;
use std::io;
use std::time::Instant;

use super::address::{self, without_query};
use super::decision::{End, Situation, Step};
use super::draft::{Draft, Purpose};
use super::hop::Hop;
use super::response::Response;
use super::retries::{self, Retries};
use super::session::{Attached, SendAs};
use super::setup::Setup;
use super::transport::{Incoming, is_transient};
use super::{cookies, kind};
use crate::task::session::{Held, Renewal};
use crate::{Error, Result};

const MAX_REDIRECTS: usize = 10;
const IDENTITY_UNUSED: &str = "The server did not ask for client_cert during the handshake. If it asks later, as it does for a single path, have it ask for the whole site.";

pub struct Exchange<'a> {
    setup: &'a Setup,
    draft: Draft,
    /// The request before any redirect. After a new login it starts again from here.
    asked: Hop,
    hop: Hop,
    is_redirected: bool,
    retries: Retries,
    /// When the latest attempt began.
    started: Instant,
    /// The session's token, as it was last sent.
    sent: Option<Held>,
}

impl<'a> Exchange<'a> {
    pub fn new(setup: &'a Setup, draft: Draft) -> Result<Self> {
        let hop = Hop::first(&draft, setup)?;
        Ok(Self {
            setup,
            draft,
            asked: hop.clone(),
            hop,
            is_redirected: false,
            retries: Retries::new(setup.options.get_timeout()),
            started: Instant::now(),
            sent: None,
        })
    }

    pub fn hop(&self) -> &Hop {
        &self.hop
    }

    /// The final response, with its whole body.
    pub fn response(&mut self) -> Result<Response> {
        loop {
            let answer = self.open()?;
            match self.read(answer, Response::read) {
                Ok(response) => return Ok(response),
                Err(error) if !is_transient(&error) => return Err(error.into()),
                Err(error) => {
                    if !self.pause_to_retry() {
                        return Err(error.into());
                    }
                }
            }
        }
    }

    /// The final response, whose body is still to be [read](Self::read). A status that is not allowed is an error.
    pub fn open(&mut self) -> Result<Incoming> {
        let mut detours = 0;
        while detours <= MAX_REDIRECTS {
            let mut answer = self.send()?;
            self.adjust_pace(&answer);
            let step = self.situation().decide(&mut answer);
            self.learn_from(&answer, &step);

            let status = answer.status();
            match step {
                Step::End(end) => return self.end(end, answer),
                Step::Repeat(pause) => {
                    self.trace(status);
                    self.retries.wait(pause);
                    continue;
                }
                Step::AnswerChallenge => {
                    self.trace(status);
                    self.hop.answer_challenge();
                }
                Step::Follow { to, as_get } => {
                    self.trace(status);
                    if as_get {
                        self.hop.become_get();
                    }
                    self.is_redirected = true;
                    let moved = self.hop.go_to(to);
                    moved.map_err(|error| error.with_field("status", status.as_u16()))?;
                }
                Step::LogInAgain { otherwise } => {
                    if !self.log_in_again(&answer)? {
                        return self.end(otherwise, answer);
                    }
                }
            }
            detours += 1;
            self.retries.count_attempts_anew();
        }
        Err(Error::msg(format!("more than {MAX_REDIRECTS} redirects")))
    }

    /// Has `consume` read the body, unpacked if it is told so, and records how the request ended.
    pub fn read<T>(
        &self,
        mut answer: Incoming,
        consume: impl FnOnce(Incoming, bool) -> io::Result<T>,
    ) -> io::Result<T> {
        if self.draft.purpose == Purpose::UncheckedFile {
            answer.require_marked_end();
        }
        let status = answer.status();
        let unpacks = self.unpacks(&mut answer);
        let outcome = consume(answer, unpacks);
        match &outcome {
            Ok(_) => self.trace(status),
            Err(error) => self.trace(error),
        }
        outcome
    }

    /// After a broken connection, waits until another attempt is due. Returns false at once if there is to be none.
    pub fn pause_to_retry(&mut self) -> bool {
        match self.retries.next(None) {
            Some(pause) if self.hop.is_read() => {
                self.retries.wait(pause);
                true
            }
            _ => false,
        }
    }

    /// Makes this the request for another page.
    pub fn turn_page(&mut self, target: &str) -> Result<()> {
        let next = address::resolve(self.hop.url(), target.as_bytes())?;
        if !self.hop.is_get_or_head() && !self.hop.stays_at_origin(&next) {
            let next = without_query(&next);
            return Err(format!("{next} is on another server, which gets no request body").into());
        }
        self.hop.go_to(next)?;
        self.asked = self.hop.clone();
        self.is_redirected = false;
        self.retries = Retries::new(self.setup.options.get_timeout());
        Ok(())
    }

    /// Gets the head of an answer from the present address.
    fn send(&mut self) -> Result<Incoming> {
        loop {
            self.setup.pace.wait_for_turn();
            self.add_session()?;
            self.started = Instant::now();
            let error = match self
                .setup
                .transport
                .send(self.hop.outgoing()?, self.draft.timeout)
            {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            self.trace(&error);
            if !is_transient(&error) || !self.pause_to_retry() {
                return Err(error.into());
            }
        }
    }

    fn situation(&self) -> Situation<'_> {
        Situation {
            setup: self.setup,
            asked: &self.asked,
            hop: &self.hop,
            is_redirected: self.is_redirected,
            file_name: &self.draft.file_name,
            allowed: &self.draft.allowed,
            retries: &self.retries,
        }
    }

    fn adjust_pace(&mut self, answer: &Incoming) {
        let pace = &self.setup.pace;
        let status = answer.status().as_u16();
        if status == 429 && !self.draft.allowed.contains(&status) {
            // The server is at work, and this request has only lost to those of other threads.
            if pace.has_succeeded_since(self.retries.since()) {
                self.retries.count_attempts_anew();
            }
            if let Some(pause) = self.retries.pause(retries::asked(answer.headers())) {
                pace.slow_down(self.started, pause);
            }
        } else if status != 429 && status < 500 {
            pace.note_success();
        }
    }

    /// The session if there is one, and if the present address may have it.
    fn session(&self) -> Option<&'a Attached> {
        let session = self.setup.session.as_ref()?;
        self.hop.takes_session().then_some(session)
    }

    fn add_session(&mut self) -> Result<()> {
        let Some(session) = self.session() else {
            return Ok(());
        };
        let held = session.logged_in.current()?;
        let token = &held.token;
        match session.send_as {
            SendAs::Bearer => self
                .hop
                .set_header("Authorization", &format!("Bearer {token}"))?,
            SendAs::Header(name) => self.hop.set_header(name, token)?,
            SendAs::Cookies => {
                let cookies = cookies::from_token(token, self.hop.url());
                self.hop.replace_cookies(cookies);
            }
        }
        self.sent = Some(held);
        Ok(())
    }

    /// Keeps the answer's cookies, and notes that the session works.
    fn learn_from(&mut self, answer: &Incoming, step: &Step) {
        if matches!(step, Step::LogInAgain { .. }) {
            return;
        }
        let headers = answer.headers();
        if let (Some(session), Some(sent)) = (self.session(), &self.sent) {
            if matches!(step, Step::End(_)) {
                session.logged_in.note_accepted(sent);
            }
            if session.send_as == SendAs::Cookies {
                // A second copy in the jar would outlive the session.
                return session.update_cookies(sent, self.hop.url(), headers);
            }
        }
        self.hop.store_cookies(headers);
        if let Some(jar) = &self.setup.jar
            && self.hop.is_at_first_origin()
        {
            jar.store(self.hop.url(), headers);
            self.hop.mask_cookies();
        }
    }

    /// Returns whether there is another session, with which the request now starts again.
    fn log_in_again(&mut self, answer: &Incoming) -> Result<bool> {
        let (Some(session), Some(sent)) = (&self.setup.session, &self.sent) else {
            return Ok(false);
        };
        let renewal = session.logged_in.renew_if_proven(sent)?;
        if renewal == Renewal::Pointless {
            return Ok(false);
        }
        self.trace(format_args!("{}, and so the login above,", answer.status()));

        // The cookies belong to the old session.
        if let Some(jar) = &self.setup.jar
            && renewal == Renewal::LoggedInAgain
        {
            jar.clear();
        }
        self.asked.replace_cookies(Default::default());
        self.hop = self.asked.clone();
        self.is_redirected = false;
        Ok(true)
    }

    fn end(&self, end: End, answer: Incoming) -> Result<Incoming> {
        let status = answer.status();
        match end {
            End::Deliver => Ok(answer),
            End::Reject => {
                self.trace(status);
                Err(self.rejection(answer))
            }
            End::Fail(error) => {
                self.trace(status);
                Err(error.with_field("status", status.as_u16()))
            }
        }
    }

    fn rejection(&self, answer: Incoming) -> Error {
        let status = answer.status();
        // The body may quote them.
        self.hop.mask_cookies();
        let mut error = Response::rejection(answer);
        if status.is_client_error() && !self.hop.is_read() {
            error = error.refused_with(status.as_u16());
        }
        let is_secure = self.hop.url().scheme() == "https" && self.hop.is_trusted();
        if status == 403 && is_secure && self.setup.transport.has_unused_identity() {
            error.details.advice = Some(IDENTITY_UNUSED);
        }
        if matches!(status.as_u16(), 401 | 403) {
            return self.hop.explain_denial(error);
        }
        error
    }

    fn unpacks(&self, answer: &mut Incoming) -> bool {
        if let Some(decompress) = self.draft.decompress {
            return decompress;
        }
        let content_type = answer.content_type();
        // An API may describe an archive at an address that ends in its name.
        let is_description = self.draft.purpose == Purpose::Answer && content_type.contains("json");
        if !answer.is_packed() || is_description {
            return true;
        }
        let names = [
            self.asked.url().path(),
            self.hop.url().path(),
            &self.draft.file_name,
        ];
        !kind::is_gzip_file(names, &content_type, &answer.peek(kind::START_SIZE))
    }

    fn trace(&self, outcome: impl Display) {
        let (request, took) = (self.hop.describe(), self.started.elapsed());

        self.setup
            .recorder
            .record(format_args!("{request}: {outcome} in {took:.1?}"));
    }
}
