//! Checking a password against the hash that PostgreSQL stores, by RFC 5802.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// `stored` is `SCRAM-SHA-256$ITERATIONS:SALT$STORED_KEY:SERVER_KEY`. Any other hash matches nothing.
pub fn matches(password: &str, stored: &str) -> bool {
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
    use postgres_protocol::password::scram_sha_256;

    use super::matches;

    #[test]
    fn only_the_hashed_password_matches() {
        let stored = scram_sha_256("caf\u{e9}".as_bytes());
        assert!(matches("caf\u{e9}", &stored) && matches("cafe\u{301}", &stored));
        assert!(!matches("cafe", &stored) && !matches("cafe", "md5cafe"));
    }
}
