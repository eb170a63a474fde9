//! Reading certificates and keys from PEM files.

use std::path::Path;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::{Error, ErrorContext, Result, files};

/// From a file, or from every file in a directory.
pub fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let mut texts = Vec::new();
    match path.read_dir() {
        Ok(entries) => {
            // Subdirectories, dangling links and the keys that only root may read are passed over.
            for entry in entries.flatten() {
                if let Ok(text) = read(&entry.path()) {
                    texts.push(text);
                }
            }
        }
        Err(_) => texts.push(read(path)?),
    }

    let mut found = Vec::new();
    for text in &texts {
        found.extend(CertificateDer::pem_slice_iter(text).map_while(Result::ok));
    }
    let has_trust_settings =
        |text: &Vec<u8>| memchr::memmem::find(text, b"BEGIN TRUSTED CERTIFICATE").is_some();
    if found.is_empty() && texts.iter().any(has_trust_settings) {
        // Those settings may say not to trust it.
        return Err(Error::msg(format!(
            "{} has only certificates with OpenSSL's trust settings, which cannot be read; use a plain bundle, \
             such as ca-bundle.crt in place of ca-bundle.trust.crt",
            path.display()
        )));
    }
    if found.is_empty() {
        return Err(format!("{} holds no certificate in PEM form", path.display()).into());
    }
    Ok(found)
}

pub fn private_key(path: &Path) -> Result<PrivateKeyDer<'static>> {
    let key = PrivateKeyDer::from_pem_slice(&read(path)?).ok();
    key.with_context(|| {
        format!(
            "{} holds no unencrypted private key in PEM form",
            path.display()
        )
    })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let text = files::read(path)?.with_context(|| format!("{} does not exist", path.display()))?;
    Ok(text
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(&text)
        .into())
}
