//! JSON as Python's `json.dumps` writes it. It is all ASCII, because Ansible splits a module's
//! output at Unicode line breaks before parsing it.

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
            Self::String(text) => string(out, text.as_bytes()),
            Self::Bytes(bytes) => string(out, bytes),
            Self::List(items) => {
                out.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    out.write_str(if index == 0 { "" } else { ", " })?;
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
            out.write_str(if index == 0 { "" } else { ", " })?;
            string(out, key.as_bytes())?;
            out.write_str(": ")?;
            value.fmt(out)?;
        }
        out.write_char('}')
    }
}

fn string(out: &mut Formatter<'_>, text: &[u8]) -> Result {
    out.write_char('"')?;
    for chunk in text.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some((at, special)) = rest
            .char_indices()
            .find(|(_, c)| !matches!(c, ' '..='~') || matches!(c, '"' | '\\'))
        {
            out.write_str(&rest[..at])?;
            escape(out, special)?;
            rest = &rest[at + special.len_utf8()..];
        }
        out.write_str(rest)?;
        chunk
            .invalid()
            .iter()
            .try_for_each(|byte| write!(out, "\\udc{byte:02x}"))?;
    }
    out.write_char('"')
}

fn escape(out: &mut Formatter<'_>, character: char) -> Result {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default()),
        '\u{8}' => out.write_str("\\b"),
        '\u{c}' => out.write_str("\\f"),
        _ => character
            .encode_utf16(&mut [0; 2])
            .iter()
            .try_for_each(|unit| write!(out, "\\u{unit:04x}")),
    }
}
