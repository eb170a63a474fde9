//! Standard base64, with padding.

use base64::prelude::{BASE64_STANDARD, Engine};

/// The base64 text of some bytes.
pub fn encode(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// The bytes that base64 text stands for. The error never quotes the text, which may be a secret.
pub fn decode(text: &str) -> Result<Vec<u8>, &'static str> {
    BASE64_STANDARD
        .decode(text)
        .map_err(|_| "the content is not valid base64")
}
