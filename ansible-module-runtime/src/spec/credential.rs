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
    has_word(name, PASSWORDS)
}

pub const fn looks_like_credential(name: &str) -> bool {
    looks_like_password(name) || has_word(name, OTHERS)
}

const fn has_word(name: &str, patterns: &[&str]) -> bool {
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
        at_word_start = is_separator(*first);
        rest = tail;
    }
    false
}

const fn starts_with_word(name: &[u8], pattern: &[u8]) -> bool {
    match (name, pattern) {
        ([], []) => true,
        ([next, ..], []) => is_separator(*next),
        ([next, name @ ..], [b' ', pattern @ ..]) if is_separator(*next) => starts_with_word(name, pattern),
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
