use ansible_module_core::controller::Controller;
use ansible_module_core::prelude::*;

/// A controller file's text, without a byte-order mark and with `\n` for every line ending.
pub fn read(controller: &Controller, name: &str) -> Result<String> {
    decode(controller.read_file(name)?)
        .with_context(|| format!("{name} is not text in UTF-8 or UTF-16"))
}

fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&Vec::from_iter(
            bytes.as_chunks().0.iter().copied().map(unit),
        ))
        .ok()
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).ok()?,
    };
    Some(
        text.trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n"),
    )
}
