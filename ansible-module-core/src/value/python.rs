//! How Python spells and compares values. Playbooks see both, in coerced options and in messages.

use super::Value;

pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "NoneType",
        Value::Bool(_) => "bool",
        Value::Int(_) | Value::BigInt(_) => "int",
        Value::Float(_) => "float",
        Value::String(_) | Value::Bytes(_) => "str",
        Value::List(_) => "list",
        Value::Dict(_) => "dict",
    }
}

/// Python's `str(value)`.
pub fn to_text(value: &Value) -> String {
    value.lossy_text().map_or_else(|| repr(value), Into::into)
}

pub fn repr(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Int(_) | Value::BigInt(_) => value.to_string(),
        Value::Float(number) => float_repr(*number),
        Value::String(text) => string_repr(text.as_bytes()),
        Value::Bytes(bytes) => string_repr(bytes),
        Value::List(items) => format!(
            "[{}]",
            items.iter().map(repr).collect::<Vec<_>>().join(", ")
        ),
        Value::Dict(dict) => {
            let entry = |(key, value): (&str, _)| {
                format!("{}: {}", string_repr(key.as_bytes()), repr(value))
            };
            format!(
                "{{{}}}",
                dict.iter().map(entry).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

pub fn float_repr(number: f64) -> String {
    let scientific = format!("{number:e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return scientific.to_ascii_lowercase();
    };
    match exponent.parse().unwrap_or(0) {
        -4..16 if number.fract() == 0.0 => format!("{number}.0"),
        -4..16 => number.to_string(),
        exponent => format!("{mantissa}e{exponent:+03}"),
    }
}

fn string_repr(text: &[u8]) -> String {
    let quote = if text.contains(&b'\'') && !text.contains(&b'"') {
        '"'
    } else {
        '\''
    };
    let mut out = String::from(quote);
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
                _ if character == quote => out.extend(['\\', quote]),
                _ if is_printable(character) => out.push(character),
                _ => out += &numeric_escape(character),
            }
        }
        chunk
            .invalid()
            .iter()
            .for_each(|byte| out += &format!("\\udc{byte:02x}"));
    }
    out.push(quote);
    out
}

/// The escape that Python and YAML share.
pub fn numeric_escape(character: char) -> String {
    match u32::from(character) {
        code @ ..=0xff => format!("\\x{code:02x}"),
        code @ ..=0xffff => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

pub fn is_printable(character: char) -> bool {
    // Rust and Python agree on the categories. The leading letter spares combining marks.
    matches!(character, ' '..='~')
        || String::from_iter(['a', character]).escape_debug().count() == 2
}

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\x1c'..='\x1f')
}

/// Python's `==`, under which `1`, `1.0` and `True` are equal.
pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Bool(flag), other @ (Value::Int(_) | Value::Float(_)))
        | (other @ (Value::Int(_) | Value::Float(_)), Value::Bool(flag)) => {
            other.as_f64() == Some(u8::from(*flag).into())
        }
        (Value::Float(number), other) | (other, Value::Float(number)) => {
            other.as_f64() == Some(*number)
        }
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .zip(right)
                    .all(|(left, right)| equal(left, right))
        }
        _ => left == right,
    }
}
