//! The rules between options at one level. Each check gives the message of its first violation.

use super::Mode;
use super::unknown::sorted_list;
use crate::spec::Spec;
use crate::value::python;
use crate::{Dict, Value};

/// The options at one level, with the arguments for them.
pub struct Level<'a> {
    spec: &'a Spec,
    params: &'a Dict,
    mode: Mode,
}

impl<'a> Level<'a> {
    pub fn new(spec: &'a Spec, params: &'a Dict, mode: Mode) -> Self {
        Self { spec, params, mode }
    }

    pub fn mutually_exclusive(&self) -> Result<(), String> {
        let mut clashes = Vec::new();
        for group in &self.spec.mutually_exclusive {
            let mut given: Vec<&String> = group.iter().filter(|name| self.is_given(name)).collect();
            // A group may name one option twice.
            given.dedup();
            if given.len() > 1 {
                clashes.push(group.join("|"));
            }
        }
        if clashes.is_empty() {
            return Ok(());
        }
        let clashes = clashes.join(", ");
        Err(format!("parameters are mutually exclusive: {clashes}"))
    }

    pub fn required(&self) -> Result<(), String> {
        let mut missing = Vec::new();
        for option in &self.spec.options {
            if option.required && self.is_missing(&option.name) {
                missing.push(option.name.as_str());
            }
        }
        if missing.is_empty() {
            return Ok(());
        }
        let missing = sorted_list(missing);
        Err(format!("missing required arguments: {missing}"))
    }

    pub fn conditional_requirements(&self) -> Result<(), String> {
        self.required_together()?;
        self.required_one_of()?;
        self.required_if()?;
        self.required_by()
    }

    fn required_together(&self) -> Result<(), String> {
        for group in &self.spec.required_together {
            let some_given = group.iter().any(|name| self.is_given(name));
            let some_missing = group.iter().any(|name| self.is_missing(name));
            if some_given && some_missing {
                let names = group.join(", ");
                return Err(format!("parameters are required together: {names}"));
            }
        }
        Ok(())
    }

    fn required_one_of(&self) -> Result<(), String> {
        for group in &self.spec.required_one_of {
            if group.iter().all(|name| self.is_missing(name)) {
                let names = group.join(", ");
                return Err(format!("one of the following is required: {names}"));
            }
        }
        Ok(())
    }

    fn required_if(&self) -> Result<(), String> {
        for rule in &self.spec.required_if {
            let key = &rule.key;
            let applies = self.has_value(key, &rule.value)
                && rule
                    .only_when
                    .iter()
                    .all(|outer| self.has_value(&outer.key, &outer.value));
            if !applies {
                continue;
            }
            let mut missing = rule.needs.clone();
            missing.retain(|name| self.is_missing(name));
            let has_one = missing.len() < rule.needs.len();
            if missing.is_empty() || (rule.any && has_one) {
                continue;
            }

            let value = python::to_text(&rule.value);
            let quantity = if rule.any { "any" } else { "all" };
            let missing = missing.join(", ");
            return Err(format!(
                "{key} is {value} but {quantity} of the following are missing: {missing}"
            ));
        }
        Ok(())
    }

    /// Unlike the other rules, this one counts a null as left out.
    fn required_by(&self) -> Result<(), String> {
        for (key, needs) in &self.spec.required_by {
            if self.params[key].is_null() {
                continue;
            }
            let mut missing = needs.clone();
            missing
                .retain(|name| self.params[name].is_null() && !self.may_come_from_fallback(name));
            let missing = missing.join(", ");
            if !missing.is_empty() {
                return Err(format!(
                    "missing parameter(s) required by '{key}': {missing}"
                ));
            }
        }
        Ok(())
    }

    fn has_value(&self, name: &str, wanted: &Value) -> bool {
        self.params
            .get(name)
            .is_some_and(|value| python::equal(value, wanted))
    }

    fn is_given(&self, name: &str) -> bool {
        self.params.contains_key(name)
    }

    fn is_missing(&self, name: &str) -> bool {
        !self.is_given(name) && !self.may_come_from_fallback(name)
    }

    /// An example has no environment, so its fallbacks are taken on trust.
    fn may_come_from_fallback(&self, name: &str) -> bool {
        self.mode == Mode::Example
            && self
                .spec
                .option(name)
                .is_some_and(|option| option.has_fallback())
    }
}
