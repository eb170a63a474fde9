//! One pass over a text that finds every pattern, with any of its bytes escaped.
//!
//! A match that is under way is carried forward both by the next byte and by each escape that
//! starts there. Matches that meet in the same state become one, so the work at a position does not
//! depend on the length of the text.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::LazyLock;

use super::dialects::{self, Meaning};
use super::escapes;
use super::patterns::{Patterns, Prefix};
use crate::value::escape::push_code_point;

/// The form of a secret that a pattern stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encoding {
    Plain,
    Base64,
    Hex,
}

const ENCODINGS: [Encoding; 3] = [Encoding::Plain, Encoding::Base64, Encoding::Hex];

/// Is told of each match. Matches may overlap, and come in no particular order.
pub type Found<'a> = &'a mut dyn FnMut(Encoding, Range<usize>);

/// By first and second byte, whether an escape may start there. It could stand for any first byte.
static ESCAPE_STARTS: LazyLock<Vec<[bool; 256]>> = LazyLock::new(|| {
    let mut table = vec![[false; 256]; 256];
    for sign in 0..=u8::MAX {
        // No match needs to start with a folded line, since secrets are also sought trimmed.
        if dialects::is_sign(sign) && !sign.is_ascii_whitespace() {
            for second in 0..=u8::MAX {
                table[usize::from(sign)][usize::from(second)] = escapes::may_start(&[sign, second]);
            }
        }
    }
    table
});

/// The patterns of every encoding, ready to be searched for.
pub struct Search {
    plain: Patterns,
    base64: Patterns,
    hex: Patterns,
    /// By first and second byte, whether a match can start with those two.
    can_start: Vec<[bool; 256]>,
}

impl Search {
    pub fn new(plain: Patterns, base64: Patterns, hex: Patterns) -> Self {
        let mut can_start = ESCAPE_STARTS.clone();
        for patterns in [&plain, &base64, &hex] {
            note_starts(patterns, &mut can_start);
        }
        Self {
            plain,
            base64,
            hex,
            can_start,
        }
    }

    pub fn run(&self, text: &[u8], found: Found<'_>) {
        let mut pass = Pass {
            search: self,
            found,
            waiting: BinaryHeap::new(),
            here: Vec::new(),
            moving: Vec::new(),
        };
        let mut position = 0;
        while position < text.len() {
            if pass.waiting.is_empty() {
                position = self.next_start(text, position);
            }
            pass.visit(text, position);
            position += 1;
        }
    }

    /// Skips what cannot start a match, which is nearly everything. The last byte is never skipped.
    fn next_start(&self, text: &[u8], from: usize) -> usize {
        let skipped = text[from..]
            .windows(2)
            .position(|pair| self.can_start[usize::from(pair[0])][usize::from(pair[1])]);
        match skipped {
            Some(count) => from + count,
            None => text.len() - 1,
        }
    }

    fn patterns(&self, encoding: Encoding) -> &Patterns {
        match encoding {
            Encoding::Plain => &self.plain,
            Encoding::Base64 => &self.base64,
            Encoding::Hex => &self.hex,
        }
    }
}

/// Marks each first byte of a pattern together with whatever can follow it inside a match.
fn note_starts(patterns: &Patterns, can_start: &mut [[bool; 256]]) {
    for pattern in patterns.iter() {
        let row = &mut can_start[usize::from(pattern[0])];
        match pattern.get(1) {
            Some(second) => row[usize::from(*second)] = true,
            None => row.fill(true),
        }
    }
    for first in 0..=u8::MAX {
        if patterns.start(first).is_none() {
            continue;
        }
        for second in 0..=u8::MAX {
            if dialects::is_sign(second) || patterns.is_separator(second) {
                can_start[usize::from(first)][usize::from(second)] = true;
            }
        }
    }
}

/// A match that is under way. The fields are in the order by which [`Pass::waiting`] is sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Partial {
    /// Where in the text it goes on.
    end: usize,
    encoding: Encoding,
    prefix: Prefix,
    start: usize,
}

/// The state of the search in one text.
struct Pass<'a> {
    search: &'a Search,
    found: Found<'a>,
    /// The matches that go on at a later position, nearest first.
    waiting: BinaryHeap<Reverse<Partial>>,
    /// Those that go on at the current position.
    here: Vec<Partial>,
    /// A copy of `here` on its way through one reading. It is a field so that its memory is reused.
    moving: Vec<Partial>,
}

impl Pass<'_> {
    fn visit(&mut self, text: &[u8], position: usize) {
        self.gather(position);
        self.follow(&[text[position]], position..position + 1);

        for escape in escapes::at(text, position) {
            let source = position..escape.end;
            match escape.meaning {
                Meaning::Byte(byte) | Meaning::Fold(byte) => self.follow(&[byte], source),
                Meaning::CodePoint(code) => {
                    let mut bytes = Vec::new();
                    push_code_point(&mut bytes, code);
                    self.follow(&bytes, source);
                }
                Meaning::QuoteBoundary | Meaning::Continuation => self.follow(&[], source),
            }
        }
    }

    /// Fills `here`. Of the matches that have got equally far, the one that started first is kept.
    fn gather(&mut self, position: usize) {
        self.here.clear();
        while let Some(&Reverse(partial)) = self.waiting.peek()
            && partial.end == position
        {
            self.waiting.pop();
            self.here.push(partial);
        }
        self.here
            .dedup_by_key(|partial| (partial.encoding, partial.prefix));
    }

    /// Continues and starts matches, taking the text at `source` to stand for `bytes`.
    fn follow(&mut self, bytes: &[u8], source: Range<usize>) {
        self.moving.clone_from(&self.here);
        for &byte in bytes {
            self.continue_with(byte, source.end);
            self.start_with(byte, &source);
        }
        for mut partial in self.moving.drain(..) {
            partial.end = source.end;
            self.waiting.push(Reverse(partial));
        }
    }

    fn continue_with(&mut self, byte: u8, end: usize) {
        self.moving.retain_mut(|partial| {
            let patterns = self.search.patterns(partial.encoding);
            let Some(longer) = patterns.extend(partial.prefix, byte) else {
                return patterns.is_separator(byte);
            };
            partial.prefix = longer;
            if patterns.is_whole(longer) {
                (self.found)(partial.encoding, partial.start..end);
            }
            true
        });
    }

    fn start_with(&mut self, byte: u8, source: &Range<usize>) {
        for encoding in ENCODINGS {
            let patterns = self.search.patterns(encoding);
            let Some(prefix) = patterns.start(byte) else {
                continue;
            };
            if patterns.is_whole(prefix) {
                (self.found)(encoding, source.clone());
            }
            self.moving.push(Partial {
                end: source.end,
                encoding,
                prefix,
                start: source.start,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches<'a>(patterns: &[&str], text: &'a str) -> Vec<&'a str> {
        let patterns: Vec<Vec<u8>> = patterns.iter().map(|text| Vec::from(*text)).collect();
        let none = || Patterns::new(&[], b"");
        let search = Search::new(Patterns::new(&patterns, b""), none(), none());

        let mut found = Vec::new();
        search.run(text.as_bytes(), &mut |_, range| found.push(&text[range]));
        found
    }

    #[test]
    fn every_match_is_found() {
        assert_eq!(
            matches(&["ab", "abcd", "abce", "bc", "z", ""], "abcd abx z"),
            ["ab", "bc", "abcd", "ab", "z"]
        );
    }

    #[test]
    fn what_looks_like_an_escape_may_be_part_of_the_secret() {
        assert_eq!(matches(&["a%41''"], "a%41'' aA'"), ["a%41''"]);
        assert_eq!(matches(&["41b"], "%41b"), ["41b"]);
    }

    #[test]
    fn a_match_spans_its_escapes() {
        assert_eq!(matches(&["<é>"], r"a&lt;\u00e9%3Eb"), [r"&lt;\u00e9%3E"]);
    }
}
