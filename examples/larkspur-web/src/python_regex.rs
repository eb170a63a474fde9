//! Regular expressions as Python reads them, over bytes.

use regex::bytes::{Regex, RegexBuilder};

/// Respells what the two dialects read differently. What Rust's lacks, such as look-around, is an error.
pub fn compile(python: &str) -> Result<Regex, regex::Error> {
    let literal = |byte: u8| format!(r"\x{byte:02x}");
    let (mut rust, mut rest, mut in_class) = (String::new(), python.as_bytes(), false);
    while let [first, after @ ..] = rest {
        let (text, length) = match (rest, in_class) {
            ([b'\\', b'Z', ..], false) => (r"\z".into(), 2),
            ([b'\\', next, ..], _) if next.is_ascii_alphanumeric() => {
                (format!(r"\{}", *next as char), 2)
            }
            ([b'\\', next, ..], _) => (literal(*next), 2),
            // In a single line, this is Python's: at the end, or before a final line break.
            ([b'$', ..], false) => ("(?m:$)".into(), 1),
            ([b'*' | b'+' | b'?' | b'}', b'+', ..], false) => {
                return Err(regex::Error::Syntax(
                    "possessive repetition is not supported".into(),
                ));
            }
            ([b'{', b',', ..], false) if is_repetition(after) => ("{0".into(), 1),
            ([b'{', ..], false) if !is_repetition(after) => (literal(*first), 1),
            ([b'[', b'^', next @ (b']' | b'-'), ..], false) => (format!("[^{}", literal(*next)), 3),
            ([b'[', next @ (b']' | b'-'), ..], false) => (format!("[{}", literal(*next)), 2),
            ([b'-', b'-', ..], true) => (format!("-{}", literal(b'-')), 2),
            ([b'[' | b'&' | b'~', ..], true) | ([0x80..=0xff, ..], _) => (literal(*first), 1),
            _ => (char::from(*first).into(), 1),
        };
        in_class = *first == b'[' || (in_class && *first != b']');
        rust += &text;
        rest = &rest[length..];
    }
    RegexBuilder::new(&rust).unicode(false).build()
}

/// Whether this follows the brace of `{2}`, `{2,}`, `{,3}` or `{2,3}`.
fn is_repetition(text: &[u8]) -> bool {
    let inside = text
        .iter()
        .take_while(|byte| byte.is_ascii_digit() || **byte == b',')
        .count();
    inside > 0 && text.get(inside) == Some(&b'}')
}
