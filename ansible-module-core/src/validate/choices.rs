//! The check of a converted value against its option's choices.

use super::Mode;
use super::coerce::{FALSE_WORDS, TRUE_WORDS};
use crate::Value;
use crate::mask::HIDDEN;
use crate::spec::OptionSpec;
use crate::value::python;

/// Checks the value, or each of its items. A boolean that stands for a choice becomes that choice.
pub fn check(
    option: &OptionSpec,
    value: &mut Value,
    in_secret: bool,
    mode: Mode,
) -> Result<(), String> {
    let name = &option.name;
    let secret = in_secret || option.is_secret();
    let has_items = match value {
        Value::List(_) => true,
        Value::Dict(_) => option.kinds.len() > 1,
        _ => false,
    };

    if has_items {
        // A list that declares no type for its elements still has one level of them.
        let depth = (option.kinds.len() - 1).max(1);
        let mut rejected = Vec::new();
        for item in items_at(value, depth) {
            if !is_allowed(option, item, mode) {
                rejected.push(shown(item, secret));
            }
        }
        if rejected.is_empty() {
            return Ok(());
        }
        return Err(format!(
            "value of {name} must be one or more of: {}. Got no match for: {}",
            listed(option),
            rejected.join(", ")
        ));
    }

    if is_allowed(option, value, mode) {
        return Ok(());
    }
    if let Some(choice) = yaml_boolean_choice(option, value) {
        *value = choice.clone();
        return Ok(());
    }
    Err(format!(
        "value of {name} must be one of: {}, got: {}",
        listed(option),
        shown(value, secret)
    ))
}

fn is_allowed(option: &OptionSpec, value: &Value, mode: Mode) -> bool {
    mode.trusts(value)
        || option.is_cleared_by(value)
        || option
            .choice_values()
            .any(|choice| python::equal(choice, value))
}

fn shown(value: &Value, secret: bool) -> String {
    if secret {
        HIDDEN.to_owned()
    } else {
        python::to_text(value)
    }
}

fn listed(option: &OptionSpec) -> String {
    let choices: Vec<String> = option.choice_values().map(python::to_text).collect();
    choices.join(", ")
}

/// What stands `depth` lists or mappings down.
fn items_at(value: &Value, depth: usize) -> Vec<&Value> {
    if depth == 0 {
        return vec![value];
    }
    match value {
        Value::List(items) => items
            .iter()
            .flat_map(|item| items_at(item, depth - 1))
            .collect(),
        Value::Dict(dict) => dict
            .iter()
            .flat_map(|(_, item)| items_at(item, depth - 1))
            .collect(),
        _ => vec![value],
    }
}

/// YAML reads an unquoted `yes` as a boolean, which arrives as `True`. Finds the one choice that was meant.
fn yaml_boolean_choice<'a>(option: &'a OptionSpec, value: &Value) -> Option<&'a Value> {
    let (flag, words) = match value.as_str()? {
        "True" => (true, TRUE_WORDS),
        "False" => (false, FALSE_WORDS),
        _ => return None,
    };
    let mut meant = None;
    for choice in option.choice_values() {
        let is_word = choice.as_str().is_some_and(|word| words.contains(&word));
        if !is_word && !python::equal(choice, &Value::Bool(flag)) {
            continue;
        }
        match meant {
            None => meant = Some(choice),
            Some(earlier) if earlier == choice => {}
            Some(_) => return None,
        }
    }
    meant
}
