//! Checksums in Ansible's form, `sha256:HEX`, and the digest of a file.

use std::fmt;
use std::io::{self, ErrorKind, Read};
use std::str::FromStr;

use ansible_module_derive::Choices;
use sha2::Digest;

use crate::{Choices as _, CustomArg, Error, ErrorContext, Result};

const BLOCK_SIZE: usize = 64 * 1024;

/// A hash function. It can be an option's type.
#[derive(Choices, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// MD5, which shows damage but not tampering.
    #[choice(rename = "md5")]
    Md5,
    /// SHA-1, which Ansible's own modules return as `checksum`.
    #[choice(rename = "sha1")]
    Sha1,
    /// SHA-224.
    #[choice(rename = "sha224")]
    Sha224,
    /// SHA-256.
    #[choice(rename = "sha256")]
    Sha256,
    /// SHA-384.
    #[choice(rename = "sha384")]
    Sha384,
    /// SHA-512.
    #[choice(rename = "sha512")]
    Sha512,
}

impl Algorithm {
    const ALL: [Self; 6] = [
        Self::Md5,
        Self::Sha1,
        Self::Sha224,
        Self::Sha256,
        Self::Sha384,
        Self::Sha512,
    ];

    fn named(name: &str) -> Result<Self> {
        for algorithm in Self::ALL {
            if algorithm.as_str().eq_ignore_ascii_case(name) {
                return Ok(algorithm);
            }
        }
        let known = Self::ALL.map(|algorithm| algorithm.as_str()).join(", ");
        Err(format!("the checksum's algorithm must be one of {known}, not '{name}'").into())
    }

    fn hex_digits(self) -> usize {
        match self {
            Self::Md5 => 32,
            Self::Sha1 => 40,
            Self::Sha224 => 56,
            Self::Sha256 => 64,
            Self::Sha384 => 96,
            Self::Sha512 => 128,
        }
    }
}

/// A digest with its algorithm, written `sha256:HEX`. It can be an option's type.
///
/// ```
/// use ansible_module_core::files::{Algorithm, Checksum};
///
/// let checksum: Checksum = "md5:D41D8CD98F00B204E9800998ECF8427E".parse()?;
/// assert_eq!(checksum.algorithm(), Algorithm::Md5);
/// assert_eq!(checksum.hex(), "d41d8cd98f00b204e9800998ecf8427e");
/// # Ok::<(), ansible_module_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Checksum {
    algorithm: Algorithm,
    hex: String,
}

impl Checksum {
    /// The hash function.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The digest, in lower-case hexadecimal digits.
    pub fn hex(&self) -> &str {
        &self.hex
    }

    pub(crate) fn of(content: impl Read, algorithm: Algorithm) -> io::Result<Self> {
        let hex = match algorithm {
            Algorithm::Md5 => hash::<md5::Md5>(content)?,
            Algorithm::Sha1 => hash::<sha1::Sha1>(content)?,
            Algorithm::Sha224 => hash::<sha2::Sha224>(content)?,
            Algorithm::Sha256 => hash::<sha2::Sha256>(content)?,
            Algorithm::Sha384 => hash::<sha2::Sha384>(content)?,
            Algorithm::Sha512 => hash::<sha2::Sha512>(content)?,
        };
        Ok(Self { algorithm, hex })
    }

    /// Fails unless `content` has this checksum.
    pub(crate) fn verify(&self, content: impl Read) -> Result<()> {
        let actual = Self::of(content, self.algorithm)?;
        if actual != *self {
            let message = format!(
                "the checksum did not match: expected {self}, but the content has {actual}"
            );
            return Err(message.into());
        }
        Ok(())
    }
}

impl FromStr for Checksum {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, hex) = text
            .split_once(':')
            .context("a checksum must be written as ALGORITHM:HEX, such as sha256:9f86d081...")?;
        let algorithm = Algorithm::named(name.trim())?;

        // `get_url` also takes the address of a file of checksums.
        if hex.contains("://") {
            return Err("a checksum must be given as its digits, and not as a URL".into());
        }
        let hex = hex.trim().to_ascii_lowercase();
        let digits = algorithm.hex_digits();
        if hex.len() != digits || !hex.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let name = algorithm.as_str();
            return Err(format!("a {name} checksum must have {digits} hexadecimal digits").into());
        }
        Ok(Self { algorithm, hex })
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.algorithm.as_str(), self.hex)
    }
}

impl CustomArg for Checksum {
    type Base = String;

    fn from_base(text: String) -> Result<Self> {
        text.parse()
    }

    fn to_base(&self) -> String {
        self.to_string()
    }
}

fn hash<D: Digest>(mut content: impl Read) -> io::Result<String> {
    let mut hasher = D::new();
    let mut block = vec![0; BLOCK_SIZE];
    loop {
        match content.read(&mut block) {
            Ok(0) => break,
            Ok(length) => hasher.update(&block[..length]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    let bytes = hasher.finalize();
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_algorithm_gives_its_published_digest_and_reads_it_back() {
        let starts = [
            "md5:90015098",
            "sha1:a9993e36",
            "sha224:23097d22",
            "sha256:ba7816bf",
            "sha384:cb00753f",
            "sha512:ddaf35a1",
        ];
        for (algorithm, start) in Algorithm::ALL.into_iter().zip(starts) {
            let checksum = Checksum::of(&b"abc"[..], algorithm).unwrap();
            let text = checksum.to_string();
            assert!(text.starts_with(start), "{text}");
            assert_eq!(text.to_uppercase().parse::<Checksum>().unwrap(), checksum);
        }
    }

    #[test]
    fn a_malformed_checksum_is_explained() {
        for (text, expected) in [
            ("ba7816bf", "ALGORITHM:HEX"),
            ("crc32:ba7816bf", "one of md5, sha1,"),
            ("sha256:https://example.com/SHA256SUMS", "not as a URL"),
            ("sha256:ba7816bf", "64 hexadecimal digits"),
            ("md5:g0015098g0015098g0015098g0015098", "32 hexadecimal"),
        ] {
            let error = text.parse::<Checksum>().unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
