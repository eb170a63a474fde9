//! Going from page to page, by `Link: <..>; rel="next"` or by a query parameter.

use std::collections::HashSet;

use url::Url;

use super::address::{self, without_query};
use super::exchange::Exchange;
use super::link;
use super::progress::Progress;
use super::response::Response;
use crate::{ErrorContext, Result};

/// The pages of a listing, from [`Request::pages`](super::Request::pages). It ends after an error.
#[must_use = "no page is requested until you iterate"]
pub struct Pages<'a> {
    next: Option<Result<Exchange<'a>>>,
    visited: HashSet<Url>,
    progress: Progress,
}

impl<'a> Pages<'a> {
    pub(super) fn new(first: Result<Exchange<'a>>) -> Self {
        Self {
            next: Some(first),
            visited: HashSet::new(),
            progress: Progress::default(),
        }
    }

    fn fetch(&mut self, mut exchange: Exchange<'a>) -> Result<Response> {
        let doing = exchange.hop().describe();
        self.visited.insert(exchange.hop().url().clone());
        let response = exchange.response().context(&doing)?;
        self.progress.note(&response).context(&doing)?;

        let next = self.follow(exchange, &response);
        self.next = next
            .context("cannot get the next page")
            .context(doing)
            .transpose();
        Ok(response)
    }

    /// `None` after the last page.
    fn follow(&self, mut exchange: Exchange<'a>, page: &Response) -> Result<Option<Exchange<'a>>> {
        let Some(target) = next_link(page)? else {
            return Ok(None);
        };
        exchange.turn_page(target)?;
        let url = exchange.hop().url();
        if self.visited.contains(url) {
            let url = without_query(url);
            return Err(format!("the pages form a loop, back to {url}").into());
        }
        Ok(Some(exchange))
    }
}

fn next_link(page: &Response) -> Result<Option<&str>> {
    for header in page.header_values("link") {
        if let Some(target) = link::next(header)? {
            return Ok(Some(target));
        }
    }
    Ok(None)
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
    let mut progress = Progress::default();
    let mut page = exchange.response()?;
    progress.note(&page)?;
    while let Some(value) = read(&page)? {
        let next = address::with_parameter(exchange.hop().url(), parameter, &value);
        if !asked.insert(value) {
            return Err(format!("the pages form a loop, back to an earlier `{parameter}`").into());
        }
        exchange.turn_page(&next)?;

        page = exchange.response().context("cannot get the next page")?;
        if let Err(error) = progress.note(&page) {
            return Err(format!("{error}; does it know the parameter `{parameter}`?").into());
        }
    }
    Ok(())
}
