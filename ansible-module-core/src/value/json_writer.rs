//! JSON as Python's `json.dumps` writes it. It is all ASCII, because Ansible splits a module's
//! output at Unicode line breaks before parsing it.
//!
//! Written by hand, since serde_json cannot write `NaN` or text that is not UTF-8.

use std::fmt::{Display, Formatter, Result, Write};

use super::{Dict, Value, python};

impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::BigInt(digits) => out.write_str(digits),
            Self::Float(number) if number.is_nan() => out.write_str("NaN"),
            Self::Float(f64::INFINITY) => out.write_str("Infinity"),
            Self::Float(f64::NEG_INFINITY) => out.write_str("-Infinity"),
            Self::Float(number) => out.write_str(&python::float_repr(*number)),
            Self::String(text) => write_string(out, text.as_bytes()),
            Self::Bytes(bytes) => write_string(out, bytes),
            Self::List(items) => {
                out.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.write_str(", ")?;
                    }
                    item.fmt(out)?;
                }
                out.write_char(']')
            }
            Self::Dict(dict) => dict.fmt(out),
        }
    }
}

impl Display for Dict {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_char('{')?;
        for (index, (key, value)) in self.iter().enumerate() {
            if index > 0 {
                out.write_str(", ")?;
            }
            write_string(out, key.as_bytes())?;
            out.write_str(": ")?;
            value.fmt(out)?;
        }
        out.write_char('}')
    }
}

fn write_string(out: &mut Formatter<'_>, text: &[u8]) -> Result {
    out.write_char('"')?;
    for chunk in text.utf8_chunks() {
        write_escaped(out, chunk.valid())?;
        // Python reads these surrogates back as the bytes that they stand for.
        for byte in chunk.invalid() {
            write!(out, "\\udc{byte:02x}")?;
        }
    }
    out.write_char('"')
}

/// Writes the text between two escapes in one piece, which is much faster than by the character.
fn write_escaped(out: &mut Formatter<'_>, text: &str) -> Result {
    let mut written = 0;
    for (at, character) in text.char_indices() {
        if needs_escape(character) {
            out.write_str(&text[written..at])?;
            write_escape(out, character)?;
            written = at + character.len_utf8();
        }
    }
    out.write_str(&text[written..])
}

fn needs_escape(character: char) -> bool {
    let is_printable_ascii = matches!(character, ' '..='~');
    !is_printable_ascii || character == '"' || character == '\\'
}

fn write_escape(out: &mut Formatter<'_>, character: char) -> Result {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default()),
        '\u{8}' => out.write_str("\\b"),
        '\u{c}' => out.write_str("\\f"),
        _ => {
            let mut buffer = [0; 2];
            for unit in character.encode_utf16(&mut buffer) {
                write!(out, "\\u{unit:04x}")?;
            }
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_written_as_ascii() {
        assert_eq!(
            Value::from("a\"\\\n\u{8}é😀z").to_string(),
            r#""a\"\\\n\b\u00e9\ud83d\ude00z""#
        );
        assert_eq!(
            Value::Bytes(b"caf\xe9".to_vec()).to_string(),
            r#""caf\udce9""#
        );
    }

    #[test]
    fn numbers_and_separators_are_those_of_python() {
        let dict = Dict::new()
            .with("a", [1.0, 1e16, f64::NAN])
            .with("b", Value::Null);
        assert_eq!(dict.to_string(), r#"{"a": [1.0, 1e+16, NaN], "b": null}"#);
    }
}
