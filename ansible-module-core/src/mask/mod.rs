//! Finding secrets in text, in any of the forms that they commonly take, and hiding them.
//!
//! Base64 and hex have few dialects, so a secret is encoded in each, and the text is searched for
//! those patterns too. Escaping has many, so `search` undoes it in the text as it goes.

mod base64;
mod dialects;
mod escapes;
mod hex;
mod learnt;
mod masks;
mod patterns;
mod search;
mod secrets;
mod url;

use std::collections::HashSet;
use std::ops::Range;

use crate::value::python;
use crate::{Dict, Value};
pub use learnt::{Guarded, Learnt, learn};
use masks::is_masked;
pub use masks::{HIDDEN, HIDDEN_VALUE, NOT_LOGGED, REDACTED, holds_mask};
use patterns::Patterns;
use search::{Encoding, Search};
pub use secrets::Secrets;

/// How many times as long a secret is taken to become by escaping. A quote that is escaped for a
/// shell and then twice for a URL takes 25 bytes.
const MAX_GROWTH: usize = 32;

/// Finds and hides a fixed set of secrets, and the password of any URL.
pub struct Masker {
    /// There is none without secrets.
    search: Option<Search>,
    /// The length of the longest pattern before any encoding.
    longest: usize,
    finds_url_passwords: bool,
    /// A secret stays if it is only a part of one that this other masker finds.
    spared: Option<Box<Masker>>,
}

impl Masker {
    pub fn new(secrets: &Secrets) -> Self {
        Self {
            finds_url_passwords: true,
            ..Self::only(secrets)
        }
    }

    /// For these secrets alone, and not for the password of any URL.
    pub fn only(secrets: &Secrets) -> Self {
        let mut masker = Self {
            search: None,
            longest: 0,
            finds_url_passwords: false,
            spared: None,
        };
        if !secrets.is_empty() {
            let spellings = secrets.spellings();
            let plain = Patterns::new(&spellings, b"");
            masker.longest = plain.longest();
            masker.search = Some(Search::new(
                plain,
                base64::patterns(&spellings),
                hex::patterns(&spellings),
            ));
        }
        masker
    }

    /// Leaves alone a secret that is only a part of a longer one. `all` must find this masker's secrets too.
    pub fn sparing_parts_of(self, all: Self) -> Self {
        Self {
            spared: Some(Box::new(all)),
            ..self
        }
    }

    /// Where secrets stand in the text: in order, with those that overlap merged.
    pub fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.finds_url_passwords {
            found = url::passwords(text);
        }
        let mut in_base64 = Vec::new();
        if let Some(search) = &self.search {
            search.run(text, &mut |encoding, range| match encoding {
                Encoding::Plain | Encoding::Hex => found.push(range),
                Encoding::Base64 => in_base64.push(range),
            });
        }
        found.extend(base64::whole_words(text, merge_overlapping(in_base64)));
        let mut found = merge_overlapping(found);

        if let Some(all) = &self.spared
            && !found.is_empty()
        {
            let whole_secrets: HashSet<Range<usize>> = all.find(text).into_iter().collect();
            found.retain(|range| whole_secrets.contains(range));
        }
        found
    }

    /// Whether a number holds a secret. Only by chance could it hold an encoded one.
    fn is_in_number(&self, digits: &str) -> bool {
        let mut is_found = false;
        if let Some(search) = &self.search {
            search.run(digits.as_bytes(), &mut |encoding, _| {
                is_found |= encoding == Encoding::Plain;
            });
        }
        is_found && !self.find(digits.as_bytes()).is_empty()
    }

    /// The whole text, masked.
    pub fn text(&self, text: &str) -> String {
        self.excerpt(text.as_bytes(), usize::MAX)
    }

    /// How far past a cut the text must be read to recognise a secret that the cut would split.
    pub fn lookahead(&self) -> usize {
        self.longest * MAX_GROWTH + 1024
    }

    /// The first `limit` bytes, masked.
    pub fn excerpt(&self, text: &[u8], limit: usize) -> String {
        let searched_length = limit.saturating_add(self.lookahead());
        let text = &text[..text.len().min(searched_length)];
        let masked = self.replace(text, limit, &mut |_| HIDDEN.into());
        if text.len() > limit {
            masked + " [...]"
        } else {
            masked
        }
    }

    /// The first `limit` bytes, with a marker for each secret that starts among them.
    fn replace(&self, text: &[u8], limit: usize, marker: Marker<'_>) -> String {
        let mut masked = Vec::new();
        let mut done = 0;
        for secret in self.find(text) {
            if secret.start >= limit {
                break;
            }
            masked.extend(&text[done..secret.start]);
            done = secret.end;
            masked.extend(marker(&text[secret]).bytes());
        }

        let end = text.len().min(limit);
        if done < end {
            masked.extend(&text[done..end]);
        }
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
            Value::Dict(dict) => self.dict(dict, public, marker).into(),
            Value::Int(_) | Value::BigInt(_) | Value::Float(_) => {
                let digits = python::repr(&value);
                if self.is_in_number(&digits) {
                    marker(digits.as_bytes()).into()
                } else {
                    value
                }
            }
        }
    }

    fn dict(&self, dict: Dict, public: &dyn Fn(&str) -> bool, marker: Marker<'_>) -> Dict {
        let mut masked = Dict::new();
        for (mut key, item) in dict {
            if !public(&key) {
                key = self.replace(key.as_bytes(), usize::MAX, marker);
            }
            // Two keys can be the same once they are masked, and neither entry may be lost.
            while masked.contains_key(&key) {
                key += &format!("#{}", masked.len());
            }
            masked.insert(key, self.value(item, public, marker));
        }
        masked
    }
}

/// Sorts the ranges, and joins those that overlap.
fn merge_overlapping(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| (range.start, range.end));
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start < last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

/// Makes the replacement for the text of one secret.
pub type Marker<'a> = &'a mut dyn FnMut(&[u8]) -> String;

#[cfg(test)]
mod tests {
    use super::*;

    fn masker_of(secrets: impl Into<Value>) -> Masker {
        let mut known = Secrets::default();
        known.add(&secrets.into());
        Masker::new(&known)
    }

    #[test]
    fn overlapping_secrets_are_hidden_as_one() {
        assert_eq!(masker_of(["abcd", "cdef"]).text("<abcdef>"), "<********>");
    }

    #[test]
    fn base64_is_hidden_whole_at_every_alignment() {
        for user in ["a", "ab", "abc"] {
            let encoded = crate::value::base64::encode(format!("{user}:hunter2").as_bytes());
            assert_eq!(
                masker_of("hunter2").text(&format!("Basic {encoded}.")),
                "Basic ********."
            );
        }
    }

    #[test]
    fn a_long_secret_is_hidden_whole_though_its_pieces_split_characters() {
        let secret: String = ('\u{4e00}'..).take(300).collect();
        let escaped = format!("<{}>", secret.escape_unicode());
        assert_eq!(masker_of(secret).text(&escaped), "<********>");
    }

    #[test]
    fn a_cut_does_not_split_a_secret() {
        assert_eq!(
            masker_of("hunter2").excerpt(b"is hunter2 and more", 5),
            "is ******** [...]"
        );
    }
}
