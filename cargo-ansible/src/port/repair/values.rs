//! Which values an option can hold.

use ansible_module_core::__private::tool::{Kind, OptionSpec, coerce};
use ansible_module_core::Value;

/// The value as an option of these types would have it: `[List, Int]` is a list of integers.
pub fn converted(value: &Value, kinds: &[Kind]) -> Option<Value> {
    let Some((&kind, inner_kinds)) = kinds.split_first() else {
        return Some(value.clone());
    };
    // Paths and sizes stay as they are written.
    let value = match (kind, value) {
        (Kind::Float, Value::Int(_)) => value.clone(),
        (Kind::Bytes | Kind::Bits, Value::Int(_) | Value::String(_)) => value.clone(),
        (Kind::Int, Value::Bool(flag)) => i64::from(*flag).into(),
        (Kind::Path, _) => coerced(value, Kind::Str)?,
        _ => coerced(value, kind)?,
    };
    match value {
        Value::List(items) if kind == Kind::List => items
            .iter()
            .map(|item| converted(item, inner_kinds))
            .collect(),
        value => Some(value),
    }
}

fn coerced(value: &Value, kind: Kind) -> Option<Value> {
    let mut value = value.clone();
    coerce(&mut value, kind, false, &|_| None).ok()?;
    Some(value)
}

/// Whether the option can hold exactly this value once it is validated.
pub fn can_take(option: &OptionSpec, value: &Value) -> bool {
    if converted(value, &option.kinds).as_ref() != Some(value) {
        return false;
    }
    if option.choices.is_empty() {
        return true;
    }
    let is_choice = |item: &Value| option.choices.iter().any(|(choice, _)| choice == item);
    match value {
        Value::List(items) if option.kinds[0] == Kind::List => items.iter().all(is_choice),
        _ => is_choice(value),
    }
}

/// Whether the derive accepts this as the date of a removal.
pub fn is_date(text: &str) -> bool {
    let parts: Vec<&str> = text.split('-').collect();
    let [year, month, day] = parts[..] else {
        return false;
    };
    [year, month, day].map(str::len) == [4, 2, 2]
        && year.parse::<u32>().is_ok()
        && matches!(month.parse(), Ok(1..=12))
        && matches!(day.parse(), Ok(1..=31))
}
