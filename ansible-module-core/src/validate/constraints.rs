//! The rules between options at one level. Each gives the message of its first breach.

use super::unknown::sorted_list;
use crate::Dict;
use crate::spec::Spec;
use crate::value::python;

pub struct Level<'a> {
    pub spec: &'a Spec,
    pub params: &'a Dict,
    /// Whether an option with a fallback may be supposed to get its value from there.
    pub trust_fallbacks: bool,
}

impl Level<'_> {
    fn given(&self, name: &str) -> bool {
        self.params.contains_key(name)
    }

    fn supposed(&self, name: &str) -> bool {
        self.trust_fallbacks
            && self
                .spec
                .option(name)
                .is_some_and(|option| option.has_fallback())
    }

    fn missing<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Vec<&'n str> {
        names
            .into_iter()
            .map(String::as_str)
            .filter(|name| !self.given(name) && !self.supposed(name))
            .collect()
    }

    pub fn mutually_exclusive(&self) -> Option<String> {
        let clash = |group: &&Vec<String>| {
            let mut given = group.iter().filter(|name| self.given(name));
            given
                .next()
                .is_some_and(|first| given.any(|other| other != first))
        };
        let groups = Vec::from_iter(
            self.spec
                .mutually_exclusive
                .iter()
                .filter(clash)
                .map(|group| group.join("|")),
        );
        (!groups.is_empty())
            .then(|| format!("parameters are mutually exclusive: {}", groups.join(", ")))
    }

    pub fn required(&self) -> Option<String> {
        let required = self.spec.options.iter().filter(|option| option.required);
        let missing = self.missing(required.map(|option| &option.name));
        (!missing.is_empty())
            .then(|| format!("missing required arguments: {}", sorted_list(missing)))
    }

    pub fn conditional_requirements(&self) -> Option<String> {
        (self.required_together().or_else(|| self.required_one_of()))
            .or_else(|| self.required_if())
            .or_else(|| self.required_by())
    }

    fn required_together(&self) -> Option<String> {
        let partial = |group: &&Vec<String>| {
            group.iter().any(|name| self.given(name)) && !self.missing(*group).is_empty()
        };
        let group = self.spec.required_together.iter().find(partial)?;
        Some(format!(
            "parameters are required together: {}",
            group.join(", ")
        ))
    }

    fn required_one_of(&self) -> Option<String> {
        let group = self
            .spec
            .required_one_of
            .iter()
            .find(|group| self.missing(*group).len() == group.len())?;
        Some(format!(
            "one of the following is required: {}",
            group.join(", ")
        ))
    }

    fn required_if(&self) -> Option<String> {
        self.spec.required_if.iter().find_map(|rule| {
            self.params
                .get(&rule.key)
                .filter(|value| python::equal(value, &rule.value))?;
            let missing = self.missing(&rule.needs);
            if missing.is_empty() || (rule.any && missing.len() < rule.needs.len()) {
                return None;
            }
            let (key, value, missing) =
                (&rule.key, python::to_text(&rule.value), missing.join(", "));
            let quantity = if rule.any { "any" } else { "all" };
            Some(format!(
                "{key} is {value} but {quantity} of the following are missing: {missing}"
            ))
        })
    }

    fn required_by(&self) -> Option<String> {
        let is_null = |name: &str| self.params[name].is_null();
        self.spec
            .required_by
            .iter()
            .filter(|(key, _)| !is_null(key))
            .find_map(|(key, needs)| {
                let missing = needs
                    .iter()
                    .map(String::as_str)
                    .filter(|name| is_null(name) && !self.supposed(name));
                let missing = Vec::from_iter(missing).join(", ");
                (!missing.is_empty())
                    .then(|| format!("missing parameter(s) required by '{key}': {missing}"))
            })
    }
}
