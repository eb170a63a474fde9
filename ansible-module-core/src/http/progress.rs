//! Noticing a listing that will never end.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::response::Response;
use crate::{Error, Result, Value};

const MAX_PAGES: usize = 100_000;
const MAX_SIZE: usize = 1 << 30;
/// A server that filters each page after reading it sends many empty ones.
const MAX_IDLE_PAGES: usize = 1000;

#[derive(Default)]
pub struct Progress {
    pages: usize,
    size: usize,
    /// How many pages in a row have had nothing new.
    idle_pages: usize,
    /// The hash of what each page has listed.
    seen: HashSet<u64>,
    /// The hash of the last page's whole body.
    previous: Option<u64>,
}

impl Progress {
    pub fn note(&mut self, page: &Response) -> Result<()> {
        self.note_body(page.bytes(), page.json().ok())
    }

    fn note_body(&mut self, body: &[u8], json: Option<Value>) -> Result<()> {
        self.pages += 1;
        self.size += body.len();
        if self.pages > MAX_PAGES || self.size > MAX_SIZE {
            return Err(Error::msg(format!(
                "the server sent more than a listing may have, which is {MAX_PAGES} pages and {} GiB",
                MAX_SIZE >> 30
            )));
        }

        let mut hasher = DefaultHasher::new();
        body.hash(&mut hasher);
        let whole = hasher.finish();
        let is_as_previous = self.previous.replace(whole) == Some(whole);

        let mut outline = Outline::default();
        match json {
            Some(json) => outline.add(&json),
            None => outline.has_blank = body.trim_ascii().is_empty(),
        }
        let listed = if outline.has_items || outline.has_blank {
            outline.hasher.finish()
        } else {
            whole
        };
        if self.seen.insert(listed) {
            self.idle_pages = 0;
            return Ok(());
        }

        // Beside an empty list, a full one may be the page's warnings or links.
        let may_be_empty = outline.has_blank && !(outline.has_items && is_as_previous);
        if !may_be_empty {
            return Err(Error::msg("the server sent the same page again"));
        }
        self.idle_pages += 1;
        if self.idle_pages >= MAX_IDLE_PAGES {
            return Err(Error::msg(format!(
                "the server sent {MAX_IDLE_PAGES} pages in a row with nothing new"
            )));
        }
        Ok(())
    }
}

/// A page's keys and lists, without the values beside them, such as a cursor or the time.
#[derive(Default)]
struct Outline {
    hasher: DefaultHasher,
    has_items: bool,
    /// Whether it has what may be an empty list.
    has_blank: bool,
}

impl Outline {
    fn add(&mut self, value: &Value) {
        match value {
            Value::List(items) if !items.is_empty() => {
                self.has_items = true;
                value.to_string().hash(&mut self.hasher);
            }
            Value::Dict(entries) if !entries.is_empty() => {
                for (key, entry) in entries {
                    key.hash(&mut self.hasher);
                    self.add(entry);
                }
            }
            Value::List(_) | Value::Dict(_) | Value::Null => self.has_blank = true,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_that_are_all_new_end_at_the_limit() {
        let mut progress = Progress::default();
        for number in 0..100_000 {
            progress
                .note_body(format!("page {number}").as_bytes(), None)
                .unwrap();
        }
        let error = progress.note_body(b"one more", None).unwrap_err();
        assert!(error.to_string().contains("100000 pages"), "{error}");
    }
}
