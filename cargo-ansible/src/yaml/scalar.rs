//! The type of an unquoted scalar. By hand, since the parser knows only the rules of YAML 1.2.

use ansible_module_core::Value;

pub fn resolve(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => true.into(),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => false.into(),
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    let sign: i8 = if text.starts_with('-') { -1 } else { 1 };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned.eq_ignore_ascii_case(".inf") {
        return Some((f64::INFINITY * f64::from(sign)).into());
    }
    if text.eq_ignore_ascii_case(".nan") {
        return Some(f64::NAN.into());
    }
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }

    let digits = unsigned.replace('_', "");
    if digits.contains('.') {
        Some((float(&digits)? * f64::from(sign)).into())
    } else {
        Some((integer(&digits)? * i128::from(sign)).into())
    }
}

fn float(digits: &str) -> Option<f64> {
    match digits.split_once(['e', 'E']) {
        Some((_, exponent)) if !exponent.starts_with(['+', '-']) => None,
        _ => digits.parse().ok(),
    }
}

fn integer(digits: &str) -> Option<i128> {
    if let Some(hexadecimal) = digits.strip_prefix("0x") {
        return unsigned_integer(hexadecimal, 16);
    }
    if let Some(binary) = digits.strip_prefix("0b") {
        return unsigned_integer(binary, 2);
    }
    if digits.starts_with('0') {
        return unsigned_integer(digits, 8);
    }
    // Colons separate digits of base 60: `1:30` is 90.
    let mut parts = digits.split(':');
    let mut number = unsigned_integer(parts.next()?, 10)?;
    for part in parts {
        let digit = unsigned_integer(part, 10)?;
        if digit >= 60 {
            return None;
        }
        number = number.checked_mul(60)?.checked_add(digit)?;
    }
    Some(number)
}

fn unsigned_integer(digits: &str, radix: u32) -> Option<i128> {
    if digits.starts_with(['+', '-']) {
        return None;
    }
    i128::from_str_radix(digits, radix).ok()
}
