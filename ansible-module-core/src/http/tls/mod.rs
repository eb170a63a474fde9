//! TLS for ureq. Its own cannot be given a verifier, and so would refuse most self-signed certificates.

mod pem;
mod verifier;

use std::io::{Read, Write};
use std::sync::{Arc, OnceLock};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, ClientConnection, InconsistentKeys, StreamOwned};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport,
    TransportAdapter,
};

use super::UrlOptions;
use crate::{ErrorContext, Result};
use verifier::Verifier;

/// Whom to trust, and what to show.
#[derive(Clone, Debug)]
pub struct Tls {
    provider: Arc<CryptoProvider>,
    validate: bool,
    authorities: Option<Vec<CertificateDer<'static>>>,
    identity: Option<Arc<CertifiedKey>>,
    /// Made on first use, so that plain HTTP reads no trust store.
    config: OnceLock<Result<Arc<ClientConfig>, rustls::Error>>,
}

impl Tls {
    pub fn new(options: &UrlOptions) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is the smaller and easier to cross-compile"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        // A template often gives the empty string for "not set".
        let [authorities, chain, key] =
            [&options.ca_path, &options.client_cert, &options.client_key]
                .map(|path| path.as_deref().filter(|path| !path.as_os_str().is_empty()));
        let identity = |chain| -> Result<_> {
            let (chain, key) = (
                pem::certificates(chain)?,
                pem::private_key(key.unwrap_or(chain))?,
            );
            let identity = CertifiedKey::new(chain, provider.key_provider.load_private_key(key)?);
            // Any other error is for the server to judge: rustls cannot read X.509 v1, which OpenSSL still makes.
            let differs = identity.keys_match() == Err(InconsistentKeys::KeyMismatch.into());
            (!differs)
                .then(|| Arc::new(identity))
                .context("the key does not fit the certificate")
        };
        Ok(Self {
            validate: options.validate_certs,
            authorities: authorities
                .map(pem::certificates)
                .transpose()
                .context("ca_path")?,
            identity: chain.map(identity).transpose().context("client_cert")?,
            provider,
            config: OnceLock::new(),
        })
    }

    pub fn without_identity(&self) -> Self {
        Self {
            identity: None,
            config: OnceLock::new(),
            ..self.clone()
        }
    }

    pub fn uses_host_store(&self) -> bool {
        self.authorities.is_none()
    }

    fn config(&self) -> Result<Arc<ClientConfig>, rustls::Error> {
        let trusted = || {
            self.authorities
                .clone()
                .unwrap_or_else(|| rustls_native_certs::load_native_certs().certs)
        };
        let verifier = Verifier::new(self.validate.then(trusted), &self.provider);
        let builder = ClientConfig::builder_with_provider(self.provider.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        Ok(Arc::new(match self.identity.clone() {
            Some(identity) => {
                builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity)))
            }
            None => builder.with_no_client_auth(),
        }))
    }
}

impl<Plain: Transport> Connector<Plain> for Tls {
    type Out = Either<Plain, Encrypted>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        plain: Option<Plain>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let plain = match plain {
            Some(plain) if details.needs_tls() => plain,
            other => return Ok(other.map(Either::A)),
        };
        let host = details
            .uri
            .host()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        let name =
            ServerName::try_from(host.to_owned()).map_err(|_| ureq::Error::BadUri(host.into()))?;
        let config = self.config.get_or_init(|| self.config()).clone();
        let connection = config.and_then(|config| ClientConnection::new(config, name));
        let mut socket = TransportAdapter::new(plain.boxed(), details.current_time.clone());
        socket.set_timeout(details.timeout);
        let mut stream = StreamOwned::new(
            connection.map_err(|error| ureq::Error::Other(error.into()))?,
            socket,
        );
        stream.conn.complete_io(&mut stream.sock)?;
        let buffers = LazyBuffers::new(
            details.config.input_buffer_size(),
            details.config.output_buffer_size(),
        );
        Ok(Some(Either::B(Encrypted { stream, buffers })))
    }
}

pub struct Encrypted {
    stream: StreamOwned<ClientConnection, TransportAdapter>,
    buffers: LazyBuffers,
}

impl Transport for Encrypted {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        Ok(self.stream.write_all(&self.buffers.output()[..amount])?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        let received = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(received);
        Ok(received > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

impl std::fmt::Debug for Encrypted {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Encrypted").finish_non_exhaustive()
    }
}
