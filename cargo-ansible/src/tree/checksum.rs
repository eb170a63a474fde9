//! Checksums of generated files.

use sha2::{Digest, Sha256};

pub fn sha256(content: &[u8]) -> String {
    Sha256::digest(content)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// What POSIX `cksum` prints, which every host can check. By hand, as it is a few lines.
pub fn cksum(content: &[u8]) -> String {
    let table: [u32; 256] = std::array::from_fn(|byte| crc_of_byte(byte as u8));
    // The sum also covers the length: lowest byte first, in as few bytes as it takes.
    let mut length = content.len().to_le_bytes().to_vec();
    while length.last() == Some(&0) {
        length.pop();
    }

    let mut crc: u32 = 0;
    for byte in content.iter().chain(&length) {
        let top_byte = (crc >> 24) as u8;
        crc = (crc << 8) ^ table[usize::from(top_byte ^ byte)];
    }
    format!("{} {}", !crc, content.len())
}

fn crc_of_byte(byte: u8) -> u32 {
    const POLYNOMIAL: u32 = 0x04c1_1db7;
    let mut crc = u32::from(byte) << 24;
    for _ in 0..8 {
        let top_bit_was_set = crc >> 31 == 1;
        crc <<= 1;
        if top_bit_was_set {
            crc ^= POLYNOMIAL;
        }
    }
    crc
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
