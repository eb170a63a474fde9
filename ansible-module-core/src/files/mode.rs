//! Permissions as `chmod` takes them.

use crate::value::python;
use crate::{Context, ErrorContext, Result, Value};

const ALL: u32 = 0o7777;
const SET_IDS: u32 = 0o6000;

/// The permissions that `mode` gives something that has `current` ones.
pub fn resolve(
    ctx: &mut Context,
    mode: &Value,
    current: u32,
    is_directory: bool,
    umask: u32,
) -> Result<u32> {
    let bits = match mode {
        Value::Int(number) => {
            if meant_as_octal(*number) {
                ctx.warn(format!("mode {number} is a decimal number, which is 0{number:o} in octal. Write '0{number}', in quotes."));
            }
            u32::try_from(*number).ok()
        }
        Value::String(text) if text.starts_with(|first: char| first.is_ascii_digit()) => {
            u32::from_str_radix(text.trim_start_matches("0o"), 8).ok()
        }
        Value::String(text) => text.split(',').try_fold(current, |bits, clause| {
            apply_clause(clause, bits, is_directory, umask)
        }),
        _ => None,
    };
    bits.filter(|bits| *bits <= ALL).with_context(|| {
        format!(
            "mode must be octal, such as '0644', or symbolic, such as 'u=rw,g=r', not {}",
            python::repr(mode)
        )
    })
}

/// Whether the digits make usual permissions and the number does not, as with 644 but not 420.
fn meant_as_octal(number: i64) -> bool {
    let is_usual = |bits: i64| {
        let [user, group, other] = [6, 3, 0].map(|shift| bits >> shift & 7);
        user & 4 != 0 && (group | other) & !user == 0
    };
    matches!(number, 400 | 500)
        || (i64::from_str_radix(&number.to_string(), 8).is_ok_and(is_usual) && !is_usual(number))
}

/// Applies one clause, such as `ug=rX-w`.
fn apply_clause(clause: &str, mut bits: u32, is_directory: bool, umask: u32) -> Option<u32> {
    const OPERATORS: [char; 3] = ['+', '-', '='];
    let (who, actions) = clause.split_at(clause.find(OPERATORS)?);
    let class = |letter| Some([0o4700, 0o2070, 0o1007, ALL]["ugoa".find(letter)?]);
    let named = who
        .chars()
        .try_fold(0, |classes, letter| Some(classes | class(letter)?))?;
    let (cleared, settable) = if named == 0 {
        (ALL, ALL & !umask)
    } else {
        (named, named)
    };
    for (operator, letters) in actions
        .matches(OPERATORS)
        .zip(actions[1..].split(OPERATORS))
    {
        let permissions = settable & permissions(letters, bits, is_directory)?;
        bits = match operator {
            "+" => bits | permissions,
            "-" => bits & !permissions,
            _ if is_directory => bits & (SET_IDS | !cleared) | permissions,
            _ => bits & !cleared | permissions,
        };
    }
    Some(bits)
}

fn permissions(letters: &str, current: u32, is_directory: bool) -> Option<u32> {
    if let Some(class) = ["o", "g", "u"].iter().position(|class| *class == letters) {
        return Some((current >> (3 * class) & 7) * 0o111);
    }
    let searchable = if is_directory || current & 0o111 != 0 {
        0o111
    } else {
        0
    };
    letters.chars().try_fold(0, |bits, letter| {
        Some(bits | [0o444, 0o222, 0o111, searchable, SET_IDS, 0o1000]["rwxXst".find(letter)?])
    })
}
