//! Finding the passwords inside URLs.
//!
//! Written by hand, since the URLs stand in free text and need not be valid.

use std::ops::Range;

use crate::value::escape::hex_prefix;

/// Keeps the search linear in text that is all URLs.
const MAX_CREDENTIALS_LENGTH: usize = 1024;

/// Where the password stands in each `scheme://user:password@host`.
pub fn passwords(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for at in memchr::memmem::find_iter(text, "://") {
        let start = at + "://".len();
        let url = up_to_end_of_url(&text[start..]);
        if let Some(range) = password(url) {
            found.push(start + range.start..start + range.end);
        }
    }
    found
}

/// The text with each `%41` replaced by its byte.
pub fn percent_decoded(mut text: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::new();
    while let [first, rest @ ..] = text {
        if *first == b'%'
            && let Some(byte) = hex_prefix(rest, 2)
        {
            decoded.push(byte as u8);
            text = &rest[2..];
        } else {
            decoded.push(*first);
            text = rest;
        }
    }
    decoded
}

fn up_to_end_of_url(text: &[u8]) -> &[u8] {
    let text = &text[..text.len().min(MAX_CREDENTIALS_LENGTH)];
    let end = text
        .iter()
        .position(|byte| byte.is_ascii_whitespace() || b"\"<>".contains(byte));
    &text[..end.unwrap_or(text.len())]
}

/// Where the password stands in a URL without its scheme.
fn password(url: &[u8]) -> Option<Range<usize>> {
    let authority = url.split(|byte| b"/?#".contains(byte)).next()?;
    let colon = authority.iter().position(|byte| *byte == b':')?;
    let start = colon + 1;

    let end = match authority.iter().rposition(|byte| *byte == b'@') {
        Some(at_sign) if at_sign > colon => at_sign,
        _ if colon_belongs_to_host(authority, colon) => return None,
        // The password has an unescaped `/`, `?` or `#`, so it goes on past the authority.
        _ => start + url[start..].iter().position(|byte| *byte == b'@')?,
    };

    if start == end || starts_with_digest(&url[end..]) {
        return None;
    }
    Some(start..end)
}

/// Whether the colon starts a port, or is part of an IPv6 address.
fn colon_belongs_to_host(authority: &[u8], colon: usize) -> bool {
    let host = authority
        .rsplit(|byte| *byte == b'@')
        .next()
        .unwrap_or(authority);
    let is_ipv6 = host.starts_with(b"[");
    let is_port = authority[colon + 1..].iter().all(u8::is_ascii_digit);
    is_ipv6 || is_port
}

/// A container image, as in `docker://alpine:3.19@sha256:..`, has a tag where a password would be.
fn starts_with_digest(text: &[u8]) -> bool {
    for algorithm in [b"@sha256:", b"@sha384:", b"@sha512:"] {
        if let Some(digest) = text.strip_prefix(algorithm) {
            let length = digest
                .iter()
                .take_while(|byte| byte.is_ascii_hexdigit())
                .count();
            // A host of that name would have a port here.
            let is_port = length <= 5 && digest[..length].iter().all(u8::is_ascii_digit);
            return !is_port;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passwords_in(text: &str) -> Vec<&str> {
        let ranges = passwords(text.as_bytes());
        ranges.into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn finds_passwords_even_with_unescaped_characters() {
        assert_eq!(
            passwords_in("a://u:one@h and b://:t@o@h:1/x@y"),
            ["one", "t@o"]
        );
        assert_eq!(passwords_in("a://u:p/w#d@h"), ["p/w#d"]);
    }

    #[test]
    fn a_port_or_a_tag_is_not_a_password() {
        let image = format!("docker://alpine:3.19@sha256:{}", "a".repeat(64));
        for text in [
            "a://h:80/@x",
            "a://u@[::1]/@x",
            "a://u:@h",
            "a://u:p @h",
            &image,
            "docker://nginx:stable@sha256:abcd",
        ] {
            assert!(passwords_in(text).is_empty(), "{text}");
        }
    }
}
