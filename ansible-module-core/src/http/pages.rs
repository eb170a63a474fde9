//! Going from page to page, by `Link: <..>; rel="next"` or by a query parameter.

use std::collections::HashSet;

use url::Url;

use super::exchange::Exchange;
use super::hop::without_query;
use super::{Response, address, link};
use crate::{ErrorContext, Result};

/// The pages of a listing, from [`Request::pages`](super::Request::pages). It ends after an error.
#[must_use = "no page is requested until you iterate"]
pub struct Pages<'a> {
    next: Option<Result<Exchange<'a>>>,
    visited: HashSet<Url>,
}

impl<'a> Pages<'a> {
    pub(super) fn new(first: Result<Exchange<'a>>) -> Self {
        Self {
            next: Some(first),
            visited: HashSet::new(),
        }
    }

    fn fetch(&mut self, mut exchange: Exchange<'a>) -> Result<Response> {
        let doing = exchange.hop.describe();
        self.visited.insert(exchange.hop.url().clone());
        let response = exchange.response().context(&doing)?;

        if let Some(target) = response.header_values("link").find_map(link::next) {
            let next = self.follow(exchange, target);
            self.next = Some(next.context("cannot get the next page").context(doing));
        }
        Ok(response)
    }

    fn follow(&self, mut exchange: Exchange<'a>, target: &str) -> Result<Exchange<'a>> {
        exchange.hop.turn_page(target)?;
        let url = exchange.hop.url();
        if self.visited.contains(url) {
            let url = without_query(url);
            return Err(format!("the pages form a loop, back to {url}").into());
        }
        Ok(exchange)
    }
}

impl Iterator for Pages<'_> {
    type Item = Result<Response>;

    fn next(&mut self) -> Option<Result<Response>> {
        match self.next.take()? {
            Ok(exchange) => Some(self.fetch(exchange)),
            Err(error) => Some(Err(error)),
        }
    }
}

/// `read` gives the parameter's value for the next page.
pub fn by_parameter(
    mut exchange: Exchange<'_>,
    parameter: &str,
    read: &mut dyn FnMut(&Response) -> Result<Option<String>>,
) -> Result<()> {
    let mut asked = HashSet::new();
    let mut page = exchange.response()?;
    while let Some(value) = read(&page)? {
        let next = address::with_parameter(exchange.hop.url(), parameter, &value);
        if !asked.insert(value) {
            return Err(format!("the pages form a loop, back to an earlier `{parameter}`").into());
        }
        exchange.hop.turn_page(&next)?;

        let following = exchange.response().context("cannot get the next page")?;
        // Some servers send empty pages, each with a new cursor in a header.
        if following.bytes() == page.bytes() && page.has_content() {
            return Err(format!(
                "the server sent the same page again; does it know the parameter `{parameter}`?"
            )
            .into());
        }
        page = following;
    }
    Ok(())
}
