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

/// Where a word starts inside a name.
#[derive(Clone, Copy)]
enum Words {
    AfterSeparator,
    /// Also at a capital after a small letter, as in `clientSecret`.
    AlsoCamelCase,
}

/// Whether Python would warn that the option does not set `no_log`.
pub const fn looks_like_password(name: &str) -> bool {
    has_word(name, PASSWORDS, Words::AfterSeparator)
}

/// Whether an author must say if the option is secret.
pub const fn looks_like_credential(name: &str) -> bool {
    has_word(name, PASSWORDS, Words::AlsoCamelCase) || has_word(name, OTHERS, Words::AlsoCamelCase)
}

const fn has_word(name: &str, patterns: &[&str], words: Words) -> bool {
    let name = name.as_bytes();
    let mut position = 0;
    while position < name.len() {
        if is_word_start(name, position, words) {
            let (_, rest) = name.split_at(position);
            each!(pattern in patterns => {
                if starts_with_word(rest, pattern.as_bytes()) {
                    return true;
                }
            });
        }
        position += 1;
    }
    false
}

const fn is_word_start(name: &[u8], position: usize, words: Words) -> bool {
    if position == 0 || is_separator(name[position - 1]) {
        return true;
    }
    match words {
        Words::AfterSeparator => false,
        Words::AlsoCamelCase => {
            name[position - 1].is_ascii_lowercase() && name[position].is_ascii_uppercase()
        }
    }
}

/// Whether `name` starts with `pattern`, in any case, and ends or has a separator there.
const fn starts_with_word(name: &[u8], pattern: &[u8]) -> bool {
    let mut position = 0;
    each!(wanted in pattern => {
        let has_more = position < name.len();
        if *wanted == b' ' {
            if has_more && is_separator(name[position]) {
                position += 1;
            }
        } else if has_more && name[position].eq_ignore_ascii_case(wanted) {
            position += 1;
        } else {
            return false;
        }
    });
    position == name.len() || is_separator(name[position])
}

const fn is_separator(byte: u8) -> bool {
    matches!(byte, b'_' | b'-' | b' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_a_whole_word_of_the_name() {
        for name in [
            "pass",
            "db-Pass_Word",
            "apikey",
            "aws_access_key_id",
            "clientSecret",
        ] {
            assert!(looks_like_credential(name), "{name}");
        }
        for name in ["passive", "bypass", "tokenizer", "key", ""] {
            assert!(!looks_like_credential(name), "{name}");
        }
    }

    #[test]
    fn python_knows_only_passwords_after_a_separator() {
        assert!(looks_like_password("login_passwd"));
        assert!(!looks_like_password("api_token") && !looks_like_password("loginPassword"));
    }
}
