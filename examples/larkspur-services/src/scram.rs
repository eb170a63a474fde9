//! Passwords as PostgreSQL stores them, by RFC 5802.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use postgres_protocol::password::scram_sha_256;
use sha2::Sha256;

/// What to store for a password. As in SQL, one that is a hash already stays as it is.
pub fn hash(password: &str) -> String {
    if is_hash(password) {
        return password.to_owned();
    }
    scram_sha_256(password.as_bytes())
}

fn is_hash(password: &str) -> bool {
    match password.strip_prefix("md5") {
        Some(digits) => {
            digits.len() == 32 && digits.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'))
        }
        None => password.starts_with("SCRAM-SHA-256$"),
    }
}

/// `stored` is `SCRAM-SHA-256$ITERATIONS:SALT$STORED_KEY:SERVER_KEY`. Any other matches only itself.
pub fn matches(password: &str, stored: &str) -> bool {
    if is_hash(password) {
        return password == stored;
    }
    let parts: Vec<&str> = stored.split(['$', ':']).collect();
    let ["SCRAM-SHA-256", iterations, salt, _, server_key] = parts[..] else {
        return false;
    };
    let (Ok(iterations), Ok(salt)) = (iterations.parse(), BASE64_STANDARD.decode(salt)) else {
        return false;
    };

    // As the server does, this takes a password as it is if it cannot be normalised.
    let password = stringprep::saslprep(password).unwrap_or(password.into());
    let salted = pbkdf2::pbkdf2_hmac_array::<Sha256, 32>(password.as_bytes(), &salt, iterations);
    let Ok(hmac) = Hmac::<Sha256>::new_from_slice(&salted) else {
        return false;
    };
    let key = hmac.chain_update(b"Server Key").finalize().into_bytes();
    BASE64_STANDARD.encode(key) == server_key
}

#[cfg(test)]
mod tests {
    use super::{hash, matches};

    #[test]
    fn only_the_hashed_password_matches() {
        let stored = hash("caf\u{e9}");
        assert!(matches("caf\u{e9}", &stored) && matches("cafe\u{301}", &stored));
        assert!(!matches("cafe", &stored) && !matches("cafe", "md5cafe"));
    }

    #[test]
    fn a_hash_is_not_hashed_again() {
        for stored in [hash("word"), format!("md5{}", "0a".repeat(16))] {
            assert_eq!(hash(&stored), stored);
            assert!(matches(&stored, &stored));
        }
    }
}
