//! Reading certificates and keys from PEM files.

use std::path::Path;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::{ErrorContext, Result, files};

/// From a file, or from every file in a directory.
pub fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let texts = match path.read_dir() {
        Ok(entries) => entries
            .flatten()
            .flat_map(|entry| read(&entry.path()))
            .collect(),
        Err(_) => vec![read(path)?],
    };
    let found = Vec::from_iter(
        texts
            .iter()
            .flat_map(|text| CertificateDer::pem_slice_iter(text).map_while(Result::ok)),
    );
    (!found.is_empty())
        .then_some(found)
        .with_context(|| format!("{} holds no certificate in PEM form", path.display()))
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
