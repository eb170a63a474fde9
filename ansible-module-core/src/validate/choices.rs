//! The check of a converted value against its option's choices.

use super::coerce::{FALSE_WORDS, TRUE_WORDS};
use super::{Mode, is_template};
use crate::Value;
use crate::mask::HIDDEN;
use crate::spec::OptionSpec;
use crate::value::python;

pub fn check(
    option: &OptionSpec,
    value: &mut Value,
    in_secret: bool,
    mode: Mode,
) -> Option<String> {
    let allowed = |value: &Value| {
        option
            .choices
            .iter()
            .any(|(choice, _)| python::equal(choice, value))
            || (mode == Mode::Example && is_template(value))
    };
    let shown = |value: &Value| {
        if in_secret || option.is_secret() {
            HIDDEN.into()
        } else {
            python::to_text(value)
        }
    };
    let listed = || {
        Vec::from_iter(
            option
                .choices
                .iter()
                .map(|(choice, _)| python::to_text(choice)),
        )
        .join(", ")
    };
    let name = &option.name;

    if value.as_list().is_some() || (value.as_dict().is_some() && option.kinds.len() > 1) {
        let mut refused = Vec::new();
        items_at(value, option.kinds.len().max(2) - 1, &mut |item| {
            refused.extend((!allowed(item)).then(|| shown(item)))
        });
        return (!refused.is_empty()).then(|| {
            format!(
                "value of {name} must be one or more of: {}. Got no match for: {}",
                listed(),
                refused.join(", ")
            )
        });
    }
    if !allowed(value) {
        *value = match yaml_boolean_choice(option, value) {
            Some(choice) => choice.clone(),
            None => {
                return Some(format!(
                    "value of {name} must be one of: {}, got: {}",
                    listed(),
                    shown(value)
                ));
            }
        };
    }
    None
}

fn items_at(value: &Value, depth: usize, visit: &mut dyn FnMut(&Value)) {
    match value {
        Value::List(items) if depth > 0 => items
            .iter()
            .for_each(|item| items_at(item, depth - 1, visit)),
        Value::Dict(dict) if depth > 0 => dict
            .iter()
            .for_each(|(_, item)| items_at(item, depth - 1, visit)),
        item => visit(item),
    }
}

/// YAML reads an unquoted `yes` as a boolean, which arrives as `True`. Finds the one choice that was meant.
fn yaml_boolean_choice<'a>(option: &'a OptionSpec, value: &Value) -> Option<&'a Value> {
    let (flag, words) = match value.as_str()? {
        "True" => (true, TRUE_WORDS),
        "False" => (false, FALSE_WORDS),
        _ => return None,
    };
    let mut meant = option
        .choices
        .iter()
        .map(|(choice, _)| choice)
        .filter(|choice| {
            choice.as_str().is_some_and(|word| words.contains(&word))
                || python::equal(choice, &Value::Bool(flag))
        });
    meant
        .next()
        .filter(|first| meant.all(|other| other == *first))
}
