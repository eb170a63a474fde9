//! Following `Link: <..>; rel="next"` from page to page.

use std::collections::HashSet;

use super::Response;
use super::exchange::Exchange;
use crate::{Error, Result};

/// The pages of a listing, from [`Request::pages`](super::Request::pages). It ends after an error.
#[must_use = "no page is requested until you iterate"]
pub struct Pages<'a> {
    next: Option<Result<Exchange<'a>>>,
    visited: HashSet<String>,
}

impl<'a> Pages<'a> {
    pub(super) fn new(first: Exchange<'a>) -> Self {
        Self {
            next: Some(Ok(first)),
            visited: HashSet::new(),
        }
    }

    fn fetch(&mut self, exchange: Exchange<'a>) -> Result<Response> {
        if !self.visited.insert(exchange.url.clone()) {
            return Err(Error::msg(format!(
                "the pages form a loop: the server links to {} again",
                exchange.url
            )));
        }
        let (response, next) = exchange.page()?;
        self.next = next;
        Ok(response)
    }
}

impl Iterator for Pages<'_> {
    type Item = Result<Response>;

    fn next(&mut self) -> Option<Result<Response>> {
        let exchange = self.next.take()?;
        Some(exchange.and_then(|exchange| self.fetch(exchange)))
    }
}
