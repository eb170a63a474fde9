//! The forms in which a server may quote one cookie of a session.

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use percent_encoding::percent_decode_str;

/// A shorter value, such as a language, would garble other text if it were masked.
const MIN_LENGTH: usize = 8;

/// The value of each cookie in a token, as it is sent and as servers decode it.
pub fn of(token: &str) -> Vec<String> {
    let mut values = Vec::new();
    for cookie in token.split(';') {
        let Some((name, value)) = cookie.trim().split_once('=') else {
            continue;
        };
        // This is an attribute, such as `$Path`.
        if name.starts_with('$') {
            continue;
        }
        let value = value.trim_matches('"');
        let decoded = percent_decoded(value);
        values.push(value.to_owned());
        values.push(percent_decoded(&value.replace('+', " ")));
        values.extend(base64_decoded(&decoded));
        values.push(decoded);
    }
    values.retain(|value| value.len() >= MIN_LENGTH);
    values.dedup();
    values
}

fn percent_decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn base64_decoded(text: &str) -> Option<String> {
    let text = text.trim_end_matches('=');
    let bytes = BASE64_STANDARD_NO_PAD
        .decode(text)
        .or_else(|_| BASE64_URL_SAFE_NO_PAD.decode(text));
    String::from_utf8(bytes.ok()?).ok()
}
