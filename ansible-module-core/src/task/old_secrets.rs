//! Hiding, on the old side of a diff, what a secret has replaced.
//!
//! The masker knows a new password, but nobody has told it the old one.

use std::collections::HashSet;

use crate::mask::Masker;
use crate::{Dict, Value};

const HIDDEN: &str = "<hidden>";

/// Where the entry's `after` holds a secret, hides what its `before` has in place of that.
pub fn hide_in(diff: &mut Dict, masker: &Masker) {
    if diff.contains_key("before") {
        let before = without_old_secrets(&diff["before"], &diff["after"], masker);
        diff.insert("before", before);
    }
}

fn without_old_secrets(before: &Value, after: &Value, masker: &Masker) -> Value {
    if !holds_secret(after, masker) {
        return before.clone();
    }
    if let Value::Dict(old) = before
        && let Value::Dict(new) = after
    {
        let mut shown = Dict::new();
        for (key, value) in old {
            shown.insert(key, without_old_secrets(value, &new[key], masker));
        }
        return shown.into();
    }

    // Anywhere else, positions may have shifted. Only what the new side has too is safe to show.
    let mut kept = HashSet::new();
    after.for_each_scalar(&mut |scalar| {
        for line in lines(&text_of(scalar), masker) {
            kept.insert(line.without_secrets);
        }
    });
    keeping_only(&kept, before, masker)
}

fn holds_secret(value: &Value, masker: &Masker) -> bool {
    let mut found = false;
    value.for_each_scalar(&mut |scalar| found |= !masker.find(&text_of(scalar)).is_empty());
    found
}

fn keeping_only(kept: &HashSet<Vec<u8>>, value: &Value, masker: &Masker) -> Value {
    match value {
        Value::Null | Value::Bool(_) => value.clone(),
        Value::List(items) => items
            .iter()
            .map(|item| keeping_only(kept, item, masker))
            .collect(),
        Value::Dict(entries) => {
            let mut shown = Dict::new();
            for (key, item) in entries {
                shown.insert(key, keeping_only(kept, item, masker));
            }
            shown.into()
        }
        scalar => {
            let text = text_of(scalar);
            let mut shown = Vec::new();
            for line in lines(&text, masker) {
                if line.without_secrets.is_empty() || kept.contains(&line.without_secrets) {
                    shown.extend(line.whole);
                } else {
                    shown.extend(HIDDEN.bytes());
                    if line.whole.ends_with(b"\n") {
                        shown.push(b'\n');
                    }
                }
            }
            if shown == text {
                scalar.clone()
            } else {
                Value::from_text_bytes(shown)
            }
        }
    }
}

fn text_of(scalar: &Value) -> Vec<u8> {
    match scalar.text_bytes() {
        Some(text) => text.to_vec(),
        None => scalar.to_string().into_bytes(),
    }
}

struct Line<'a> {
    whole: &'a [u8],
    /// What is left without its known secrets and its line break. The masker sees to those secrets.
    without_secrets: Vec<u8>,
}

/// A secret of several lines stays within one `Line`, so that the masker still finds it whole.
fn lines<'a>(text: &'a [u8], masker: &Masker) -> Vec<Line<'a>> {
    let mut is_secret = vec![false; text.len()];
    for secret in masker.find(text) {
        is_secret[secret].fill(true);
    }

    let mut lines = Vec::new();
    let mut start = 0;
    let mut without_secrets = Vec::new();
    for (index, &byte) in text.iter().enumerate() {
        if !is_secret[index] && byte != b'\n' {
            without_secrets.push(byte);
        }
        let ends_line = byte == b'\n' && !is_secret[index];
        if ends_line || index + 1 == text.len() {
            lines.push(Line {
                whole: &text[start..=index],
                without_secrets: std::mem::take(&mut without_secrets),
            });
            start = index + 1;
        }
    }
    lines
}
