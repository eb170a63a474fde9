//! How Python spells and compares values. Playbooks see both, in coerced options and in messages.

use super::Value;

/// Python's `type(value).__name__`.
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
    match value.lossy_text() {
        Some(text) => text.into_owned(),
        None => repr(value),
    }
}

/// Python's `repr(value)`.
pub fn repr(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Int(_) | Value::BigInt(_) => value.to_string(),
        Value::Float(number) => float_repr(*number),
        Value::String(text) => string_repr(text.as_bytes()),
        Value::Bytes(bytes) => string_repr(bytes),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(repr).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Dict(dict) => {
            let mut entries = Vec::new();
            for (key, value) in dict {
                entries.push(format!("{}: {}", string_repr(key.as_bytes()), repr(value)));
            }
            format!("{{{}}}", entries.join(", "))
        }
    }
}

/// Python's `repr` of a float, which has an exponent below 0.0001 and from 1e16 on.
pub fn float_repr(number: f64) -> String {
    let scientific = format!("{number:e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        // Only `NaN` and the infinities have no exponent.
        return scientific.to_ascii_lowercase();
    };
    let exponent: i32 = exponent.parse().unwrap_or(0);

    if !(-4..16).contains(&exponent) {
        format!("{mantissa}e{exponent:+03}")
    } else if number.fract() == 0.0 {
        format!("{number}.0")
    } else {
        number.to_string()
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
        for byte in chunk.invalid() {
            out += &format!("\\udc{byte:02x}");
        }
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

/// Python's `str.isprintable`.
pub fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    // Rust's `escape_debug` escapes the same characters as Python, and also a combining mark at
    // the start of a string. The letter in front prevents that.
    let text = format!("a{character}");
    text.escape_debug().eq(text.chars())
}

/// Python's `str.isspace`, which includes four ASCII separators that Rust's does not.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\x1c'..='\x1f')
}

/// Python's `==`, under which `1`, `1.0` and `True` are equal.
pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Bool(flag), other) | (other, Value::Bool(flag)) => match other {
            Value::Bool(other_flag) => flag == other_flag,
            _ => other.as_f64() == Some(f64::from(*flag)),
        },
        (Value::Float(number), other) | (other, Value::Float(number)) => {
            other.as_f64() == Some(*number)
        }
        (Value::List(left), Value::List(right)) => {
            let mut pairs = left.iter().zip(right);
            left.len() == right.len() && pairs.all(|(left, right)| equal(left, right))
        }
        _ => left == right,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_has_an_exponent_where_python_gives_it_one() {
        let cases = [
            (0.0001, "0.0001"),
            (0.00001, "1e-05"),
            (1e15, "1000000000000000.0"),
            (1.5e16, "1.5e+16"),
            (f64::NAN, "nan"),
        ];
        for (number, expected) in cases {
            assert_eq!(float_repr(number), expected);
        }
    }

    #[test]
    fn repr_chooses_quotes_and_escapes_as_python_does() {
        let value: Value = r#"{"it's": [null, true, "'\"\n", "e\u0301\u00a0\u007f"]}"#
            .parse()
            .unwrap();
        assert_eq!(
            repr(&value),
            "{\"it's\": [None, True, '\\'\"\\n', 'e\u{301}\\xa0\\x7f']}"
        );
    }

    #[test]
    fn booleans_and_numbers_compare_by_value() {
        assert!(equal(&[true, false].into(), &[1.0, 0.0].into()));
        assert!(equal(&1.into(), &true.into()));
        assert!(!equal(&true.into(), &false.into()));
        assert!(!equal(&"1".into(), &1.into()));
    }
}
