//! Where the original's documentation says other things than its code.
//!
//! The code decides what a module does, so the port follows it, and so does the port's page.

use std::collections::BTreeSet;

use ansible_module_core::__private::tool::{Kind, OptionSpec, python};
use ansible_module_core::{Dict, Value};

use super::keys::inner_level;
use super::repair::converted;

/// The keys of a documented option that are carried over, or that have a finding of their own.
const HANDLED_KEYS: &str = "description type elements required default choices aliases suboptions \
    version_added version_added_collection";

/// A note for each thing that the port's page will say differently about this option.
pub fn of_option(option: &OptionSpec, docs: &Value) -> Vec<String> {
    let mut notes = Vec::new();
    let mut differs = |aspect: &str, documented: &Value, actual: Value| {
        notes.push(format!(
            "the documentation gives the {aspect} as {documented}, and the ported code as {actual}"
        ));
    };

    let kind = option.kinds[0];
    if docs["type"].as_str().unwrap_or("str") != kind.name() {
        differs("type", &docs["type"], kind.name().into());
    }
    let element = match option.kinds[..] {
        [Kind::List, element, ..] => element,
        _ => Kind::Raw,
    };
    if docs["elements"].as_str().unwrap_or("raw") != element.name() {
        differs("elements", &docs["elements"], element.name().into());
    }
    if (docs["required"] == Value::Bool(true)) != option.required {
        differs("flag `required`", &docs["required"], option.required.into());
    }
    let aliases = Value::from(option.aliases.clone());
    if members(&docs["aliases"]) != members(&aliases) {
        differs("aliases", &docs["aliases"], aliases);
    }
    let documented_choices = choice_values(&docs["choices"]);
    let choices: Value = option
        .choices
        .iter()
        .map(|(choice, _)| choice.clone())
        .collect();
    if members(&documented_choices) != members(&choices) {
        differs("choices", &documented_choices, choices);
    }

    let default = option.default.clone().unwrap_or_default();
    if !is_same_default(&docs["default"], &default, &option.kinds) {
        differs("default", &docs["default"], default);
    } else if option.is_secret() && !default.is_null() {
        notes.push("it is secret, so the port's page does not show its default".into());
    }
    let has_keys = docs["suboptions"]
        .as_dict()
        .is_some_and(|keys| !keys.is_empty());
    if has_keys && inner_level(option).is_none() {
        notes.push(
            "an option of this type has no suboptions, so the documented ones are left out".into(),
        );
    }
    for (key, value) in docs.as_dict().into_iter().flat_map(Dict::iter) {
        if !HANDLED_KEYS.split(' ').any(|handled| handled == key) {
            notes.push(format!("the documentation's `{key}` is left out: {value}"));
        }
    }
    notes
}

/// Documented choices may be a mapping from each to its description.
pub fn choice_values(choices: &Value) -> Value {
    match choices.as_dict() {
        Some(described) => described.iter().map(|(choice, _)| choice).collect(),
        None => choices.clone(),
    }
}

fn members(list: &Value) -> BTreeSet<String> {
    match list {
        Value::Null => BTreeSet::new(),
        Value::List(items) => items.iter().map(python::to_text).collect(),
        single => BTreeSet::from([python::to_text(single)]),
    }
}

fn is_same_default(documented: &Value, actual: &Value, kinds: &[Kind]) -> bool {
    if python::equal(actual, documented) {
        return true;
    }
    !documented.is_null() && converted(documented, kinds).as_ref() == Some(actual)
}
