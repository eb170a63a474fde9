//! A spec as the JSON form of the arguments of Python's `AnsibleModule(..)`.
//! A fallback is `{"env": [names]}`.

use super::{OptionSpec, RequiredIf, Spec};
use crate::{Dict, Value};

impl Spec {
    /// The keyword arguments that a Python module with these options would pass.
    pub fn to_python(&self) -> Dict {
        self.write_level("argument_spec")
    }

    fn write_level(&self, options_key: &str) -> Dict {
        let mut options = Dict::new();
        for option in &self.options {
            options.insert(&option.name, write_option(option));
        }
        let required_if: Value = self
            .required_if
            .iter()
            .filter(|rule| rule.only_when.is_empty())
            .map(write_required_if)
            .collect();
        let required_by: Dict = self.required_by.iter().cloned().collect();

        let mut level = Dict::new().with(options_key, options);
        level.insert_some("mutually_exclusive", self.mutually_exclusive.clone());
        level.insert_some("required_together", self.required_together.clone());
        level.insert_some("required_one_of", self.required_one_of.clone());
        level.insert_some("required_if", required_if);
        level.insert_some("required_by", required_by);
        level
    }
}

fn write_required_if(rule: &RequiredIf) -> Value {
    let mut parts = vec![
        Value::from(&rule.key),
        rule.value.clone(),
        Value::from(rule.needs.clone()),
    ];
    if rule.any {
        parts.push(Value::Bool(true));
    }
    Value::List(parts)
}

fn write_option(option: &OptionSpec) -> Dict {
    let mut entry = Dict::new().with("type", option.kinds[0].name());
    if let Some(element) = option.element_kind() {
        entry.insert("elements", element.name());
    }
    if option.required {
        entry.insert("required", true);
    }
    if let Some(default) = &option.default {
        entry.insert("default", default.clone());
    }
    entry.insert_some("aliases", option.aliases.clone());
    entry.insert_some("no_log", option.no_log);
    entry.insert_some("fallback", write_fallback(option));
    entry.insert_some("deprecated_aliases", write_deprecated_aliases(option));
    if let Some(removal) = &option.removal {
        entry.insert_some("removed_in_version", removal.version.as_ref());
        entry.insert_some("removed_at_date", removal.date.as_ref());
        entry.insert_some("removed_from_collection", removal.collection.as_ref());
    }
    entry.insert_some("context", option.context.clone());

    // Python has no words for what lies below the values of a mapping or the elements of an inner list.
    if option.is_single_or_list() {
        let choices: Value = option.choice_values().cloned().collect();
        entry.insert_some("choices", choices);
        if option.apply_defaults {
            entry.insert("apply_defaults", true);
        }
        if let Some(suboptions) = &option.suboptions {
            entry.extend(suboptions.write_level("options"));
        }
    }
    entry
}

fn write_fallback(option: &OptionSpec) -> Dict {
    let mut fallback = Dict::new();
    fallback.insert_some("env", option.env.clone());
    if option.fallback.is_some() {
        fallback.insert("function", true);
    }
    fallback
}

fn write_deprecated_aliases(option: &OptionSpec) -> Vec<Dict> {
    let mut entries = Vec::new();
    for (name, removal) in &option.deprecated_aliases {
        entries.push(removal.describe(Dict::new().with("name", name)));
    }
    entries
}
