//! Reading a text file in the encodings that editors save.

use std::path::Path;

use ansible_module_core::{ErrorContext, Result};

/// The file may be UTF-8, or UTF-16 with a byte-order mark. The mark is left out.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    let text =
        text.with_context(|| format!("{} is not text in UTF-8; save it as that", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

fn decode_utf16(bytes: &[u8], to_unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, _odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(to_unit).collect();
    String::from_utf16(&units).ok()
}
