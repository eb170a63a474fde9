//! The masks that we and Ansible put in place of a secret, and recognising one that is given as the secret.

use super::url;
use crate::Value;

/// What stands in place of a secret inside text.
pub const HIDDEN: &str = "********";
/// What Python modules put in place of a value that is a secret in its entirety.
pub const HIDDEN_VALUE: &str = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER";
/// What Python modules log in place of a secret.
pub const NOT_LOGGED: &str = "NOT_LOGGING_PARAMETER";
/// What Ansible 2.22 and later show in place of a secret.
pub const REDACTED: &str = "$REDACTED$";

/// No real secret has one of these in it.
const WORDS: [&str; 4] = [HIDDEN_VALUE, NOT_LOGGED, "NOT_LOGGING_PASSWORD", REDACTED];
/// A diff's masks start like this, and end with a number and `>`.
const NUMBERED: [&str; 2] = ["<secret ", "<hidden "];

/// Whether all or part of what should be a secret has been replaced by a mask.
pub fn is_masked(secret: &[u8]) -> bool {
    let text = String::from_utf8_lossy(secret);
    let text = text.trim();
    let has_word = WORDS.iter().any(|word| text.contains(word));
    // In a document of several lines, asterisks are more likely to be a rule or a comment.
    let has_asterisks = !text.contains('\n') && text.split(|c| c != '*').any(|row| row == HIDDEN);
    has_word || has_asterisks || has_numbered_mask(text)
}

fn has_numbered_mask(text: &str) -> bool {
    for opening in NUMBERED {
        for rest in text.split(opening).skip(1) {
            let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            if after_number.len() < rest.len() && after_number.starts_with('>') {
                return true;
            }
        }
    }
    false
}

/// Whether a value that is no secret has lost one: as a whole string, or as the password of a URL.
pub fn holds_mask(value: &Value) -> bool {
    let mut found = false;
    value.for_each_scalar(&mut |scalar| {
        let text = scalar.text_bytes().unwrap_or_default();
        found |= text == HIDDEN_VALUE.as_bytes();
        for password in url::passwords(text) {
            found |= is_masked(&url::percent_decoded(&text[password]));
        }
    });
    found
}
