//! Undoing the escapes that could hide a secret from a search.
//!
//! Escaping has many dialects, so the text is decoded and then searched. The decoders are written
//! by hand, since a match must be traced back to its place in the original text.

use std::ops::Range;

use super::base64;
use crate::value::escape::{
    control_character, hex_prefix, octal_prefix, push_code_point, unicode_escape,
};

/// The lengths of a full line of wrapped base64. PEM has 64, and the `base64` command 76.
const MIN_BASE64_LINE: usize = 60;
const MAX_BASE64_LINE: usize = 80;

/// Text with one layer of escaping undone.
pub struct View {
    pub text: Vec<u8>,
    /// The escapes that were undone, in order.
    escapes: Vec<Escape>,
}

/// Where one escape stands in the decoded text, and where in the source.
struct Escape {
    decoded: Range<usize>,
    source: Range<usize>,
}

/// If the input starts with an escape, appends what it means and returns its length.
type Decoder = fn(&[u8], &mut Vec<u8>) -> Option<usize>;

impl View {
    fn new(source: &[u8], decoder: Decoder) -> Self {
        let mut text = Vec::with_capacity(source.len());
        let mut escapes = Vec::new();
        let mut at = 0;
        while at < source.len() {
            let start = text.len();
            if let Some(length) = decoder(&source[at..], &mut text) {
                escapes.push(Escape {
                    decoded: start..text.len(),
                    source: at..at + length,
                });
                at += length;
            } else {
                text.push(source[at]);
                at += 1;
            }
        }
        Self { text, escapes }
    }

    /// The part of the source that a part of the decoded text came from.
    pub fn source_of(&self, range: Range<usize>) -> Range<usize> {
        let first = self.source_of_byte(range.start);
        let last = self.source_of_byte(range.end - 1);
        first.start..last.end
    }

    fn source_of_byte(&self, at: usize) -> Range<usize> {
        let earlier = self
            .escapes
            .partition_point(|escape| escape.decoded.start <= at);
        let Some(nearest) = self.escapes[..earlier].last() else {
            return at..at + 1;
        };
        if at < nearest.decoded.end {
            return nearest.source.clone();
        }

        let distance = at - nearest.decoded.end;
        let start = nearest.source.end + distance;
        start..start + 1
    }
}

/// One view for each kind of escape that the source has. They are made one at a time, to save memory.
pub fn views(source: &[u8]) -> impl Iterator<Item = View> {
    let decoders: [(u8, Decoder); 4] = [
        (b'\\', backslash),
        (b'\'', shell_quotes),
        (b'%', percent),
        (b'+', form),
    ];
    decoders
        .into_iter()
        .filter_map(|(sign, decoder)| view_if_escaped(source, sign, decoder))
}

/// The source with its wrapped lines of base64 joined, if it has any.
pub fn unwrapped(source: &[u8]) -> Option<View> {
    view_if_escaped(source, b'\n', wrapped_base64)
}

/// The source with each `%41` replaced by its byte.
pub fn percent_decoded(source: &[u8]) -> Vec<u8> {
    View::new(source, percent).text
}

/// Text without the byte `sign` is not worth decoding.
fn view_if_escaped(source: &[u8], sign: u8, decoder: Decoder) -> Option<View> {
    if !source.contains(&sign) {
        return None;
    }
    let view = View::new(source, decoder);
    if view.escapes.is_empty() {
        None
    } else {
        Some(view)
    }
}

/// A full line of base64 that goes on in the next line, without its line break.
fn wrapped_base64(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let length = input
        .iter()
        .take(MAX_BASE64_LINE)
        .take_while(|byte| base64::is_digit(**byte))
        .count();
    if length < MIN_BASE64_LINE {
        return None;
    }

    let (line, rest) = input.split_at(length);
    let (break_length, next) = match rest {
        [b'\n', next, ..] => (1, *next),
        [b'\r', b'\n', next, ..] => (2, *next),
        _ => return None,
    };
    if !base64::is_digit(next) && next != b'=' {
        return None;
    }
    text.extend(line);
    Some(length + break_length)
}

/// A URL's `%41`.
fn percent(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let digits = input.strip_prefix(b"%")?;
    text.push(hex_prefix(digits, 2)? as u8);
    Some("%41".len())
}

/// An HTML form, which also writes a space as `+`.
fn form(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    if input[0] != b'+' {
        return percent(input, text);
    }
    text.push(b' ');
    Some(1)
}

/// Where a shell's word leaves its single quotes, for an apostrophe or for a byte in `$'..'`.
fn shell_quotes(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    for (spelling, meaning) in [(r"'\''", "'"), (r#"'"'"'"#, "'"), ("'$'", ""), ("''", "")] {
        if input.starts_with(spelling.as_bytes()) {
            text.extend(meaning.bytes());
            return Some(spelling.len());
        }
    }
    None
}

/// The escapes of JSON, of Rust's `{:?}`, of Python's `repr`, of C and of shells.
fn backslash(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let escape = input.strip_prefix(b"\\")?;
    let length = if let Some((byte, length)) = escaped_byte(escape) {
        text.push(byte);
        length
    } else {
        let (code, length) = escaped_code_point(escape)?;
        push_code_point(text, code);
        length
    };
    Some(1 + length)
}

/// The byte that the text after a backslash stands for, and the length of that text.
fn escaped_byte(escape: &[u8]) -> Option<(u8, usize)> {
    match escape {
        [b'x', digits @ ..] => Some((hex_prefix(digits, 2)? as u8, "x41".len())),
        // Many programs quote other bytes than ASCII this way in the C locale.
        [b'0'..=b'3', b'0'..=b'7', b'0'..=b'7', ..] => {
            Some((octal_prefix(escape, 3)? as u8, "303".len()))
        }
        [b'0', ..] => Some((0, 1)),
        [b'e' | b'E', ..] => Some((0x1b, 1)),
        [byte, ..] if byte.is_ascii_punctuation() || *byte == b' ' => Some((*byte, 1)),
        [letter, ..] => Some((control_character(*letter)?, 1)),
        [] => None,
    }
}

/// The code point that the text after a backslash stands for, and the length of that text.
fn escaped_code_point(escape: &[u8]) -> Option<(u32, usize)> {
    match escape {
        [b'u', b'{', rest @ ..] => {
            // Rust writes up to six digits.
            let count = rest.iter().take(7).position(|byte| *byte == b'}')?;
            Some((hex_prefix(rest, count)?, "u{}".len() + count))
        }
        [b'u', digits @ ..] => {
            let (code, length) = unicode_escape(digits)?;
            Some((code, 1 + length))
        }
        [b'U', digits @ ..] => Some((hex_prefix(digits, 8)?, "U0001f600".len())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(source: &str, decoder: Decoder) -> String {
        String::from_utf8(View::new(source.as_bytes(), decoder).text).unwrap()
    }

    #[test]
    fn each_dialect_is_decoded() {
        for source in [
            r"\xc3\xa9!",
            r"\303\251!",
            r"\u00e9!",
            r"\u{e9}!",
            r"\U000000e9\!",
        ] {
            assert_eq!(decoded(source, backslash), "é!", "{source}");
        }
        assert_eq!(decoded(r"\t\e\0\q\xZ\", backslash), "\t\x1b\0\\q\\xZ\\");
        assert_eq!(decoded("a+%2B%2", percent), "a++%2");
        assert_eq!(decoded("a+%2B", form), "a +");
        assert_eq!(decoded(r#"a'\''b'"'"'c"#, shell_quotes), "a'b'c");
    }

    #[test]
    fn only_full_lines_of_base64_are_joined() {
        let line = "A".repeat(64);
        assert_eq!(
            decoded(&format!("{line}\r\nBB\nCC"), wrapped_base64),
            format!("{line}BB\nCC")
        );
    }

    #[test]
    fn a_match_is_traced_back_to_the_source() {
        let view = View::new(b"a%20b%20c", percent);
        assert_eq!(view.source_of(0..1), 0..1);
        assert_eq!(view.source_of(1..3), 1..5);
        assert_eq!(view.source_of(4..5), 8..9);
    }
}
