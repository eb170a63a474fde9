//! Recognising a secret in hexadecimal.

use super::patterns::Patterns;

/// The digits of a shorter secret would turn up in checksums by chance.
const MIN_SECRET_LENGTH: usize = 4;

/// The secrets in lower and in upper case. The digits may be grouped, as in `68:75` or `6875 6e74`.
pub fn patterns(secrets: &[Vec<u8>]) -> Patterns {
    let mut forms = Vec::new();
    for secret in secrets {
        if secret.len() >= MIN_SECRET_LENGTH {
            let digits = encode(secret);
            forms.push(digits.to_ascii_uppercase());
            forms.push(digits);
        }
    }
    Patterns::new(&forms, b"\r\n :")
}

fn encode(bytes: &[u8]) -> Vec<u8> {
    const DIGITS: &[u8] = b"0123456789abcdef";

    let mut digits = Vec::with_capacity(2 * bytes.len());
    for byte in bytes {
        digits.push(DIGITS[usize::from(byte / 16)]);
        digits.push(DIGITS[usize::from(byte % 16)]);
    }
    digits
}
