//! Reading text files for the lookups, whichever editor wrote them.

use ansible_module_core::controller::Controller;
use ansible_module_core::prelude::*;

/// A controller file's text, without a byte-order mark and with `\n` for every line ending.
pub fn read(controller: &Controller, name: &str) -> Result<String> {
    let bytes = controller.read_file(name)?;
    let text = decode(bytes).with_context(|| format!("{name} is not text in UTF-8 or UTF-16"))?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// UTF-16 starts with a byte-order mark. Everything else is taken as UTF-8.
fn decode(bytes: Vec<u8>) -> Option<String> {
    if bytes.starts_with(&[0xff, 0xfe]) {
        decode_utf16(&bytes, u16::from_le_bytes)
    } else if bytes.starts_with(&[0xfe, 0xff]) {
        decode_utf16(&bytes, u16::from_be_bytes)
    } else {
        String::from_utf8(bytes).ok()
    }
}

fn decode_utf16(bytes: &[u8], read_unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, _odd_byte) = bytes.as_chunks::<2>();
    let units: Vec<u16> = pairs.iter().map(|pair| read_unit(*pair)).collect();
    String::from_utf16(&units).ok()
}
