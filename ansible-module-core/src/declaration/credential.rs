//! Option names that suggest a credential. A space in a pattern stands for an optional separator.

use super::{Kind, TypeDecl};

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
    "secret key",
    "pre shared key",
    "psk",
    "pwd",
    "credential",
    "credentials",
    "dsn",
    "connection string",
];

/// A name that ends in one of these is about a credential, and does not hold one.
const ABOUT: &[&str] = &[
    "age", "count", "dir", "expiry", "file", "length", "lifetime", "mode", "name", "names", "path",
    "period", "policies", "policy", "timeout", "ttl", "type",
];

/// Where a word starts and ends inside a name.
#[derive(Clone, Copy)]
enum Words {
    Separated,
    /// Also at a capital after a small letter, as in `clientSecret` and `secretKey`.
    CamelCase,
}

/// Whether Python would warn that the option does not set `no_log`.
pub const fn looks_like_password(name: &str) -> bool {
    has_word(name, PASSWORDS, Words::Separated)
}

/// Whether the name has a word for a credential.
pub const fn looks_like_credential(name: &str) -> bool {
    has_word(name, PASSWORDS, Words::CamelCase) || has_word(name, OTHERS, Words::CamelCase)
}

/// Whether the name's last word is one for a credential, as in `db_password` and not in `password_encryption`.
pub const fn ends_in_credential(name: &str) -> bool {
    ends_in(name, PASSWORDS) || ends_in(name, OTHERS)
}

/// Whether an option with this name and type could hold the credential that it names.
pub const fn may_hold_credential(name: &str, ty: &TypeDecl) -> bool {
    let single = ty.innermost();
    // Choices are in the documentation, so they are no secret.
    if !looks_like_credential(name) || !single.choices.is_empty() || single.is_duration {
        return false;
    }
    match single.kind {
        Kind::Bool | Kind::Float | Kind::Bytes | Kind::Bits => false,
        // A `password` may be a PIN, and `token_uses` is not.
        Kind::Int => ends_in_credential(name),
        _ => !ends_in(name, ABOUT),
    }
}

const fn ends_in(name: &str, patterns: &[&str]) -> bool {
    let name = name.as_bytes();
    let mut start = 0;
    while start < name.len() {
        if is_word_start(name, start, Words::CamelCase) {
            each!(pattern in patterns => {
                if matches!(end_of(pattern, name, start), Some(end) if end == name.len()) {
                    return true;
                }
            });
        }
        start += 1;
    }
    false
}

const fn has_word(name: &str, patterns: &[&str], words: Words) -> bool {
    let name = name.as_bytes();
    let mut start = 0;
    while start < name.len() {
        if is_word_start(name, start, words) {
            each!(pattern in patterns => {
                if matches!(end_of(pattern, name, start), Some(end) if is_word_end(name, end, words)) {
                    return true;
                }
            });
        }
        start += 1;
    }
    false
}

const fn is_word_start(name: &[u8], position: usize, words: Words) -> bool {
    if position == 0 || is_separator(name[position - 1]) {
        return true;
    }
    matches!(words, Words::CamelCase) && is_hump(name, position)
}

const fn is_word_end(name: &[u8], position: usize, words: Words) -> bool {
    if position == name.len() || is_separator(name[position]) {
        return true;
    }
    matches!(words, Words::CamelCase) && is_hump(name, position)
}

/// Whether a capital follows a small letter here.
const fn is_hump(name: &[u8], position: usize) -> bool {
    name[position - 1].is_ascii_lowercase() && name[position].is_ascii_uppercase()
}

/// Where `pattern` ends, if `name` has it at `start`, in any case.
const fn end_of(pattern: &str, name: &[u8], start: usize) -> Option<usize> {
    let mut position = start;
    each!(wanted in pattern.as_bytes() => {
        let has_more = position < name.len();
        if *wanted == b' ' {
            if has_more && is_separator(name[position]) {
                position += 1;
            }
        } else if has_more && name[position].eq_ignore_ascii_case(wanted) {
            position += 1;
        } else {
            return None;
        }
    });
    Some(position)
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
            "secretKey",
            "secretkey",
            "pwd",
            "db_pwd",
            "psk",
            "preshared_key",
            "credential",
            "credentials",
            "dsn",
            "connection_string",
            "connectionString",
        ] {
            assert!(looks_like_credential(name), "{name}");
        }
        for name in [
            "passive",
            "bypass",
            "tokenizer",
            "key",
            "connection",
            "cwd",
            "",
        ] {
            assert!(!looks_like_credential(name), "{name}");
        }
    }

    #[test]
    fn the_type_or_the_last_word_can_rule_a_credential_out() {
        let [text, number, flag] = [Kind::Str, Kind::Int, Kind::Bool].map(TypeDecl::of);
        for (name, ty, may_hold) in [
            ("token_uses", number, false),
            ("password", number, true),
            ("reset_password", flag, false),
            ("token_policies", text, false),
            ("tokenType", text, false),
            ("credentials_file", text, false),
            ("secret_id", text, true),
            ("secret_profile", text, true),
        ] {
            assert_eq!(may_hold_credential(name, &ty), may_hold, "{name}");
        }
    }

    #[test]
    fn python_knows_only_passwords_after_a_separator() {
        assert!(looks_like_password("login_passwd"));
        assert!(!looks_like_password("api_token") && !looks_like_password("loginPassword"));
    }
}
