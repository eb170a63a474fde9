//! Encrypting bytes, so that only a task with the same key can read them, and nobody can alter them.

use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};

use crate::value::base64;
use crate::{ErrorContext, Result};

pub const KEY_LENGTH: usize = 32;
/// Nonces are random. That is safe for billions of values under one key.
const NONCE_LENGTH: usize = 12;

pub struct Seal(ChaCha20Poly1305);

impl Seal {
    pub fn new(key: &[u8; KEY_LENGTH]) -> Self {
        Self(ChaCha20Poly1305::new(key.into()))
    }

    /// The nonce and the ciphertext, in base64.
    pub fn close(&self, content: &[u8]) -> Result<String> {
        let mut nonce = [0; NONCE_LENGTH];
        getrandom::fill(&mut nonce)
            .ok()
            .context("the host gives no random numbers")?;
        let ciphertext = self.0.encrypt(&Nonce::from(nonce), content);
        let ciphertext = ciphertext.ok().context("cannot encrypt it")?;
        Ok(base64::encode(&[&nonce[..], &ciphertext].concat()))
    }

    /// `None` for anything that was not closed under this key.
    pub fn open(&self, sealed: &str) -> Option<Vec<u8>> {
        let bytes = base64::decode(sealed).ok()?;
        let (nonce, ciphertext) = bytes.split_first_chunk::<NONCE_LENGTH>()?;
        self.0.decrypt(&Nonce::from(*nonce), ciphertext).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_opens_it() {
        let own = Seal::new(&[1; KEY_LENGTH]);
        let sealed = own.close(b"content").unwrap();
        assert_eq!(own.open(&sealed).unwrap(), b"content");
        assert_ne!(own.close(b"content").unwrap(), sealed);
        assert_eq!(Seal::new(&[2; KEY_LENGTH]).open(&sealed), None);
    }

    #[test]
    fn a_damaged_value_is_none() {
        let own = Seal::new(&[1; KEY_LENGTH]);
        let bytes = base64::decode(&own.close(b"content").unwrap()).unwrap();
        for position in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[position] ^= 1;
            for damaged in [&flipped[..], &bytes[..position]] {
                assert_eq!(own.open(&base64::encode(damaged)), None);
            }
        }
    }
}
