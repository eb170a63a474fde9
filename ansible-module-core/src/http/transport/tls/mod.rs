//! The TLS settings that follow from the options.

mod identity;
mod pem;
mod trust;
mod verifier;

use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::{CertificateError, ClientConfig, InvalidMessage};

use crate::http::options::UrlOptions;
use crate::{ErrorContext, Result};
use identity::Identity;
use verifier::Verifier;

const NOT_TLS: &str =
    "the answer is not TLS; if that port speaks plain HTTP, start its address with http://";
const UNSUPPORTED_SIGNATURE: &str = "a certificate is signed in a way that is not supported, such as with SHA-1, with ECDSA and SHA-512, or by a P-521 key; to trust it, name the server's own certificate in ca_path";

/// Whom to trust, and what to show.
pub struct Tls {
    provider: Arc<CryptoProvider>,
    verifier: Arc<Verifier>,
    identity: Option<Arc<Identity>>,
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
            identity = Some(Arc::new(
                Identity::load(chain, key, &provider).context("client_cert")?,
            ));
        }

        Ok(Self {
            provider,
            verifier: Arc::new(verifier),
            identity,
        })
    }

    pub fn has_unused_identity(&self) -> bool {
        self.identity
            .as_ref()
            .is_some_and(|identity| !identity.was_asked_for())
    }

    pub fn config(&self, with_identity: bool) -> Result<ClientConfig, rustls::Error> {
        let builder = ClientConfig::builder_with_provider(self.provider.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(self.verifier.clone());

        match &self.identity {
            Some(identity) if with_identity => {
                Ok(builder.with_client_cert_resolver(identity.clone()))
            }
            _ => Ok(builder.with_no_client_auth()),
        }
    }
}

pub fn explain(error: &rustls::Error) -> String {
    match error {
        // The verifier's own messages, which rustls would call "unexpected".
        rustls::Error::General(message) => message.clone(),
        rustls::Error::InvalidMessage(InvalidMessage::InvalidContentType) => NOT_TLS.into(),
        rustls::Error::InvalidCertificate(
            CertificateError::UnsupportedSignatureAlgorithmContext { .. }
            | CertificateError::UnsupportedSignatureAlgorithmForPublicKeyContext { .. },
        ) => UNSUPPORTED_SIGNATURE.into(),
        other => other.to_string(),
    }
}
