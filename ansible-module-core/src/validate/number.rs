//! Numbers and sizes from text, by Python's rules.

use crate::Value;
use crate::value::python::is_space;
use crate::value::python_literal::without_separators;

/// Python will not print an integer with more digits, and the bound keeps `1e999999999` cheap.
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

/// The prefixes of sizes, each 1024 times the one before. `zeta` is Ansible's spelling.
const PREFIXES: [(char, &str); 9] = [
    ('B', ""),
    ('K', "kilo"),
    ('M', "mega"),
    ('G', "giga"),
    ('T', "tera"),
    ('P', "peta"),
    ('E', "exa"),
    ('Z', "zeta"),
    ('Y', "yotta"),
];

/// Python reads the digits of every script.
fn with_ascii_digits(text: &str) -> String {
    text.chars().map(to_ascii_digit).collect()
}

/// Leaves anything that is no digit as it is.
fn to_ascii_digit(character: char) -> char {
    if character.is_ascii() {
        return character;
    }
    let code = u32::from(character);
    let Some(zero) = ZEROS.iter().rfind(|zero| **zero <= code) else {
        return character;
    };
    char::from_digit(code - zero, 10).unwrap_or(character)
}

/// Any decimal number that is whole: `+4`, `1_000`, `4.0`, `1e3`.
pub fn integer(text: &str) -> Option<Value> {
    let text = with_ascii_digits(text.trim_matches(is_space)).replace('_', "");
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent: i64 = exponent.parse().ok()?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));

    // This works on the digits as text, since a float would round a long number.
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some(Value::Int(0));
    }

    // The number is `significant` times ten to this power. A negative power leaves a fraction.
    let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
    let power = exponent.checked_add(trailing_zeros as i64 - fraction.len() as i64)?;
    if power < 0 || power > MAX_DIGITS as i64 {
        return None;
    }
    let zeros = "0".repeat(power as usize);
    Some(Value::from_digits(&format!("{sign}{significant}{zeros}")))
}

/// The float as an integer, if it has no fraction.
pub fn whole_float(number: f64) -> Option<Value> {
    if number.fract() == 0.0 {
        Some(Value::from_digits(&format!("{number:.0}")))
    } else {
        None
    }
}

/// What Python's `float(text)` gives.
pub fn float(text: &str) -> Option<f64> {
    let text = with_ascii_digits(text.trim());
    without_separators(&text)?.parse().ok()
}

/// What a size counts.
#[derive(Clone, Copy)]
pub struct SizeUnit {
    name: &'static str,
    symbol: char,
}

impl SizeUnit {
    pub const BYTE: Self = Self {
        name: "byte",
        symbol: 'B',
    };
    pub const BIT: Self = Self {
        name: "bit",
        symbol: 'b',
    };
}

/// A size such as `1.5 MB`, in powers of 1024.
pub fn size(text: &str, unit: SizeUnit) -> Option<Value> {
    let text = text.trim_end_matches(is_space);
    let suffix = text.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    let amount = text.strip_suffix(suffix)?;
    if amount.ends_with('.') {
        return None;
    }
    let amount: f64 = amount.parse().ok()?;
    let factor = size_factor(suffix.trim_start_matches(is_space), unit)?;
    whole_float((amount * factor).round_ties_even())
}

/// What a suffix such as `k`, `KB` or `kilobyte` multiplies by.
fn size_factor(suffix: &str, unit: SizeUnit) -> Option<f64> {
    let Some(first) = suffix.chars().next() else {
        return Some(1.0);
    };
    let power = PREFIXES
        .iter()
        .position(|(letter, _)| letter.eq_ignore_ascii_case(&first))?;
    let (letter, prefix) = PREFIXES[power];

    let is_letter = suffix.len() == 1;
    let is_word = suffix.eq_ignore_ascii_case(&format!("{prefix}{}", unit.name));
    let is_symbol = power > 0 && suffix == format!("{letter}{}", unit.symbol);
    if is_letter || is_word || is_symbol {
        Some(1024_f64.powi(power as i32))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_is_any_whole_decimal_number() {
        for (text, expected) in [
            (" +4 ", 4),
            ("-1_000", -1000),
            ("4.0", 4),
            ("1.5e3", 1500),
            ("200e-2", 2),
            ("0e99999", 0),
            ("٤٢", 42),
        ] {
            assert_eq!(integer(text), Some(Value::Int(expected)), "{text}");
        }
    }

    #[test]
    fn fractions_words_and_huge_exponents_are_not_integers() {
        for text in ["", ".", "4.5", "1e-1", "0x10", "--1", "1e", "1e999999999"] {
            assert_eq!(integer(text), None, "{text}");
        }
    }

    #[test]
    fn a_float_takes_separators_only_between_digits() {
        assert_eq!(float(" 1_0.5 "), Some(10.5));
        assert_eq!(float("1__0"), None);
    }

    #[test]
    fn sizes_count_in_powers_of_1024_and_round_to_even() {
        for (text, expected) in [
            ("10", 10),
            ("1k", 1024),
            ("1.5 KB", 1536),
            ("2 Megabyte", 2_097_152),
            ("2.5", 2),
            ("3.5B", 4),
        ] {
            assert_eq!(
                size(text, SizeUnit::BYTE),
                Some(Value::Int(expected)),
                "{text}"
            );
        }
        assert_eq!(size("1Kb", SizeUnit::BIT), Some(Value::Int(1024)));
    }

    #[test]
    fn a_size_needs_an_amount_and_the_right_unit() {
        for text in ["", "K", "1.", "-1", "1Kb", "1kB", "1BB", "1KiB", "1X"] {
            assert_eq!(size(text, SizeUnit::BYTE), None, "{text}");
        }
    }
}
