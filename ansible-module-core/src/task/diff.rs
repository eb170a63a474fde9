//! Two states as an entry of `diff`, in a form that Ansible can show.

use crate::{Dict, Value};

/// The entry for a change from one state to another.
pub fn between(before: Value, after: Value) -> Dict {
    let mut shown_before = side(&before);
    let mut shown_after = side(&after);
    // Only JSON tells "1" from 1, or shows a final line break.
    if shown_before == shown_after {
        shown_before = format!("{before}\n").into();
        shown_after = format!("{after}\n").into();
    }
    Dict::new()
        .with("before", shown_before)
        .with("after", shown_after)
}

/// Ansible can show only text and mappings.
fn side(state: &Value) -> Value {
    match state {
        Value::Null => "".into(),
        Value::Dict(_) => state.clone(),
        Value::String(text) if text.ends_with('\n') => state.clone(),
        Value::List(items) => {
            let mut text = String::new();
            for item in items {
                text += "- ";
                text += &line(item);
            }
            text.into()
        }
        scalar => line(scalar).into(),
    }
}

fn line(value: &Value) -> String {
    match value.as_str() {
        Some(text) => format!("{text}\n"),
        None => format!("{value}\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_shows_one_item_a_line() {
        let entry = between(Value::Null, vec!["a", "b"].into());
        assert_eq!(entry["before"].as_str(), Some(""));
        assert_eq!(entry["after"].as_str(), Some("- a\n- b\n"));
    }

    #[test]
    fn states_that_would_look_alike_show_as_json() {
        let entry = between("1".into(), Value::Int(1));
        assert_eq!(entry["before"].as_str(), Some("\"1\"\n"));
        assert_eq!(entry["after"].as_str(), Some("1\n"));
    }
}
