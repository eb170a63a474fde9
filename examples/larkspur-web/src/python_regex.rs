//! Regular expressions as Python reads them, over bytes.

use regex::bytes::{Regex, RegexBuilder};

/// Respells what the two dialects read differently. What Rust's lacks, such as look-around, is an error.
pub fn compile(python: &str) -> Result<Regex, regex::Error> {
    let mut rust = String::new();
    let mut rest = python.as_bytes();
    let mut in_class = false;
    while let Some(&first) = rest.first() {
        let (text, length) = if in_class {
            respell_in_class(rest)
        } else {
            respell_outside_class(rest)?
        };
        rust += &text;
        rest = &rest[length..];
        match first {
            b'[' => in_class = true,
            b']' => in_class = false,
            _ => {}
        }
    }
    RegexBuilder::new(&rust).unicode(false).build()
}

/// Rust's spelling for the start of a pattern, and how many bytes of the pattern it stands for.
type Respelt = (String, usize);

fn respell_outside_class(pattern: &[u8]) -> Result<Respelt, regex::Error> {
    let respelt = match pattern {
        [b'\\', b'Z', ..] => (r"\z".to_owned(), 2),
        // In a single line, this is Python's: at the end, or before a final line break.
        [b'$', ..] => ("(?m:$)".to_owned(), 1),
        [b'*' | b'+' | b'?' | b'}', b'+', ..] => {
            let message = "possessive repetition is not supported";
            return Err(regex::Error::Syntax(message.to_owned()));
        }
        // Python takes a brace that starts no repetition as text, and `{,3}` as `{0,3}`.
        [b'{', after @ ..] if !is_repetition(after) => (literal(b'{'), 1),
        [b'{', b',', ..] => ("{0".to_owned(), 1),
        // As the first member of a class, `]` and `-` are text.
        [b'[', b'^', member @ (b']' | b'-'), ..] => (format!("[^{}", literal(*member)), 3),
        [b'[', member @ (b']' | b'-'), ..] => (format!("[{}", literal(*member)), 2),
        _ => respell_anywhere(pattern),
    };
    Ok(respelt)
}

/// Rust has nested classes and the operators `--`, `&&` and `~~`. To Python they are text.
fn respell_in_class(pattern: &[u8]) -> Respelt {
    match pattern {
        [b'-', b'-', ..] => (format!("-{}", literal(b'-')), 2),
        [b'[' | b'&' | b'~', ..] => (literal(pattern[0]), 1),
        _ => respell_anywhere(pattern),
    }
}

fn respell_anywhere(pattern: &[u8]) -> Respelt {
    match pattern {
        [b'\\', next, ..] if next.is_ascii_alphanumeric() => {
            (format!(r"\{}", char::from(*next)), 2)
        }
        [b'\\', next, ..] => (literal(*next), 2),
        [byte, ..] if byte.is_ascii() => (char::from(*byte).to_string(), 1),
        _ => (literal(pattern[0]), 1),
    }
}

/// Matches this byte, whatever it would otherwise mean.
fn literal(byte: u8) -> String {
    format!(r"\x{byte:02x}")
}

/// Whether this follows the brace of `{2}`, `{2,}`, `{,3}` or `{2,3}`.
fn is_repetition(text: &[u8]) -> bool {
    let inside = text
        .iter()
        .take_while(|byte| byte.is_ascii_digit() || **byte == b',')
        .count();
    inside > 0 && text.get(inside) == Some(&b'}')
}

#[cfg(test)]
mod tests {
    use super::compile;

    #[test]
    fn patterns_mean_what_they_mean_to_python() {
        for (pattern, line) in [
            ("a$", "a\n"),
            (r"a\Z", "a"),
            ("^a{,2}b", "b"),
            ("a{x}", "a{x}"),
            ("[]a]", "]"),
            ("[a&&b]", "&"),
            (r"\<é", "<é"),
        ] {
            let regex = compile(pattern).unwrap();
            assert!(regex.is_match(line.as_bytes()), "{pattern}");
        }
    }

    #[test]
    fn possessive_repetition_is_rejected() {
        assert!(compile("a++").is_err());
        assert!(compile("[++]").is_ok());
    }
}
