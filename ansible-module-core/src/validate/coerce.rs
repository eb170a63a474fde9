//! The conversion of one value to one of Ansible's types.

use super::{Environment, mapping_text, number, path};
use crate::Value;
use crate::declaration::Kind;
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
    let refused = |target| {
        format!(
            "<class '{}'> cannot be converted to a {target}",
            python::type_name(value)
        )
    };
    let shown = |spell: fn(&Value) -> String| {
        if secret {
            crate::mask::HIDDEN.into()
        } else {
            spell(value)
        }
    };
    let not_an_int = || format!("\"{}\" cannot be converted to an int", shown(python::repr));
    *value = match (kind, &*value) {
        (Kind::Raw, _)
        | (Kind::Str, Value::String(_) | Value::Bytes(_))
        | (Kind::Bool | Kind::Int, Value::Bool(_))
        | (Kind::Int, Value::Int(_) | Value::BigInt(_))
        | (Kind::List, Value::List(_))
        | (Kind::Dict, Value::Dict(_)) => return Ok(()),

        (Kind::Str | Kind::Path, Value::Null) => "".into(),
        (Kind::Str, other) => python::to_text(other).into(),
        (Kind::Path, other) => Value::from_text_bytes(match other.text_bytes() {
            Some(text) => path::expand(text, env),
            None => path::expand(python::repr(other).as_bytes(), env),
        }),

        (Kind::Bool, Value::Null | Value::List(_) | Value::Dict(_)) => return Err(refused("bool")),
        (Kind::Bool, other) => Value::Bool(boolean(other).ok_or_else(|| {
            let valid = TRUE_WORDS
                .iter()
                .chain(&FALSE_WORDS)
                .map(|word| format!("'{word}', "));
            let (value, valid) = (shown(python::to_text), String::from_iter(valid));
            format!(
                "The value '{value}' is not a valid boolean. Valid booleans include: {valid}1, 0"
            )
        })?),

        (Kind::Int, Value::Float(float)) => number::whole_float(*float).ok_or_else(not_an_int)?,
        (Kind::Int, other) => other
            .as_str()
            .and_then(number::integer)
            .ok_or_else(not_an_int)?,

        (Kind::Float, Value::Bool(flag)) => Value::Float(u8::from(*flag).into()),
        (Kind::Float, Value::String(text)) => {
            number::float(text).ok_or_else(|| refused("float"))?.into()
        }
        (Kind::Float, other) => other.as_f64().ok_or_else(|| refused("float"))?.into(),

        (Kind::List, Value::Null | Value::Dict(_)) => return Err(refused("list")),
        (Kind::List, other) => match other.text_bytes() {
            Some(text) => text
                .split(|byte| *byte == b',')
                .map(|item| Value::from_text_bytes(item.into()))
                .collect(),
            None => vec![python::repr(other)].into(),
        },

        (Kind::Dict, Value::String(text)) => mapping_text::parse(text)?.into(),
        (Kind::Dict, _) => return Err(refused("dict")),

        (Kind::Json | Kind::JsonArg, Value::String(text)) => {
            text.trim_matches(python::is_space).into()
        }
        (Kind::Json | Kind::JsonArg, Value::List(_) | Value::Dict(_)) => value.to_string().into(),
        (Kind::Json | Kind::JsonArg, _) => return Err(refused("json string")),

        (Kind::Bytes, other) => number::size(&python::to_text(other), ("byte", "B"))
            .ok_or_else(|| refused("Byte value"))?,
        (Kind::Bits, other) => number::size(&python::to_text(other), ("bit", "b"))
            .ok_or_else(|| refused("Bit value"))?,
    };
    Ok(())
}

pub fn boolean(value: &Value) -> Option<bool> {
    if let Value::String(text) = value {
        let word = text.trim_matches(python::is_space).to_ascii_lowercase();
        return TRUE_WORDS
            .contains(&&*word)
            .then_some(true)
            .or(FALSE_WORDS.contains(&&*word).then_some(false));
    }
    [true, false]
        .into_iter()
        .find(|flag| python::equal(value, &Value::Bool(*flag)))
}

/// Whether a conversion would only hide a mistake: between a scalar and a container, or from null.
pub fn changes_shape(value: &Value, kind: Kind) -> bool {
    match (kind, value) {
        (Kind::Raw | Kind::Json | Kind::JsonArg, _)
        | (Kind::List, Value::List(_))
        | (Kind::Dict, Value::Dict(_)) => false,
        (Kind::List | Kind::Dict, _) | (_, Value::Null | Value::List(_) | Value::Dict(_)) => true,
        (Kind::Int | Kind::Float, Value::Bool(_)) => true,
        _ => false,
    }
}
