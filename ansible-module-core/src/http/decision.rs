//! Deciding what follows from an answer. Nothing here sends a request, sleeps or logs in.

use std::time::Duration;

use reqwest::Method;
use reqwest::header::{LOCATION, RANGE, SET_COOKIE};
use url::Url;

use super::address::{self, without_query};
use super::draft::Purpose;
use super::hop::Hop;
use super::retries::{self, Retries};
use super::setup::Setup;
use super::transport::Incoming;
use super::{kind, sign_in};
use crate::Error;

pub enum Step {
    End(End),
    /// Send it again after this pause.
    Repeat(Duration),
    /// Send it again with the task's user and password.
    AnswerChallenge,
    Follow {
        to: Url,
        as_get: bool,
    },
    /// Start again with a new session. If there is none to be had, end so.
    LogInAgain {
        otherwise: End,
    },
}

pub enum End {
    /// The answer is the one that the author gets.
    Deliver,
    /// Its status is an error.
    Reject,
    Fail(Error),
}

/// How the request has got to the answer.
pub struct Situation<'a> {
    pub setup: &'a Setup,
    /// The request as the author, or the link to a page, has it.
    pub asked: &'a Hop,
    /// The request that has been answered.
    pub hop: &'a Hop,
    pub is_redirected: bool,
    /// What a download is stored as.
    pub file_name: &'a str,
    pub allowed: &'a [u16],
    pub retries: &'a Retries,
}

impl Situation<'_> {
    /// It may peek at the body, which stays whole.
    pub fn decide(&self, answer: &mut Incoming) -> Step {
        let status = answer.status().as_u16();
        let is_allowed = self.allowed.contains(&status);

        if status == 401 && self.hop.can_answer_challenge(answer.headers()) {
            return Step::AnswerChallenge;
        }
        if self.rejects_session(status) {
            let otherwise = if is_allowed {
                End::Deliver
            } else {
                End::Reject
            };
            return Step::LogInAgain { otherwise };
        }
        if answer.status().is_success() {
            return self.after_success(answer);
        }
        if is_allowed {
            return Step::End(End::Deliver);
        }
        if matches!(status, 301..=303 | 307 | 308) {
            return self.after_redirect(answer);
        }
        match self.pause_to_repeat(answer) {
            Some(pause) => Step::Repeat(pause),
            None => Step::End(End::Reject),
        }
    }

    /// Whether this is the `GET` after a write that was answered 303, and so may have been carried out.
    fn follows_write(&self) -> bool {
        !self.asked.is_read() && self.hop.is_read()
    }

    fn rejects_session(&self, status: u16) -> bool {
        self.hop.takes_session() && self.setup.rejections.contains(&status) && !self.follows_write()
    }

    fn pause_to_repeat(&self, answer: &Incoming) -> Option<Duration> {
        let asked = retries::asked(answer.headers());
        let is_safe = match answer.status().as_u16() {
            // Some servers say this after part of the work.
            429 => self.hop.is_idempotent() || asked.is_some(),
            502..=504 => self.hop.is_read(),
            _ => false,
        };
        if is_safe {
            self.retries.next(asked)
        } else {
            None
        }
    }

    fn after_redirect(&self, answer: &Incoming) -> Step {
        let status = answer.status().as_u16();
        let Some(location) = answer.headers().get(LOCATION) else {
            return Step::End(End::Reject);
        };
        let to = match address::resolve(self.hop.url(), location.as_bytes()) {
            Ok(to) => to,
            Err(error) => return Step::End(End::Fail(error.context("cannot follow the redirect"))),
        };

        // A `GET` is judged by where it ends, since it may pass through a sign-in and come back.
        let cannot_pass_through =
            !self.asked.is_read() || (self.hop.takes_session() && !self.hop.is_get_or_head());
        if cannot_pass_through && sign_in::is_address(self.asked.url(), &to) {
            return self.at_sign_in(&to);
        }
        if self.hop.is_get_or_head() || (status >= 307 && self.hop.stays_at_origin(&to)) {
            return Step::Follow { to, as_get: false };
        }
        if status == 303 || self.is_form_login(answer, &to) {
            return Step::Follow { to, as_get: true };
        }

        // Repeating a write as a GET, as browsers do, would report a change that was never made.
        let to = without_query(&to);
        fail(format!(
            "the server redirects to {to} ({status}); use that address if it is right"
        ))
    }

    /// Whether a 302 says that the login is done, and not that the address has moved.
    fn is_form_login(&self, answer: &Incoming, to: &Url) -> bool {
        let from = self.hop.url();
        let is_respelt = from.path().trim_end_matches('/') == to.path().trim_end_matches('/');
        let has_moved = is_respelt && without_query(from) != without_query(to);
        let gives_cookie = self.setup.jar.is_some() && answer.headers().contains_key(SET_COOKIE);
        let is_login = gives_cookie || sign_in::ends_in_name(from.path());
        let is_form = self.hop.method() == Method::POST && self.hop.is_read();
        answer.status() == 302 && is_form && is_login && !has_moved
    }

    fn after_success(&self, answer: &mut Incoming) -> Step {
        let is_file = self.hop.purpose() != Purpose::Answer;
        let status = answer.status().as_u16();
        if is_file && !matches!(status, 200 | 203 | 206) {
            return Step::End(End::Reject);
        }
        // A rejection would quote the body, which is the file's content.
        if is_file && status == 206 && !self.hop.has_header(RANGE) {
            return fail(
                "the server answered 206 Partial Content, and not with the whole file".into(),
            );
        }

        // Otherwise the author may well want the sign-in page, as for a token in its form.
        let must_be_signed_in = is_file || self.follows_write() || self.asked.takes_session();
        if self.is_redirected && must_be_signed_in {
            let start = answer.peek(kind::START_SIZE);
            if kind::is_web_page(&answer.content_type(), &start) {
                return self.after_redirect_to_page(answer);
            }
        }
        self.deliver_unless_stray_page(answer)
    }

    /// Many servers answer any unknown address with their start page, which must not replace a program or an archive.
    fn deliver_unless_stray_page(&self, answer: &mut Incoming) -> Step {
        let wants_page = kind::names_web_page(self.file_name)
            || kind::names_web_page(self.asked.url().path())
            || self.asked.accepts_html();
        if self.hop.purpose() != Purpose::UncheckedFile || wants_page {
            return Step::End(End::Deliver);
        }
        let start = answer.peek(kind::START_SIZE);
        if !kind::is_surely_web_page(&answer.content_type(), &start) {
            return Step::End(End::Deliver);
        }
        let page = without_query(self.hop.url());
        fail(format!(
            "{page} is a web page, and not the file, so check the address. To store a page, give it a name that ends in .html"
        ))
    }

    fn after_redirect_to_page(&self, answer: &mut Incoming) -> Step {
        let (asked, reached) = (self.asked.url(), self.hop.url());
        let page = answer.peek(sign_in::SEARCHED_SIZE);
        // After a POST that has worked, a form may ask for the new object's password.
        let is_form = self.asked.is_idempotent() && sign_in::is_form(asked, reached, &page);
        if is_form || sign_in::is_address(asked, reached) {
            return self.at_sign_in(reached);
        }
        if self.follows_write() {
            let page = without_query(reached);
            return fail(format!(
                "the server answered 303 with the web page {page}, which does not show whether it has made the change"
            ));
        }
        self.deliver_unless_stray_page(answer)
    }

    fn at_sign_in(&self, page: &Url) -> Step {
        let page = without_query(page);
        let mut error = Error::msg(format!(
            "the server redirects to a sign-in page, {page}, so it has not accepted the credentials"
        ));
        if !self.asked.is_read() {
            error = error.refused();
        }
        if self.asked.takes_session() {
            Step::LogInAgain {
                otherwise: End::Fail(error),
            }
        } else {
            Step::End(End::Fail(error))
        }
    }
}

fn fail(message: String) -> Step {
    Step::End(End::Fail(Error::msg(message)))
}
