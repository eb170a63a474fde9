//! Option names that suggest a credential. A space in a pattern stands for an optional separator.

/// The names that Python warns about.
const PASSWORDS: &[&str] = &["pass", "pass word", "pass phrase", "pass wrd", "pass wd"];
const OTHERS: &[&str] = &[
    "passwords",
    "token",
    "tokens",
    "secret",
    "secrets",
    "api key",
    "access key",
    "private key",
    "auth key",
];

pub const fn looks_like_password(name: &str) -> bool {
    has_word(name, PASSWORDS, false)
}

pub const fn looks_like_credential(name: &str) -> bool {
    has_word(name, PASSWORDS, true) || has_word(name, OTHERS, true)
}

/// With `camel_case`, a word also starts at a capital after a small letter, as in `clientSecret`.
const fn has_word(name: &str, patterns: &[&str], camel_case: bool) -> bool {
    let mut rest = name.as_bytes();
    let mut at_word_start = true;
    while let [first, tail @ ..] = rest {
        if at_word_start {
            each!(pattern in patterns => {
                if starts_with_word(rest, pattern.as_bytes()) {
                    return true;
                }
            });
        }
        at_word_start =
            is_separator(*first) || (camel_case && matches!(rest, [b'a'..=b'z', b'A'..=b'Z', ..]));
        rest = tail;
    }
    false
}

const fn starts_with_word(name: &[u8], pattern: &[u8]) -> bool {
    match (name, pattern) {
        ([], []) => true,
        ([next, ..], []) => is_separator(*next),
        ([next, name @ ..], [b' ', pattern @ ..]) if is_separator(*next) => {
            starts_with_word(name, pattern)
        }
        (_, [b' ', pattern @ ..]) => starts_with_word(name, pattern),
        ([next, name @ ..], [wanted, pattern @ ..]) => {
            next.to_ascii_lowercase() == *wanted && starts_with_word(name, pattern)
        }
        ([], _) => false,
    }
}

const fn is_separator(byte: u8) -> bool {
    matches!(byte, b'_' | b'-' | b' ')
}
