//! Every way to read the text at one position as an escape, which may itself have been escaped.
//!
//! `%5C%22` is a backslash that ends after three bytes, and also a quote that ends after six. Which
//! of them was meant cannot be known, so the search follows both.

use super::dialects::{self, Meaning, Progress};

/// How many escapings, one inside the other, a secret is found through.
const MAX_LAYERS: usize = 3;
/// Enough for a folded line with deep indentation. Any other escape is much shorter.
const MAX_SPELLING: usize = 48;

/// One reading of the text from some position on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Escape {
    /// Where the text goes on after it.
    pub end: usize,
    pub meaning: Meaning,
    /// Whether it is a broken line, or holds one.
    is_split: bool,
}

/// The escapes that start at a position, shortest first.
pub fn at(text: &[u8], position: usize) -> Vec<Escape> {
    through_layers(text, position, MAX_LAYERS)
}

/// A quick test that rules out most positions, such as the `$` of `$HOME`.
pub fn may_start(text: &[u8]) -> bool {
    match *text {
        [] => false,
        [first, ..] if !dialects::is_sign(first) => false,
        [b'+', ..] => true,
        [_] => false,
        [first, second, ..] if opens_escape([first, second]) => true,
        // The second byte of an escape may itself be escaped, though not by a line break.
        [_, b'\n' | b'\r', ..] => false,
        [_, second] => dialects::is_sign(second),
        [_, second, third, ..] => may_start(&[second, third]),
    }
}

fn opens_escape(pair: [u8; 2]) -> bool {
    let mut is_escape = false;
    let progress = dialects::decode(&pair, &mut |_| is_escape = true);
    is_escape || progress == Progress::Open
}

fn through_layers(text: &[u8], position: usize, layers: usize) -> Vec<Escape> {
    if layers == 0 || !may_start(&text[position..]) {
        return Vec::new();
    }
    let mut reader = Reader {
        text,
        outer_layers: layers - 1,
        found: Vec::new(),
    };
    reader.read(Spelling::EMPTY, position);

    let mut found = reader.found;
    found.sort_unstable();
    found.dedup();
    found
}

/// The bytes of an escape that have been read so far, with their own escaping undone.
#[derive(Clone, Copy)]
struct Spelling {
    bytes: [u8; MAX_SPELLING],
    length: usize,
    /// Whether a line has been broken inside it. Allowed more than once, the work would be exponential.
    is_split: bool,
}

impl Spelling {
    const EMPTY: Self = Self {
        bytes: [0; MAX_SPELLING],
        length: 0,
        is_split: false,
    };
}

/// Reads the escapes of one layer, whose bytes may be escaped by the layers around it.
struct Reader<'a> {
    text: &'a [u8],
    outer_layers: usize,
    found: Vec<Escape>,
}

impl Reader<'_> {
    /// Tries each byte that the text at `position` can stand for as the next of the spelling.
    fn read(&mut self, spelling: Spelling, position: usize) {
        let Some(&literal) = self.text.get(position) else {
            return;
        };
        self.append(spelling, literal, position + 1);

        let is_first = spelling.length == 0;
        for escape in through_layers(self.text, position, self.outer_layers) {
            if is_first {
                // There may be fewer layers than the most that are allowed.
                self.found.push(escape);
            }
            if spelling.is_split && escape.is_split {
                continue;
            }

            let mut spelling = spelling;
            spelling.is_split |= escape.is_split;
            match escape.meaning {
                Meaning::Byte(byte) | Meaning::Fold(byte) => {
                    self.append(spelling, byte, escape.end)
                }
                Meaning::Continuation if !is_first => self.read(spelling, escape.end),
                _ => {}
            }
        }
    }

    fn append(&mut self, mut spelling: Spelling, byte: u8, end: usize) {
        spelling.bytes[spelling.length] = byte;
        spelling.length += 1;

        // A broken line takes all of the next line's indentation with it.
        let is_inside_indentation = byte == b' ' && self.text.get(end) == Some(&b' ');
        let mut note = |meaning| {
            let breaks_line = matches!(meaning, Meaning::Fold(_) | Meaning::Continuation);
            if breaks_line && is_inside_indentation {
                return;
            }
            self.found.push(Escape {
                end,
                meaning,
                is_split: breaks_line || spelling.is_split,
            });
        };
        let progress = dialects::decode(&spelling.bytes[..spelling.length], &mut note);
        if progress == Progress::Open && spelling.length < MAX_SPELLING {
            self.read(spelling, end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_and_ends(text: &str) -> Vec<(char, usize)> {
        let mut readings = Vec::new();
        for escape in at(text.as_bytes(), 0) {
            if let Meaning::Byte(byte) = escape.meaning {
                readings.push((char::from(byte), escape.end));
            }
        }
        readings
    }

    #[test]
    fn each_layer_gives_a_reading() {
        assert_eq!(bytes_and_ends("%5C%22"), [('\\', 3), ('%', 4), ('"', 6)]);
        assert_eq!(bytes_and_ends(r"\&quot;"), [('&', 2), ('"', 7)]);
        assert_eq!(bytes_and_ends("$HOME"), []);
    }

    #[test]
    fn the_layers_are_limited() {
        assert_eq!(bytes_and_ends("%25252541"), [('%', 3), ('%', 5), ('%', 7)]);
    }

    #[test]
    fn blank_lines_have_few_readings() {
        for line in ["\n  ", "\\\n "] {
            assert!(at(line.repeat(100).as_bytes(), 0).len() < 50, "{line:?}");
        }
    }

    #[test]
    fn a_line_may_be_continued_inside_an_escape() {
        assert!(bytes_and_ends("\\\\\\\n  \\\"").contains(&('"', 8)));
    }
}
