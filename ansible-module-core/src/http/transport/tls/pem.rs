//! Reading certificates and keys from PEM files.

use std::path::Path;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::{ErrorContext, Result, files};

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
