//! The encodings that a secret is recognised through.
//!
//! Escaping has many dialects, so the text is decoded and searched. Base64 has few, so the secret is encoded.

use std::ops::Range;

use crate::value::base64;
use crate::value::json_reader::{hex_prefix, unicode_escape};

/// A shorter piece of base64 would match ordinary words.
const MIN_BASE64_LENGTH: usize = 4;

/// Text with one layer of escaping undone.
pub struct View {
    pub text: Vec<u8>,
    /// For each escape: where it stands here, and where in the source.
    escapes: Vec<(Range<usize>, Range<usize>)>,
}

impl View {
    pub fn source_of(&self, range: Range<usize>) -> Range<usize> {
        self.source_of_byte(range.start).start..self.source_of_byte(range.end - 1).end
    }

    fn source_of_byte(&self, at: usize) -> Range<usize> {
        let start = match self.escapes[..self.escapes.partition_point(|(here, _)| here.start <= at)]
            .last()
        {
            Some((here, source)) if at < here.end => return source.clone(),
            Some((here, source)) => source.end + (at - here.end),
            None => at,
        };
        start..start + 1
    }
}

/// If the input starts with an escape, appends what it means and gives its length.
type Decoder = fn(&[u8], &mut Vec<u8>) -> Option<usize>;

pub fn views(source: &[u8]) -> impl Iterator<Item = View> {
    let decoders: [(u8, Decoder); 4] = [
        (b'\\', backslash),
        (b'\'', shell_quotes),
        (b'%', percent),
        (b'+', form),
    ];
    (decoders.into_iter())
        .filter(|(sign, _)| source.contains(sign))
        .map(|(_, decoder)| view(source, decoder))
        .filter(|view| !view.escapes.is_empty())
}

pub fn unwrapped(source: &[u8]) -> Option<View> {
    source
        .contains(&b'\n')
        .then(|| view(source, wrapped_base64))
        .filter(|view| !view.escapes.is_empty())
}

pub fn percent_decoded(source: &[u8]) -> Vec<u8> {
    view(source, percent).text
}

fn view(source: &[u8], decoder: Decoder) -> View {
    let mut view = View {
        text: Vec::with_capacity(source.len()),
        escapes: Vec::new(),
    };
    let mut at = 0;
    while at < source.len() {
        let start = view.text.len();
        if let Some(length) = decoder(&source[at..], &mut view.text) {
            view.escapes.push((start..view.text.len(), at..at + length));
            at += length;
        } else {
            view.text.push(source[at]);
            at += 1;
        }
    }
    view
}

/// A full line of base64, as `base64` and PEM wrap it, without its line break.
fn wrapped_base64(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let length = input.iter().take(80).take_while(is_base64).count();
    let ending = [&b"\n"[..], b"\r\n"]
        .into_iter()
        .find(|ending| length >= 60 && input[length..].starts_with(ending))?;
    input
        .get(length + ending.len())
        .filter(|next| is_base64(next) || **next == b'=')?;
    text.extend(&input[..length]);
    Some(length + ending.len())
}

fn is_base64(byte: &&u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/-_".contains(byte)
}

fn percent(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    text.push(hex_prefix(input.strip_prefix(b"%")?, 2)? as u8);
    Some(3)
}

fn form(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    if input[0] != b'+' {
        return percent(input, text);
    }
    text.push(b' ');
    Some(1)
}

/// Where a shell's word leaves its single quotes, for an apostrophe or for a byte in `$'..'`.
fn shell_quotes(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let seams: [(&[u8], &[u8]); 4] = [
        (b"'\\''", b"'"),
        (b"'\"'\"'", b"'"),
        (b"'$'", b""),
        (b"''", b""),
    ];
    let (seam, meaning) = seams
        .into_iter()
        .find(|(seam, _)| input.starts_with(seam))?;
    text.extend(meaning);
    Some(seam.len())
}

/// The escapes of JSON, of Rust's `{:?}`, of Python's `repr`, of C and of shells.
fn backslash(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let (code, length) = match input.strip_prefix(b"\\")? {
        [b'x', digits @ ..] => {
            text.push(hex_prefix(digits, 2)? as u8);
            return Some(4);
        }
        // Many programs quote other bytes than ASCII this way in the C locale.
        digits @ [b'0'..=b'3', b'0'..=b'7', b'0'..=b'7', ..] => {
            text.push(
                digits[..3]
                    .iter()
                    .fold(0, |byte, digit| byte << 3 | (digit - b'0')),
            );
            return Some(4);
        }
        [b'u', b'{', rest @ ..] => {
            let count = rest.iter().take(7).position(|byte| *byte == b'}')?;
            (hex_prefix(rest, count)?, count + 2)
        }
        [b'u', digits @ ..] => unicode_escape(digits)?,
        [b'U', digits @ ..] => (hex_prefix(digits, 8)?, 8),
        [b'0', ..] => (0, 0),
        [b'e' | b'E', ..] => (0x1b, 0),
        [other, ..] if other.is_ascii_punctuation() || *other == b' ' => (u32::from(*other), 0),
        [letter, ..] => (
            7 + b"abtnvfr".iter().position(|known| known == letter)? as u32,
            0,
        ),
        [] => return None,
    };
    crate::value::json_reader::push_code_point(text, code);
    Some(2 + length)
}

/// The secret's own base64, and the characters that depend on it alone at each of the three
/// alignments that it can have inside longer data, such as `user:password`.
pub fn base64_forms(secret: &[u8]) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for offset in 0..3_usize {
        let encoded = base64::encode(&[&[0; 2][..offset], secret].concat()).into_bytes();
        let (start, end) = ((offset * 8).div_ceil(6), (offset + secret.len()) * 8 / 6);
        let mut form = match offset {
            _ if end >= start + MIN_BASE64_LENGTH => encoded[start..end].to_vec(),
            0 => encoded,
            _ => continue,
        };
        forms.push(form.clone());
        for digit in &mut form {
            // The alphabet for URLs.
            match digit {
                b'+' => *digit = b'-',
                b'/' => *digit = b'_',
                _ => {}
            }
        }
        forms.push(form);
    }
    super::patterns::distinct(forms)
}

/// Widens each match, in order, to its whole word: the characters at its edges hold bits of the secret.
pub fn whole_base64_words(text: &[u8], matches: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for found in matches {
        if words.last().is_none_or(|word| word.end < found.end) {
            let start = found.start
                - text[..found.start]
                    .iter()
                    .rev()
                    .take_while(is_base64)
                    .count();
            let end = found.end + text[found.end..].iter().take_while(is_base64).count();
            words.push(
                start
                    ..end
                        + text[end..]
                            .iter()
                            .take(2)
                            .take_while(|byte| **byte == b'=')
                            .count(),
            );
        }
    }
    words
}
