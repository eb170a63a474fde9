//! Checksums of generated files.

pub use ansible_module_core::__private::tool::sha256;
use crc::{CRC_32_CKSUM, Crc, Table};

/// The checksum of a text file, which is the same in a checkout with `autocrlf`.
pub fn text_sha256(content: &[u8]) -> String {
    sha256(&with_unix_line_ends(content))
}

pub fn with_unix_line_ends(content: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(content.len());
    for &byte in content {
        if byte == b'\n' && text.last() == Some(&b'\r') {
            text.pop();
        }
        text.push(byte);
    }
    text
}

/// What POSIX `cksum` prints, which every host can check.
pub fn cksum(content: &[u8]) -> String {
    static CRC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_CKSUM);

    // The sum also covers the length: lowest byte first, in as few bytes as it takes.
    let mut length = content.len().to_le_bytes().to_vec();
    while length.last() == Some(&0) {
        length.pop();
    }

    let mut digest = CRC.digest();
    digest.update(content);
    digest.update(&length);
    format!("{} {}", digest.finalize(), content.len())
}

#[cfg(test)]
mod tests {
    use super::cksum;

    #[test]
    fn agrees_with_posix_cksum() {
        assert_eq!(cksum(b""), "4294967295 0");
        assert_eq!(cksum(b"123456789"), "930766865 9");
    }
}
