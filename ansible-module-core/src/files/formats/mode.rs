//! Permissions as `chmod` takes them. Parsed by hand, to keep Ansible's numbers and messages.

use crate::sys::umask;
use crate::value::python;
use crate::{Result, Value};

pub const ALL: u32 = 0o7777;
pub const SET_IDS: u32 = 0o6000;
const SET_USER_ID: u32 = 0o4000;
pub const SET_GROUP_ID: u32 = 0o2000;
pub const STICKY: u32 = 0o1000;
/// Reading and writing, for the owner alone.
pub const PRIVATE: u32 = 0o600;

// One permission, for all three classes.
const READ: u32 = 0o444;
const WRITE: u32 = 0o222;
const EXECUTE: u32 = 0o111;

// All permissions of one class, with its special bit.
const USER: u32 = 0o4700;
const GROUP: u32 = 0o2070;
const OTHER: u32 = 0o1007;

/// Stands for the permissions of a file's source.
pub const PRESERVE: &str = "preserve";

const OPERATORS: [char; 3] = ['+', '-', '='];

/// The permissions that `mode` gives something that has `current` ones.
pub fn resolve(mode: &Value, current: u32, is_directory: bool) -> Result<u32> {
    let bits = match mode {
        Value::Int(number) => {
            if *number <= ALL.into() && meant_as_octal(*number) {
                let message = format!(
                    "mode {number} is a decimal number, which is 0{number:o} in octal. \
                     Write '0{number}', in quotes, or '0{number:o}' if you do mean that"
                );
                return Err(message.into());
            }
            u32::try_from(*number).ok()
        }
        Value::String(text) if text == PRESERVE => {
            return Err("mode 'preserve' needs a source file on the host to take it from".into());
        }
        Value::String(text) => parse(text, current, is_directory, umask::current()),
        _ => None,
    };
    match bits {
        Some(bits) if bits <= ALL => Ok(bits),
        _ => {
            let given = python::repr(mode);
            let message = format!(
                "mode must be octal, such as '0644', or symbolic, such as 'u=rw,g=r', not {given}"
            );
            Err(message.into())
        }
    }
}

/// What Linux leaves of a file's permissions when its owner or group changes.
pub fn after_chown(bits: u32) -> u32 {
    if bits & GROUP & EXECUTE == 0 {
        bits & !SET_USER_ID
    } else {
        bits & !SET_IDS
    }
}

/// Whether the digits make usual permissions and the number does not, as with 644 but not 420.
fn meant_as_octal(number: i64) -> bool {
    // These two pass for usual either way: they are 0620 and 0764.
    if number == 400 || number == 500 {
        return true;
    }
    match i64::from_str_radix(&number.to_string(), 8) {
        Ok(as_octal) => is_usual(as_octal) && !is_usual(number),
        Err(_) => false,
    }
}

/// Whether the owner may read, and nobody may do more than the owner.
fn is_usual(bits: i64) -> bool {
    let user = (bits >> 6) & 0o7;
    let group = (bits >> 3) & 0o7;
    let other = bits & 0o7;
    let user_reads = user & 0o4 != 0;
    let beyond_user = (group | other) & !user;
    user_reads && beyond_user == 0
}

fn parse(text: &str, current: u32, is_directory: bool, umask: u32) -> Option<u32> {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return u32::from_str_radix(text.trim_start_matches("0o"), 8).ok();
    }
    let mut bits = current;
    for clause in text.split(',') {
        bits = apply_clause(clause, bits, is_directory, umask)?;
    }
    Some(bits)
}

/// Applies one clause, such as `ug=rX-w`.
fn apply_clause(clause: &str, mut bits: u32, is_directory: bool, umask: u32) -> Option<u32> {
    let (who, actions) = clause.split_at(clause.find(OPERATORS)?);

    // A clause that names nobody means everybody, within the umask.
    let named = classes(who)?;
    let settable = if who.is_empty() { ALL & !umask } else { named };
    let mut cleared = if who.is_empty() { ALL } else { named };
    // As with `chmod`, `=` leaves a directory its set-ID bits.
    if is_directory {
        cleared &= !SET_IDS;
    }

    let operators = actions.matches(OPERATORS);
    let operands = actions.split(OPERATORS).skip(1);
    for (operator, letters) in operators.zip(operands) {
        let permissions = settable & permissions(letters, bits, is_directory)?;
        bits = match operator {
            "+" => bits | permissions,
            "-" => bits & !permissions,
            "=" => (bits & !cleared) | permissions,
            _ => return None,
        };
    }
    Some(bits)
}

/// The bits of the classes before an operator, such as `ug`.
fn classes(letters: &str) -> Option<u32> {
    let mut bits = 0;
    for letter in letters.chars() {
        bits |= match letter {
            'u' => USER,
            'g' => GROUP,
            'o' => OTHER,
            'a' => ALL,
            _ => return None,
        };
    }
    Some(bits)
}

/// The bits that the letters after an operator stand for, in all three classes.
fn permissions(letters: &str, current: u32, is_directory: bool) -> Option<u32> {
    // `g=u` copies what another class has.
    match letters {
        "u" => return Some(for_all_classes(current >> 6)),
        "g" => return Some(for_all_classes(current >> 3)),
        "o" => return Some(for_all_classes(current)),
        _ => {}
    }

    let mut bits = 0;
    for letter in letters.chars() {
        bits |= match letter {
            'r' => READ,
            'w' => WRITE,
            'x' => EXECUTE,
            'X' if is_directory || current & EXECUTE != 0 => EXECUTE,
            'X' => 0,
            's' => SET_IDS,
            't' => STICKY,
            _ => return None,
        };
    }
    Some(bits)
}

/// Repeats the last octal digit: 5 gives 555.
fn for_all_classes(bits: u32) -> u32 {
    (bits & 0o7) * 0o111
}

#[cfg(test)]
mod tests {
    use super::*;

    const UMASK: u32 = 0o027;

    #[test]
    fn modes_apply_to_a_file() {
        for (mode, before, after) in [
            ("0640", 0o777, 0o640),
            ("0o4755", 0, 0o4755),
            ("u=rw,g=r,o=", 0o4777, 0o640),
            ("ug=rwx-w", 0o004, 0o554),
            ("+rwx", 0, 0o750),
            ("=r", 0o777, 0o440),
            ("a+X", 0o644, 0o644),
            ("a+X", 0o744, 0o755),
            ("g=u", 0o640, 0o660),
            ("o=g,u=o", 0o750, 0o555),
            ("u+s,o+t", 0o755, 0o5755),
        ] {
            assert_eq!(parse(mode, before, false, UMASK), Some(after), "{mode}");
        }
    }

    #[test]
    fn a_directory_is_searchable_and_keeps_its_set_id_bits() {
        assert_eq!(parse("g=rX", 0o2600, true, UMASK), Some(0o2650));
        assert_eq!(parse("g-s", 0o2700, true, UMASK), Some(0o700));
    }

    #[test]
    fn malformed_modes_are_rejected() {
        for mode in ["", "u", "0648", "z+r", "u+q", "u+r,", "g=ur"] {
            assert_eq!(parse(mode, 0o644, false, UMASK), None, "{mode}");
        }
    }

    #[test]
    fn a_forgotten_leading_zero_is_noticed() {
        for number in [400, 644, 755] {
            assert!(meant_as_octal(number), "{number}");
        }
        for number in [0o644, 0o755, 0o600] {
            assert!(!meant_as_octal(number), "{number}");
        }
    }
}
