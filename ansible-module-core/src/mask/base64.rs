//! Recognising a secret in base64.
//!
//! Base64 has few dialects, so the secret is encoded in each, and the text is searched for those.

use std::ops::Range;

use super::patterns::distinct;
use crate::value::base64;

/// A shorter piece of base64 would match ordinary words.
const MIN_LENGTH: usize = 4;
const BITS_PER_BYTE: usize = 8;
const BITS_PER_DIGIT: usize = 6;

/// Whether the byte is in the standard alphabet or in the one for URLs.
pub fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte)
}

/// How the secret looks in base64, alone or inside longer data such as `user:password`.
pub fn forms(secret: &[u8]) -> Vec<Vec<u8>> {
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
    while end < text.len() && is_digit(text[end]) {
        end += 1;
    }

    if text[end..].starts_with(b"==") {
        end += 2;
    } else if text[end..].starts_with(b"=") {
        end += 1;
    }
    start..end
}
