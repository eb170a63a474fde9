use std::ops::Range;

/// Keeps the search linear in text that is all URLs.
const MAX_CREDENTIALS_LENGTH: usize = 1024;

/// Where the password stands in each `scheme://user:password@host`.
pub fn passwords(text: &[u8]) -> Vec<Range<usize>> {
    let starts = text
        .windows(3)
        .enumerate()
        .filter(|(_, window)| window == b"://")
        .map(|(at, _)| at + 3);
    starts
        .filter_map(|start| {
            password(&text[start..]).map(|range| start + range.start..start + range.end)
        })
        .collect()
}

fn password(rest: &[u8]) -> Option<Range<usize>> {
    let in_url = |byte: &&u8| !byte.is_ascii_whitespace() && !b"\"<>".contains(byte);
    let url = &rest[..rest
        .iter()
        .take(MAX_CREDENTIALS_LENGTH)
        .take_while(in_url)
        .count()];
    let authority = url.split(|byte| b"/?#".contains(byte)).next()?;
    let start = 1 + authority.iter().position(|byte| *byte == b':')?;
    let end = authority
        .iter()
        .rposition(|byte| *byte == b'@')
        .filter(|end| *end >= start)
        .or_else(|| {
            // What is no port is a password with an unescaped `/`, `?` or `#`.
            let is_ipv6 = authority
                .rsplit(|byte| *byte == b'@')
                .next()?
                .starts_with(b"[");
            let is_port = is_ipv6 || authority[start..].iter().all(u8::is_ascii_digit);
            url[start..]
                .iter()
                .position(|byte| *byte == b'@')
                .filter(|_| !is_port)
                .map(|length| start + length)
        })?;
    // A container image, as in `docker://alpine:3.19@sha256:..`, has a tag there.
    let is_digest = [b"@sha256:", b"@sha384:", b"@sha512:"]
        .iter()
        .any(|algorithm| {
            let digits = url[end..]
                .strip_prefix(*algorithm)
                .and_then(|digest| digest.get(..32));
            digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
        });
    (start < end && !is_digest).then_some(start..end)
}
