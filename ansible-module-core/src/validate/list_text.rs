//! A list that has arrived as text, such as `"['ann', 'bob']"`.
//!
//! Python splits it at its commas, into `['ann'` and ` 'bob']`. Nobody means that, and a module that
//! purges what is not listed would delete both.

use super::mapping_text;
use crate::Value;
use crate::value::{json_reader, python, python_literal};

/// Why it is refused. This quotes nothing, since the text may hold a secret.
pub const REASON: &str = "the list arrived as text. Write it as a YAML list, with no quotes around it. \
    If it comes from a variable that holds text, add `| from_yaml`. \
    If the text is meant as one item, put it in a list";

/// Whether the value is text that spells a list.
pub fn is_one(value: &Value) -> bool {
    parse(value).is_some() || is_yaml(value)
}

/// Whether the value is text such as `name=ann name=bob`, which Python takes for a list of only `bob`.
pub fn is_run_of_mappings(value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    text.split(',').any(mapping_text::repeats_a_key)
}

/// Such as `[ann, bob]`. In `[::1],[::2]`, the first bracket closes before the first comma.
fn is_yaml(value: &Value) -> bool {
    let text = String::from_utf8_lossy(value.text_bytes().unwrap_or_default());
    match text.trim().split_once(',') {
        Some((first, rest)) => {
            first.starts_with('[') && !first.contains(']') && rest.ends_with(']')
        }
        None => is_one_name_in_brackets(text.trim()),
    }
}

/// Such as `[ann]`, but not the address `[::1]` or the pattern `[a-z0-9]`.
fn is_one_name_in_brackets(text: &str) -> bool {
    let Some(inner) = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    else {
        return false;
    };
    let is_name = inner
        .chars()
        .all(|next| next.is_alphanumeric() || "_-.@/ ".contains(next));
    let is_ranges = inner
        .as_bytes()
        .chunks(3)
        .all(|range| matches!(range, [_, b'-', _]));
    is_name && !is_ranges
}

/// The list that the value spells, if it is text in the syntax of JSON or of Python.
pub fn parse(value: &Value) -> Option<Value> {
    let text = String::from_utf8_lossy(value.text_bytes()?);
    let text = text.trim_matches(python::is_space);
    if !text.starts_with('[') {
        return None;
    }
    match json_reader::parse(text.as_bytes()) {
        Ok(list) => Some(list),
        Err(_) => python_literal::parse(text),
    }
}
