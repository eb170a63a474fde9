//! The parts of backslash escapes that JSON, Python literals and the masker all read.

/// Appends a code point as UTF-8. A lone surrogate is treated as Python treats it.
pub fn push_code_point(text: &mut Vec<u8>, code: u32) {
    if let Some(character) = char::from_u32(code) {
        let mut buffer = [0; 4];
        text.extend(character.encode_utf8(&mut buffer).bytes());
    } else if (0xdc80..=0xdcff).contains(&code) {
        // Python's `surrogateescape` stores a byte that is not UTF-8 as U+DC00 plus that byte.
        text.push((code - 0xdc00) as u8);
    } else {
        // Any other surrogate gets the three bytes that UTF-8 would give it, if it allowed one.
        let middle_bits = ((code >> 6) & 0x3f) as u8;
        let low_bits = (code & 0x3f) as u8;
        text.extend([0xed, 0x80 | middle_bits, 0x80 | low_bits]);
    }
}

/// The number that exactly `count` hexadecimal digits at the start of `input` spell.
pub fn hex_prefix(input: &[u8], count: usize) -> Option<u32> {
    number_prefix(input, count, 16)
}

/// The number that exactly `count` octal digits at the start of `input` spell.
pub fn octal_prefix(input: &[u8], count: usize) -> Option<u32> {
    number_prefix(input, count, 8)
}

fn number_prefix(input: &[u8], count: usize, radix: u32) -> Option<u32> {
    let mut number = 0;
    for &digit in input.get(..count)? {
        number = number * radix + char::from(digit).to_digit(radix)?;
    }
    Some(number)
}

/// Reads the digits after `\u`, and the second half of a surrogate pair if one follows.
///
/// Returns the code point and the number of bytes read.
pub fn unicode_escape(input: &[u8]) -> Option<(u32, usize)> {
    let first = hex_prefix(input, 4)?;
    let next_escape = input[4..].strip_prefix(b"\\u");
    let second = next_escape.and_then(|digits| hex_prefix(digits, 4));

    match (first, second) {
        (high @ 0xd800..=0xdbff, Some(low @ 0xdc00..=0xdfff)) => {
            let code = 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
            Some((code, r"d83d\ude00".len()))
        }
        _ => Some((first, 4)),
    }
}

/// The control character that a letter stands for after a backslash, in C and in Python.
pub fn control_character(letter: u8) -> Option<u8> {
    match letter {
        b'a' => Some(0x07),
        b'b' => Some(0x08),
        b't' => Some(b'\t'),
        b'n' => Some(b'\n'),
        b'v' => Some(0x0b),
        b'f' => Some(0x0c),
        b'r' => Some(b'\r'),
        _ => None,
    }
}
