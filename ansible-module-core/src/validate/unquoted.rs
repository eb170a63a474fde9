//! Text that a playbook has without quotes, and that YAML has therefore read as a number or a boolean.

use crate::Value;
use crate::spec::OptionSpec;
use crate::value::python;

/// What YAML has made of an unquoted value, if that has lost how it was written.
pub fn loss_as_text(option: &OptionSpec, value: &Value) -> Option<&'static str> {
    match value {
        Value::Float(_) => Some("a float, which loses trailing zeros (1.10 becomes 1.1)"),
        // Among choices, a boolean finds the one that was meant, or fails.
        Value::Bool(_) if option.choices.is_empty() => {
            Some("a boolean, which loses its spelling (no becomes False)")
        }
        _ => None,
    }
}

/// What a `str` option gets if a playbook has this text without quotes. `None` if that is the same text.
pub fn altered(text: &str) -> Option<String> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let value = match text.to_lowercase().as_str() {
        "yes" | "on" | "true" => Value::Bool(true),
        "no" | "off" | "false" => Value::Bool(false),
        _ if text.starts_with('0') && is_digits(text) => i64::from_str_radix(text, 8).ok()?.into(),
        _ if text.contains('.') => text.parse::<f64>().ok()?.into(),
        _ => return None,
    };
    let received = python::to_text(&value).to_string();
    (received != text).then_some(received)
}
