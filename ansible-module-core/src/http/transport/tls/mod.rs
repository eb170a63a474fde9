//! The TLS settings that follow from the options.

mod pem;
mod trust;
mod verifier;

use std::path::Path;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, InconsistentKeys};

use crate::http::UrlOptions;
use crate::{Error, ErrorContext, Result};
use verifier::Verifier;

/// Whom to trust, and what to show.
pub struct Tls {
    provider: Arc<CryptoProvider>,
    verifier: Arc<Verifier>,
    identity: Option<Arc<CertifiedKey>>,
}

impl Tls {
    pub fn new(options: &UrlOptions) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is the smaller and easier to cross-compile"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());

        let mut authorities = None;
        if let Some(path) = options.get_ca_path() {
            authorities = Some(pem::certificates(path).context("ca_path")?);
        }
        let verifier = Verifier::new(options.get_validate_certs(), authorities, &provider);

        let mut identity = None;
        if let Some(chain) = options.get_client_cert() {
            let key = options.get_client_key().unwrap_or(chain);
            identity = Some(load_identity(chain, key, &provider).context("client_cert")?);
        }

        Ok(Self {
            provider,
            verifier: Arc::new(verifier),
            identity,
        })
    }

    pub fn config(&self, with_identity: bool) -> Result<ClientConfig, rustls::Error> {
        let builder = ClientConfig::builder_with_provider(self.provider.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(self.verifier.clone());

        match &self.identity {
            Some(identity) if with_identity => {
                let resolver = SingleCertAndKey::from(identity.clone());
                Ok(builder.with_client_cert_resolver(Arc::new(resolver)))
            }
            _ => Ok(builder.with_no_client_auth()),
        }
    }
}

pub fn explain(error: &rustls::Error) -> String {
    match error {
        // The verifier's own messages, which rustls would call "unexpected".
        rustls::Error::General(message) => message.clone(),
        other => other.to_string(),
    }
}

fn load_identity(chain: &Path, key: &Path, provider: &CryptoProvider) -> Result<Arc<CertifiedKey>> {
    let chain = pem::certificates(chain)?;
    let key = pem::private_key(key)?;
    let identity = CertifiedKey::new(chain, provider.key_provider.load_private_key(key)?);

    // Any other error is for the server to judge: rustls cannot read X.509 v1, which OpenSSL still makes.
    if identity.keys_match() == Err(InconsistentKeys::KeyMismatch.into()) {
        return Err(Error::msg("the key does not fit the certificate"));
    }
    Ok(Arc::new(identity))
}
