//! Recognising a secret in base64.

use std::ops::Range;

use super::dialects::Meaning;
use super::escapes;
use super::patterns::{Patterns, distinct};
use crate::value::base64;

/// A shorter piece of base64 would match ordinary words.
const MIN_LENGTH: usize = 4;
const MAX_PADDING: usize = 2;
const BITS_PER_BYTE: usize = 8;
const BITS_PER_DIGIT: usize = 6;

/// Whether the byte is in the standard alphabet or in the one for URLs.
fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte)
}

/// The secrets in base64, which may be wrapped into lines.
pub fn patterns(secrets: &[Vec<u8>]) -> Patterns {
    let forms: Vec<Vec<u8>> = secrets.iter().flat_map(|secret| forms(secret)).collect();
    Patterns::new(&forms, b"\r\n")
}

/// How the secret looks in base64, alone or inside longer data such as `user:password`.
fn forms(secret: &[u8]) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    // Base64 encodes three bytes at a time, so a secret has three possible alignments.
    for offset in 0..3 {
        if let Some(form) = form_at_offset(secret, offset) {
            forms.push(in_url_alphabet(&form));
            forms.push(form);
        }
    }
    distinct(forms)
}

/// The digits that depend on the secret alone, when `offset` other bytes come before it.
fn form_at_offset(secret: &[u8], offset: usize) -> Option<Vec<u8>> {
    let mut shifted = vec![0; offset];
    shifted.extend(secret);
    let encoded = base64::encode(&shifted).into_bytes();

    let start = (offset * BITS_PER_BYTE).div_ceil(BITS_PER_DIGIT);
    let end = shifted.len() * BITS_PER_BYTE / BITS_PER_DIGIT;
    if end >= start + MIN_LENGTH {
        Some(encoded[start..end].to_vec())
    } else if offset == 0 {
        // A very short secret is recognised only on its own, with its padding.
        Some(encoded)
    } else {
        None
    }
}

fn in_url_alphabet(digits: &[u8]) -> Vec<u8> {
    let translate = |digit: &u8| match digit {
        b'+' => b'-',
        b'/' => b'_',
        other => *other,
    };
    digits.iter().map(translate).collect()
}

/// Widens each match, in order, to its whole word: the digits at its edges hold bits of the secret.
pub fn whole_words(text: &[u8], matches: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for found in matches {
        let is_covered = words.last().is_some_and(|word| found.end <= word.end);
        if !is_covered {
            words.push(word_around(text, found));
        }
    }
    words
}

fn word_around(text: &[u8], found: Range<usize>) -> Range<usize> {
    let Range { mut start, mut end } = found;
    while start > 0 && is_digit(text[start - 1]) {
        start -= 1;
    }
    while let Some(next) = skip(text, end, is_digit) {
        end = next;
    }
    for _ in 0..MAX_PADDING {
        end = skip(text, end, |byte| byte == b'=').unwrap_or(end);
    }
    start..end
}

/// Where the text goes on after a wanted byte at `position`, be it escaped or not.
fn skip(text: &[u8], position: usize, is_wanted: fn(u8) -> bool) -> Option<usize> {
    for escape in escapes::at(text, position).iter().rev() {
        if matches!(escape.meaning, Meaning::Byte(byte) if is_wanted(byte)) {
            return Some(escape.end);
        }
    }
    if is_wanted(*text.get(position)?) {
        Some(position + 1)
    } else {
        None
    }
}
