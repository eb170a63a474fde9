//! The conversion of one value to one of Ansible's types.

use super::number::SizeUnit;
use super::{Environment, mapping_text, number, path};
use crate::Value;
use crate::declaration::Kind;
use crate::mask::HIDDEN;
use crate::value::python;

pub const TRUE_WORDS: [&str; 6] = ["y", "yes", "on", "1", "true", "t"];
pub const FALSE_WORDS: [&str; 6] = ["n", "no", "off", "0", "false", "f"];

/// Converts in place, or leaves the value alone and says why, without quoting a `secret` one.
pub fn coerce(
    value: &mut Value,
    kind: Kind,
    secret: bool,
    env: Environment<'_>,
) -> Result<(), String> {
    if needs_no_conversion(value, kind) {
        return Ok(());
    }
    *value = match kind {
        Kind::Raw => return Ok(()),
        Kind::Str => to_str(value),
        Kind::Path => to_path(value, env),
        Kind::Bool => to_bool(value, secret)?,
        Kind::Int => to_int(value, secret)?,
        Kind::Float => to_float(value)?,
        Kind::List => to_list(value)?,
        Kind::Dict => to_dict(value)?,
        Kind::Json | Kind::JsonArg => to_json(value)?,
        Kind::Bytes => to_size(value, SizeUnit::BYTE, "Byte value")?,
        Kind::Bits => to_size(value, SizeUnit::BIT, "Bit value")?,
    };
    Ok(())
}

fn needs_no_conversion(value: &Value, kind: Kind) -> bool {
    match value {
        Value::String(_) | Value::Bytes(_) => kind == Kind::Str,
        // To Python, a boolean is an integer.
        Value::Bool(_) => kind == Kind::Bool || kind == Kind::Int,
        Value::Int(_) | Value::BigInt(_) => kind == Kind::Int,
        Value::List(_) => kind == Kind::List,
        Value::Dict(_) => kind == Kind::Dict,
        Value::Null | Value::Float(_) => false,
    }
}

fn cannot_convert(value: &Value, target: &str) -> String {
    let found = python::type_name(value);
    format!("<class '{found}'> cannot be converted to a {target}")
}

fn to_str(value: &Value) -> Value {
    if value.is_null() {
        "".into()
    } else {
        python::to_text(value).into()
    }
}

fn to_path(value: &Value, env: Environment<'_>) -> Value {
    if value.is_null() {
        return "".into();
    }
    let expanded = match value.text_bytes() {
        Some(text) => path::expand(text, env),
        None => path::expand(python::repr(value).as_bytes(), env),
    };
    Value::from_text_bytes(expanded)
}

fn to_bool(value: &Value, secret: bool) -> Result<Value, String> {
    if matches!(value, Value::Null | Value::List(_) | Value::Dict(_)) {
        return Err(cannot_convert(value, "bool"));
    }
    if let Some(flag) = boolean(value) {
        return Ok(Value::Bool(flag));
    }

    let shown = if secret {
        HIDDEN.to_owned()
    } else {
        python::to_text(value)
    };
    let words = [TRUE_WORDS, FALSE_WORDS].concat().join("', '");
    Err(format!(
        "The value '{shown}' is not a valid boolean. Valid booleans include: '{words}', 1, 0"
    ))
}

fn to_int(value: &Value, secret: bool) -> Result<Value, String> {
    let converted = match value {
        Value::Float(float) => number::whole_float(*float),
        Value::String(text) => number::integer(text),
        _ => None,
    };
    if let Some(integer) = converted {
        return Ok(integer);
    }

    let shown = if secret {
        HIDDEN.to_owned()
    } else {
        python::repr(value)
    };
    Err(format!("\"{shown}\" cannot be converted to an int"))
}

fn to_float(value: &Value) -> Result<Value, String> {
    let converted = match value {
        Value::Bool(true) => Some(1.0),
        Value::Bool(false) => Some(0.0),
        Value::String(text) => number::float(text),
        other => other.as_f64(),
    };
    match converted {
        Some(float) => Ok(float.into()),
        None => Err(cannot_convert(value, "float")),
    }
}

fn to_list(value: &Value) -> Result<Value, String> {
    if matches!(value, Value::Null | Value::Dict(_)) {
        return Err(cannot_convert(value, "list"));
    }
    let Some(text) = value.text_bytes() else {
        return Ok(vec![python::repr(value)].into());
    };
    let items = text.split(|byte| *byte == b',');
    Ok(items
        .map(|item| Value::from_text_bytes(item.to_vec()))
        .collect())
}

fn to_dict(value: &Value) -> Result<Value, String> {
    match value {
        Value::String(text) => Ok(mapping_text::parse(text)?.into()),
        _ => Err(cannot_convert(value, "dict")),
    }
}

fn to_json(value: &Value) -> Result<Value, String> {
    match value {
        Value::String(text) => Ok(text.trim_matches(python::is_space).into()),
        Value::List(_) | Value::Dict(_) => Ok(value.to_string().into()),
        _ => Err(cannot_convert(value, "json string")),
    }
}

fn to_size(value: &Value, unit: SizeUnit, target: &str) -> Result<Value, String> {
    number::size(&python::to_text(value), unit).ok_or_else(|| cannot_convert(value, target))
}

/// The boolean that Ansible reads in a value such as `"yes"` or `0`.
pub fn boolean(value: &Value) -> Option<bool> {
    if let Value::String(text) = value {
        let word = text.trim_matches(python::is_space).to_ascii_lowercase();
        if TRUE_WORDS.contains(&word.as_str()) {
            return Some(true);
        }
        if FALSE_WORDS.contains(&word.as_str()) {
            return Some(false);
        }
        return None;
    }
    if python::equal(value, &Value::Bool(true)) {
        Some(true)
    } else if python::equal(value, &Value::Bool(false)) {
        Some(false)
    } else {
        None
    }
}

/// Whether a conversion would only hide an error: between a scalar and a container, or from null.
pub fn changes_shape(value: &Value, kind: Kind) -> bool {
    let is_scalar = !matches!(value, Value::Null | Value::List(_) | Value::Dict(_));
    match kind {
        Kind::Raw | Kind::Json | Kind::JsonArg => false,
        Kind::List => !matches!(value, Value::List(_)),
        Kind::Dict => !matches!(value, Value::Dict(_)),
        Kind::Int | Kind::Float => !is_scalar || matches!(value, Value::Bool(_)),
        Kind::Str | Kind::Path | Kind::Bool | Kind::Bytes | Kind::Bits => !is_scalar,
    }
}
