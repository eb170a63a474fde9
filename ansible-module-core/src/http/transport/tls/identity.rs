//! The client's certificate.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustls::client::ResolvesClientCert;
use rustls::crypto::CryptoProvider;
use rustls::sign::CertifiedKey;
use rustls::{InconsistentKeys, SignatureScheme};

use super::pem;
use crate::{Error, Result};

#[derive(Debug)]
pub struct Identity {
    key: Arc<CertifiedKey>,
    was_asked_for: AtomicBool,
}

impl Identity {
    pub fn load(chain: &Path, key: &Path, provider: &CryptoProvider) -> Result<Self> {
        let chain = pem::certificates(chain)?;
        let key = pem::private_key(key)?;
        let key = CertifiedKey::new(chain, provider.key_provider.load_private_key(key)?);

        // Any other error is for the server to judge: rustls cannot read X.509 v1, which OpenSSL still makes.
        if key.keys_match() == Err(InconsistentKeys::KeyMismatch.into()) {
            return Err(Error::msg("the key does not fit the certificate"));
        }
        Ok(Self {
            key: Arc::new(key),
            was_asked_for: AtomicBool::new(false),
        })
    }

    pub fn was_asked_for(&self) -> bool {
        self.was_asked_for.load(Ordering::Relaxed)
    }
}

impl ResolvesClientCert for Identity {
    fn resolve(
        &self,
        _issuers: &[&[u8]],
        _schemes: &[SignatureScheme],
    ) -> Option<Arc<CertifiedKey>> {
        self.was_asked_for.store(true, Ordering::Relaxed);
        Some(self.key.clone())
    }

    fn has_certs(&self) -> bool {
        true
    }
}
