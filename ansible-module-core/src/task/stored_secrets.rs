//! Hiding, in a diff of text, the credentials that only the text knows.
//!
//! A task that edits `port=80` shows the lines around it too, and nobody has declared the password among them.

use std::collections::HashMap;
use std::ops::Range;

use crate::declaration::credential::ends_in_credential;
use crate::mask::Masker;
use crate::{Dict, Value};

/// With such a value, a setting like `use_token` is a switch.
const SWITCHES: [&str; 9] = ["", "true", "false", "yes", "no", "on", "off", "0", "1"];

/// Hides the private keys, and the values of settings that are named like a credential, on both sides of the entry.
///
/// Equal values get the same number, so the diff still shows which lines change.
pub fn hide_in(diff: &mut Dict, masker: &Masker) {
    let mut numbers = HashMap::new();
    for side in ["before", "after"] {
        let Some(text) = diff[side].text_bytes() else {
            continue;
        };
        let shown = without_credentials(text, masker, &mut numbers);
        if shown != text {
            diff.insert(side, Value::from_text_bytes(shown));
        }
    }
}

fn without_credentials(
    text: &[u8],
    masker: &Masker,
    numbers: &mut HashMap<Vec<u8>, usize>,
) -> Vec<u8> {
    let mut is_known = vec![false; text.len()];
    for secret in masker.find(text) {
        is_known[secret].fill(true);
    }

    let mut shown = Vec::new();
    let mut copied = 0;
    for credential in credentials(text) {
        // The masker sees to a secret that it knows, and must find it whole.
        if is_known[credential.clone()].contains(&true) {
            continue;
        }
        let next_number = numbers.len() + 1;
        let value = text[credential.clone()].to_vec();
        let number = numbers.entry(value).or_insert(next_number);
        shown.extend(&text[copied..credential.start]);
        shown.extend(format!("<hidden {number}>").bytes());
        copied = credential.end;
    }
    shown.extend(&text[copied..]);
    shown
}

/// Where they are, in order. Each is the end of a line.
fn credentials(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut is_in_key = false;
    let mut start = 0;
    for whole_line in text.split_inclusive(|byte| *byte == b'\n') {
        let line = whole_line.trim_ascii_end();
        let content = line.trim_ascii_start();

        let credential = if content.starts_with(b"-----") {
            is_in_key =
                content.starts_with(b"-----BEGIN ") && content.ends_with(b"PRIVATE KEY-----");
            None
        } else if is_in_key && !content.is_empty() {
            Some(content)
        } else {
            value_of_credential(line)
        };

        if let Some(credential) = credential {
            let end = start + line.len();
            found.push(end - credential.len()..end);
        }
        start += whole_line.len();
    }
    found
}

/// The value in a line such as `db_password=..` or `"token": ..`.
fn value_of_credential(line: &[u8]) -> Option<&[u8]> {
    // In nsswitch.conf, this says where accounts are looked up.
    if line.starts_with(b"passwd:") {
        return None;
    }
    let separator = line.iter().position(|byte| b"=:".contains(byte))?;
    let name = String::from_utf8_lossy(&line[..separator]).replace(['.', '"', '\'', '#'], " ");
    if !ends_in_credential(name.trim()) {
        return None;
    }

    let value = line[separator + 1..].trim_ascii_start();
    let word = String::from_utf8_lossy(value).to_ascii_lowercase();
    let is_switch = SWITCHES.contains(&word.trim_matches(['"', '\'', ',', '{', '[', '|']));
    if is_switch { None } else { Some(value) }
}
