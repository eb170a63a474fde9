//! Encrypting a session, so that only a task with the launcher's key and the same identity can read it.

use std::time::{Duration, UNIX_EPOCH};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::hkdf::{HKDF_SHA256, Salt};
use ring::rand::{SecureRandom, SystemRandom};

use super::identity::Identity;
use super::login::Session;
use crate::value::base64 as standard_base64;
use crate::{Dict, ErrorContext, Result, Value};

const KEY_LENGTH: usize = 32;

/// The key and the place for the session of one identity.
pub struct Seal {
    /// It is "less safe" only in that it leaves the nonces to us. They are random, and a key seals a few sessions.
    key: LessSafeKey,
    slot: String,
}

impl Seal {
    /// `None` if the launcher's key is no key.
    pub fn new(launchers_key: &str, identity: &Identity) -> Option<Self> {
        let secret = standard_base64::decode(launchers_key).ok()?;
        if secret.len() != KEY_LENGTH {
            return None;
        }
        let root = Salt::new(HKDF_SHA256, b"ansible-module-core session 1").extract(&secret);

        let key_info = ["key ".as_bytes(), identity.as_bytes()];
        let key = UnboundKey::from(root.expand(&key_info, &CHACHA20_POLY1305).ok()?);
        let slot_info = ["slot ".as_bytes(), identity.as_bytes()];
        let mut slot = [0; KEY_LENGTH];
        root.expand(&slot_info, HKDF_SHA256)
            .ok()?
            .fill(&mut slot)
            .ok()?;
        Some(Self {
            key: LessSafeKey::new(key),
            slot: BASE64_URL_SAFE_NO_PAD.encode(slot),
        })
    }

    /// The name under which the launcher stores it. Without the launcher's key, it tells nothing of the identity.
    pub fn slot(&self) -> &str {
        &self.slot
    }

    /// The nonce and the ciphertext, in base64.
    pub fn close(&self, session: &Session) -> Result<String> {
        let end = session
            .end
            .map(|end| end.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs());
        let content = Dict::new().with("token", &session.token).with("end", end);

        let mut nonce = [0; NONCE_LEN];
        SystemRandom::new()
            .fill(&mut nonce)
            .ok()
            .context("the host gives no random numbers")?;
        let mut bytes = content.to_string().into_bytes();
        self.key
            .seal_in_place_append_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::empty(),
                &mut bytes,
            )
            .ok()
            .context("cannot encrypt it")?;
        Ok(standard_base64::encode(&[&nonce[..], &bytes].concat()))
    }

    /// `None` for anything that this seal has not closed.
    pub fn open(&self, sealed: &str) -> Option<Session> {
        let mut bytes = standard_base64::decode(sealed).ok()?;
        let (nonce, ciphertext) = bytes.split_first_chunk_mut()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        let content = self
            .key
            .open_in_place(nonce, Aad::empty(), ciphertext)
            .ok()?;

        let content: Value = str::from_utf8(content).ok()?.parse().ok()?;
        Some(Session {
            token: content["token"].as_str()?.to_owned(),
            end: content["end"]
                .as_u64()
                .and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seal(key: u8, identity: [&str; 2]) -> Seal {
        Seal::new(
            &standard_base64::encode(&[key; KEY_LENGTH]),
            &Identity::of(&identity),
        )
        .unwrap()
    }

    #[test]
    fn only_the_same_key_and_identity_open_a_session() {
        let own = seal(1, ["ab", "c"]);
        let session = Session::new("the-token").expires_in(Duration::from_secs(1000));
        let sealed = own.close(&session).unwrap();
        let opened = seal(1, ["ab", "c"]).open(&sealed).unwrap();
        assert!(opened.token == "the-token" && opened.end.is_some() && opened.end <= session.end);
        assert_ne!(own.close(&session).unwrap(), sealed);

        for other in [
            seal(2, ["ab", "c"]),
            seal(1, ["ab", "d"]),
            seal(1, ["a", "bc"]),
        ] {
            assert!(other.open(&sealed).is_none() && other.slot() != own.slot());
        }
    }

    #[test]
    fn a_damaged_session_is_none() {
        let own = seal(1, ["a", "b"]);
        let bytes =
            standard_base64::decode(&own.close(&Session::new("the-token")).unwrap()).unwrap();
        for position in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[position] ^= 1;
            for damaged in [&flipped[..], &bytes[..position]] {
                assert!(own.open(&standard_base64::encode(damaged)).is_none());
            }
        }
        assert!(Seal::new("", &Identity::of(&())).is_none());
    }
}
