//! Adjusting the values in a result to what Ansible expects.

use crate::mask::{HIDDEN, HIDDEN_VALUE};
use crate::{Dict, Value};

/// Ansible 2.19 and later decode a mapping with this key as one of their own types.
pub const TYPE_TAG: &str = "__ansible_type";

/// Gives a value that was masked whole the marker that Python modules use for one.
pub fn mark_whole_values(value: &mut Value) {
    match value {
        Value::String(text) if text == HIDDEN => *text = HIDDEN_VALUE.into(),
        Value::List(items) => {
            for item in items {
                mark_whole_values(item);
            }
        }
        Value::Dict(dict) => {
            for (_, item) in dict.iter_mut() {
                mark_whole_values(item);
            }
        }
        _ => {}
    }
}

/// Adds an underscore to each [`TYPE_TAG`] key, and says whether there was one.
pub fn rename_type_tags(value: &mut Value) -> bool {
    let mut renamed = false;
    match value {
        Value::List(items) => {
            for item in items {
                renamed |= rename_type_tags(item);
            }
        }
        Value::Dict(dict) => {
            if let Some(tag) = dict.remove(TYPE_TAG) {
                dict.insert(format!("{TYPE_TAG}_"), tag);
                renamed = true;
            }
            for (_, item) in dict.iter_mut() {
                renamed |= rename_type_tags(item);
            }
        }
        _ => {}
    }
    renamed
}

/// Ansible rejects a result with text that is not UTF-8.
pub fn with_valid_text(value: Value) -> Value {
    match value {
        Value::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        Value::List(items) => items.into_iter().map(with_valid_text).collect(),
        Value::Dict(dict) => {
            let mut valid = Dict::new();
            for (key, item) in dict {
                valid.insert(key, with_valid_text(item));
            }
            valid.into()
        }
        other => other,
    }
}
