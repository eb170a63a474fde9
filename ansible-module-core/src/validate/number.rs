//! Numbers and sizes from text, by Python's rules.

use crate::Value;
use crate::value::python::is_space;
use crate::value::python_literal::without_separators;

/// Python refuses to print an integer with more digits, and the bound keeps `1e999999999` cheap.
const MAX_DIGITS: usize = 4300;

/// The zero of each run of ten decimal digits in Unicode 15.1.
const ZEROS: &[u32] = &[
    0x30, 0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66,
    0xde6, 0xe50, 0xed0, 0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90,
    0x1b50, 0x1bb0, 0x1c40, 0x1c50, 0xa620, 0xa8d0, 0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10,
    0x104a0, 0x10d30, 0x11066, 0x110f0, 0x11136, 0x111d0, 0x112f0, 0x11450, 0x114d0, 0x11650,
    0x116c0, 0x11730, 0x118e0, 0x11950, 0x11c50, 0x11d50, 0x11da0, 0x11f50, 0x16a60, 0x16ac0,
    0x16b50, 0x1d7ce, 0x1d7d8, 0x1d7e2, 0x1d7ec, 0x1d7f6, 0x1e140, 0x1e2f0, 0x1e4f0, 0x1e950,
    0x1fbf0,
];

fn with_ascii_digits(text: &str) -> String {
    let convert = |character: char| {
        let zero = ZEROS.iter().rfind(|zero| **zero <= character.into());
        zero.and_then(|zero| char::from_digit(u32::from(character) - zero, 10))
            .unwrap_or(character)
    };
    text.chars()
        .map(|character| {
            if character.is_ascii() {
                character
            } else {
                convert(character)
            }
        })
        .collect()
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Any decimal number that is whole: `+4`, `1_000`, `4.0`, `1e3`.
pub fn integer(text: &str) -> Option<Value> {
    let text = with_ascii_digits(text.trim_matches(is_space)).replace('_', "");
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent: i64 = exponent.parse().ok()?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !all_digits(&digits) {
        return None;
    }
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some(Value::Int(0));
    }
    let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
    let zeros =
        usize::try_from(exponent.checked_add(trailing_zeros as i64 - fraction.len() as i64)?)
            .ok()?;
    (zeros <= MAX_DIGITS)
        .then(|| Value::from_digits(&format!("{sign}{significant}{}", "0".repeat(zeros))))
}

pub fn whole_float(number: f64) -> Option<Value> {
    (number.fract() == 0.0).then(|| Value::from_digits(&format!("{number:.0}")))
}

pub fn float(text: &str) -> Option<f64> {
    without_separators(&with_ascii_digits(text.trim()))?
        .parse()
        .ok()
}

/// A size such as `1.5 MB`, in powers of 1024. `unit` is `("byte", "B")` or `("bit", "b")`.
pub fn size(text: &str, (unit_name, unit_symbol): (&str, &str)) -> Option<Value> {
    const PREFIXES: [&str; 9] = [
        "", "kilo", "mega", "giga", "tera", "peta", "exa", "zeta", "yotta",
    ];
    let text = text.trim_end_matches(is_space);
    let (amount, unit) = text.split_at(
        text.find(|c| !matches!(c, '0'..='9' | '.'))
            .unwrap_or(text.len()),
    );
    let amount: f64 = amount.parse().ok().filter(|_| !amount.ends_with('.'))?;
    let unit = unit.trim_start_matches(is_space);
    let letter = unit.chars().next().unwrap_or('B').to_ascii_uppercase();
    let power = "BKMGTPEZY".find(letter)?;
    let known = unit.len() <= 1
        || unit.eq_ignore_ascii_case(&format!("{}{unit_name}", PREFIXES[power]))
        || (power > 0 && unit == format!("{letter}{unit_symbol}"));
    whole_float((amount * 1024_f64.powi(power as i32)).round_ties_even()).filter(|_| known)
}
