//! Keeping the asterisks with which a server hides a value from being sent back as that value.

use std::collections::HashSet;

use crate::{Dict, Value};

/// `*` and `**` are patterns.
const SHORTEST_MASK: usize = 3;

/// Takes out of a body each entry that has the mask which the server showed under that key, and gives their names.
pub fn remove(body: &mut Dict, object: &Option<Dict>) -> Vec<String> {
    let mut shown = HashSet::new();
    for (key, value) in object.iter().flatten() {
        collect(key, value, &mut shown);
    }
    let mut names = Vec::new();
    if !shown.is_empty() {
        remove_entries(body, &shown, "", &mut names);
    }
    names
}

type Masks<'a> = HashSet<(&'a str, &'a str)>;

fn collect<'a>(key: &'a str, value: &'a Value, shown: &mut Masks<'a>) {
    match value {
        Value::String(text) if is_mask(text) => {
            shown.insert((key, text));
        }
        Value::Dict(entries) => {
            for (key, value) in entries {
                collect(key, value, shown);
            }
        }
        Value::List(items) => {
            for item in items {
                collect(key, item, shown);
            }
        }
        _ => {}
    }
}

fn is_mask(text: &str) -> bool {
    text.chars().count() >= SHORTEST_MASK && text.chars().all(|sign| matches!(sign, '*' | '•'))
}

fn remove_entries(body: &mut Dict, shown: &Masks<'_>, prefix: &str, names: &mut Vec<String>) {
    for (key, mut value) in std::mem::take(body) {
        let name = format!("{prefix}{key}");
        if is_shown_mask(&key, &value, shown) {
            names.push(name);
        } else {
            remove_inside(&mut value, shown, &format!("{name}."), names);
            body.insert(key, value);
        }
    }
}

fn is_shown_mask(key: &str, value: &Value, shown: &Masks<'_>) -> bool {
    match value {
        Value::String(text) => shown.contains(&(key, text.as_str())),
        Value::List(items) => items.iter().any(|item| is_shown_mask(key, item, shown)),
        _ => false,
    }
}

fn remove_inside(value: &mut Value, shown: &Masks<'_>, prefix: &str, names: &mut Vec<String>) {
    match value {
        Value::Dict(entries) => remove_entries(entries, shown, prefix, names),
        Value::List(items) => {
            for item in items {
                remove_inside(item, shown, prefix, names);
            }
        }
        _ => {}
    }
}
