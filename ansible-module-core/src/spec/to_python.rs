//! A spec as the JSON form of the arguments of Python's `AnsibleModule(..)`.
//! A fallback is `{"env": [names]}`.

use super::{OptionSpec, RequiredIf, Spec};
use crate::declaration::Kind;
use crate::{Dict, Value};

impl Spec {
    pub fn to_python(&self) -> Dict {
        self.write_level("argument_spec")
    }

    fn write_level(&self, options_key: &str) -> Dict {
        let options: Dict = self
            .options
            .iter()
            .map(|option| (&option.name, write_option(option)))
            .collect();
        let condition = |rule: &RequiredIf| {
            let parts = [
                rule.key.clone().into(),
                rule.value.clone(),
                rule.needs.clone().into(),
            ];
            Value::from_iter(
                parts
                    .into_iter()
                    .chain(rule.any.then_some(Value::Bool(true))),
            )
        };
        let mut level = Dict::new().with(options_key, options);
        level.insert_some("mutually_exclusive", self.mutually_exclusive.clone());
        level.insert_some("required_together", self.required_together.clone());
        level.insert_some("required_one_of", self.required_one_of.clone());
        level.insert_some(
            "required_if",
            Value::from_iter(self.required_if.iter().map(condition)),
        );
        level.insert_some("required_by", Dict::from_iter(self.required_by.clone()));
        level
    }
}

fn write_option(option: &OptionSpec) -> Dict {
    let mut entry = Dict::new().with("type", option.kinds[0].name());
    // Python has no words for what lies below the values of a mapping or the elements of an inner list.
    if let [Kind::List, element, ..] = option.kinds[..] {
        entry.insert("elements", element.name());
    }
    entry.insert_some("required", option.required.then_some(true));
    entry.extend(option.default.clone().map(|default| ("default", default)));
    entry.insert_some("aliases", option.aliases.clone());
    entry.insert_some("no_log", option.no_log);
    let mut fallback = Dict::new();
    fallback.insert_some("env", option.env.clone());
    fallback.insert_some("function", option.fallback.map(|_| true));
    entry.insert_some("fallback", fallback);
    let aliases = option.deprecated_aliases.iter();
    let aliases = aliases.map(|(name, removal)| removal.describe(Dict::new().with("name", name)));
    entry.insert_some("deprecated_aliases", Value::from_iter(aliases));
    if let Some(removal) = &option.removal {
        entry.insert_some("removed_in_version", removal.version.as_ref());
        entry.insert_some("removed_at_date", removal.date.as_ref());
        entry.insert_some("removed_from_collection", removal.collection.as_ref());
    }
    entry.insert_some("context", option.context.clone());
    if matches!(option.kinds[..], [_] | [Kind::List, _]) {
        entry.insert_some(
            "choices",
            Value::from_iter(option.choices.iter().map(|(value, _)| value.clone())),
        );
        entry.insert_some("apply_defaults", option.apply_defaults.then_some(true));
        entry.extend(
            option
                .suboptions
                .iter()
                .flat_map(|sub| sub.write_level("options")),
        );
    }
    entry
}
