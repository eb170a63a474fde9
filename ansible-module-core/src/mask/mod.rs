//! Finding secrets in text, in any of the forms that they commonly take, and hiding them.

mod decode;
mod patterns;
mod secrets;
mod url;

use std::ops::Range;

use crate::value::python;
use crate::{Dict, Value};
use patterns::Patterns;
pub use secrets::Secrets;

pub const HIDDEN: &str = "********";
/// What Python modules put in place of a value that is a secret in its entirety.
pub const HIDDEN_VALUE: &str = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER";

/// How many escapings, one inside the other, a secret is found through.
const MAX_ESCAPINGS: usize = 3;
/// Escaping makes a byte at most this many times as long, as in `\\u0001`.
const MAX_GROWTH: usize = 8;

pub struct Masker {
    plain: Patterns,
    base64: Patterns,
}

impl Masker {
    pub fn new(secrets: &Secrets) -> Self {
        let plain = secrets.spellings();
        let base64 = plain
            .iter()
            .flat_map(|secret| decode::base64_forms(secret))
            .collect();
        Self {
            plain: Patterns::new(plain),
            base64: Patterns::new(base64),
        }
    }

    /// Where secrets stand in the text: in order, with those that overlap merged.
    pub fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found = self.find_through(text, MAX_ESCAPINGS);
        found.extend(url::passwords(text));
        if let Some(view) = (self.plain.longest() > 0)
            .then(|| decode::unwrapped(text))
            .flatten()
        {
            found.extend(
                self.find_through(&view.text, 0)
                    .into_iter()
                    .map(|range| view.source_of(range)),
            );
        }
        found.sort_unstable_by_key(|range| (range.start, range.end));
        found.dedup_by(|next, merged| {
            let overlaps = next.start < merged.end;
            if overlaps {
                merged.end = merged.end.max(next.end);
            }
            overlaps
        });
        found
    }

    fn find_through(&self, text: &[u8], escapings: usize) -> Vec<Range<usize>> {
        let mut found = self.plain.find(text);
        found.extend(decode::whole_base64_words(text, self.base64.find(text)));
        if escapings > 0 && self.plain.longest() > 0 {
            for view in decode::views(text) {
                let inner = self.find_through(&view.text, escapings - 1);
                found.extend(inner.into_iter().map(|range| view.source_of(range)));
            }
        }
        found
    }

    pub fn text(&self, text: &str) -> String {
        self.excerpt(text.as_bytes(), usize::MAX)
    }

    /// How far past a cut the text must be read to recognise a secret that the cut would split.
    pub fn lookahead(&self) -> usize {
        self.plain.longest() * MAX_GROWTH + 1024
    }

    /// The first `limit` bytes, masked.
    pub fn excerpt(&self, text: &[u8], limit: usize) -> String {
        let text = &text[..text.len().min(limit.saturating_add(self.lookahead()))];
        let masked = self.replace(text, limit, &mut |_| HIDDEN.into());
        if text.len() > limit {
            masked + " [...]"
        } else {
            masked
        }
    }

    fn replace(&self, text: &[u8], limit: usize, marker: Marker<'_>) -> String {
        let mut masked = Vec::new();
        let mut done = 0;
        for range in self
            .find(text)
            .into_iter()
            .take_while(|range| range.start < limit)
        {
            masked.extend(&text[done..range.start]);
            done = range.end;
            masked.extend(marker(&text[range]).bytes());
        }
        masked.extend(text.get(done..text.len().min(limit)).unwrap_or_default());
        String::from_utf8_lossy(&masked).into_owned()
    }

    /// Replaces each secret in strings, in numbers and in the keys that are not `public` with what
    /// `marker` makes of it. Text that is not UTF-8 becomes so.
    pub fn value(&self, value: Value, public: &dyn Fn(&str) -> bool, marker: Marker<'_>) -> Value {
        match value {
            Value::Null | Value::Bool(_) => value,
            Value::String(text) => self.replace(text.as_bytes(), usize::MAX, marker).into(),
            Value::Bytes(bytes) => self.replace(&bytes, usize::MAX, marker).into(),
            Value::List(items) => items
                .into_iter()
                .map(|item| self.value(item, public, marker))
                .collect(),
            Value::Dict(dict) => {
                let mut masked = Dict::new();
                for (mut key, item) in dict {
                    if !public(&key) {
                        key = self.replace(key.as_bytes(), usize::MAX, marker);
                    }
                    while masked.contains_key(&key) {
                        key += &format!("#{}", masked.len());
                    }
                    masked.insert(key, self.value(item, public, marker));
                }
                masked.into()
            }
            number => match python::repr(&number) {
                digits if self.plain.find(digits.as_bytes()).is_empty() => number,
                digits => marker(digits.as_bytes()).into(),
            },
        }
    }
}

/// Makes the replacement for the text of one secret.
pub type Marker<'a> = &'a mut dyn FnMut(&[u8]) -> String;
