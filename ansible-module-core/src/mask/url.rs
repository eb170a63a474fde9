use std::ops::Range;

/// Where the password stands in each `scheme://user:password@host`.
pub fn passwords(text: &[u8]) -> Vec<Range<usize>> {
    let starts = text.windows(3).enumerate().filter(|(_, window)| window == b"://").map(|(at, _)| at + 3);
    starts
        .filter_map(|start| {
            let in_authority = |byte: &&u8| !byte.is_ascii_whitespace() && !b"/?#\"<>".contains(byte);
            let authority = &text[start..start + text[start..].iter().take_while(in_authority).count()];
            let at_sign = authority.iter().rposition(|byte| *byte == b'@')?;
            let colon = authority[..at_sign].iter().position(|byte| *byte == b':')?;
            (colon + 1 < at_sign).then_some(start + colon + 1..start + at_sign)
        })
        .collect()
}
