//! Sealing a session, so that only a task with the launcher's key and the same identity can read it.

use std::time::{Duration, UNIX_EPOCH};

use hkdf::Hkdf;
use sha2::Sha256;

use super::identity::Identity;
use super::login::Session;
use crate::sealed::{KEY_LENGTH, SLOT_BYTES, Seal, slot_name};
use crate::{Dict, Result, Value};

/// The key and the place for the session of one identity.
pub struct SessionSeal {
    seal: Seal,
    /// Without the launcher's key, it tells nothing of the identity.
    pub slot: String,
}

impl SessionSeal {
    pub fn new(launchers_key: &[u8; KEY_LENGTH], identity: &Identity) -> Self {
        let root = Hkdf::<Sha256>::new(Some(b"ansible-module-core session 1"), launchers_key);
        let (mut key, mut slot) = ([0; KEY_LENGTH], [0; SLOT_BYTES]);
        for (purpose, output) in [("key ", &mut key[..]), ("slot ", &mut slot[..])] {
            root.expand_multi_info(&[purpose.as_bytes(), identity.as_bytes()], output)
                .expect("HKDF gives up to 8,160 bytes");
        }
        Self {
            seal: Seal::new(&key),
            slot: slot_name(&slot),
        }
    }

    pub fn close(&self, session: &Session) -> Result<String> {
        let end = session
            .end
            .map(|end| end.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs());
        let content = Dict::new().with("token", &session.token).with("end", end);
        self.seal.close(content.to_string().as_bytes())
    }

    /// `None` for anything that this seal has not closed.
    pub fn open(&self, sealed: &str) -> Option<Session> {
        let content = self.seal.open(sealed)?;
        let content: Value = str::from_utf8(&content).ok()?.parse().ok()?;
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

    fn seal(key: u8, identity: [&str; 2]) -> SessionSeal {
        SessionSeal::new(&[key; KEY_LENGTH], &Identity::of(&identity))
    }

    #[test]
    fn only_the_same_key_and_identity_open_a_session() {
        let own = seal(1, ["ab", "c"]);
        let session = Session::new("the-token").expires_in(Duration::from_secs(1000));
        let sealed = own.close(&session).unwrap();
        let opened = seal(1, ["ab", "c"]).open(&sealed).unwrap();
        assert!(opened.token == "the-token" && opened.end.is_some() && opened.end <= session.end);

        for other in [
            seal(2, ["ab", "c"]),
            seal(1, ["ab", "d"]),
            seal(1, ["a", "bc"]),
        ] {
            assert!(other.open(&sealed).is_none() && other.slot != own.slot);
        }
    }
}
