//! Whether a server's certificate leads to a trusted one.
//!
//! rustls decides, except where OpenSSL, and so Python, differs: a trusted certificate has to be within
//! its dates, and may be the server's own. `openssl req -x509` marks those as an authority's.

use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{CertificateDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, Error, RootCertStore};
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::ext::pkix::BasicConstraints;

const UNTRUSTED_AUTHORITY: &str = "the server's certificate is self-signed or marked CA:TRUE; to trust it, name that certificate itself in ca_path";
const OUTDATED_AUTHORITY: &str =
    "the authority that issued the server's certificate has expired, or is not valid yet";

#[derive(Debug)]
pub struct Trust {
    certificates: Vec<CertificateDer<'static>>,
    current: RootCertStore,
    /// Kept only to explain a failure.
    outdated: RootCertStore,
    is_host_store: bool,
}

impl Trust {
    /// Trusts these certificates, or else the host's.
    pub fn new(given: Option<&[CertificateDer<'static>]>, now: UnixTime) -> Self {
        let certificates = match given {
            Some(certificates) => certificates.to_vec(),
            None => rustls_native_certs::load_native_certs().certs,
        };

        let mut current = RootCertStore::empty();
        let mut outdated = RootCertStore::empty();
        for certificate in &certificates {
            if is_marked_as_leaf(certificate) {
                // It is trusted as itself. As a root, rustls would let it vouch for any host.
                continue;
            }
            if is_outdated(certificate, now) {
                outdated.add_parsable_certificates([certificate.clone()]);
            } else {
                current.add_parsable_certificates([certificate.clone()]);
            }
        }

        Self {
            certificates,
            current,
            outdated,
            is_host_store: given.is_none(),
        }
    }

    pub fn verify(
        &self,
        shown: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        now: UnixTime,
        algorithms: &WebPkiSupportedAlgorithms,
    ) -> Result<(), Error> {
        let parsed = ParsedCertificate::try_from(shown)?;
        let verify_with = |roots| {
            verify_server_cert_signed_by_trust_anchor(&parsed, roots, chain, now, algorithms.all)
        };
        let Err(error) = verify_with(&self.current) else {
            return Ok(());
        };

        // rustls gives these two errors only after it has checked the certificate's dates.
        let is_an_authority = is_marked_as_authority(&error);
        let has_unknown_issuer = error == CertificateError::UnknownIssuer.into();
        if (is_an_authority || has_unknown_issuer) && self.certificates.contains(shown) {
            return Ok(());
        }

        if is_an_authority {
            Err(Error::General(UNTRUSTED_AUTHORITY.into()))
        } else if verify_with(&self.outdated).is_ok() {
            Err(Error::General(OUTDATED_AUTHORITY.into()))
        } else if has_unknown_issuer && self.is_host_store {
            let message = format!("{error}; for a private authority, set ca_path");
            Err(Error::General(message))
        } else {
            Err(error)
        }
    }
}

/// Old authorities break rules of form that this parser enforces. They stay trusted, as rustls has it.
fn is_outdated(certificate: &CertificateDer<'_>, now: UnixTime) -> bool {
    let Ok(certificate) = Certificate::from_der(certificate) else {
        return false;
    };
    let validity = certificate.tbs_certificate().validity();
    let start = validity.not_before.to_unix_duration().as_secs();
    let end = validity.not_after.to_unix_duration().as_secs();
    !(start..=end).contains(&now.as_secs())
}

/// Whether it says `CA:FALSE`.
fn is_marked_as_leaf(certificate: &CertificateDer<'_>) -> bool {
    let Ok(certificate) = Certificate::from_der(certificate) else {
        return false;
    };
    match certificate
        .tbs_certificate()
        .get_extension::<BasicConstraints>()
    {
        Ok(Some((_is_critical, constraints))) => !constraints.ca,
        _ => false,
    }
}

fn is_marked_as_authority(error: &Error) -> bool {
    let Error::InvalidCertificate(CertificateError::Other(cause)) = error else {
        return false;
    };
    cause.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
}
