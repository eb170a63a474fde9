//! Which settings an attribute takes.

use proc_macro2::TokenStream;
use syn::{Attribute, Meta};

use super::setting::{self, Setting};
use crate::errors::{Errors, did_you_mean};

/// The settings of one attribute. `Key` is an enum with a variant for each.
pub struct Grammar<Key: 'static> {
    pub attribute: &'static str,
    /// The settings that may be given once.
    pub once: &'static [(&'static str, Key)],
    pub repeatable: &'static [(&'static str, Key)],
    /// What to write instead of a setting that a Python author would reach for.
    pub hints: &'static [(&'static str, &'static str)],
}

impl<Key: Copy + PartialEq> Grammar<Key> {
    /// The valid settings in all of an item's attributes of this name.
    pub fn read(&self, attributes: &[Attribute], errors: &Errors) -> Vec<(Key, Setting)> {
        let mut settings = Vec::new();
        for attribute in attributes {
            if !attribute.path().is_ident(self.attribute) {
                continue;
            }
            match &attribute.meta {
                Meta::List(list) => {
                    settings.extend(setting::parse_list(
                        list.tokens.clone(),
                        self.attribute,
                        errors,
                    ));
                }
                _ => errors.at(attribute, format!("write `#[{}(..)]`", self.attribute)),
            }
        }
        self.recognise(settings, errors)
    }

    /// The valid settings between the parentheses of another, as in `deprecated(version = "2")`.
    pub fn read_nested(&self, list: TokenStream, errors: &Errors) -> Vec<(Key, Setting)> {
        self.recognise(setting::parse_list(list, self.attribute, errors), errors)
    }

    fn recognise(&self, settings: Vec<Setting>, errors: &Errors) -> Vec<(Key, Setting)> {
        let mut valid: Vec<(Key, Setting)> = Vec::new();
        for setting in settings {
            let name = setting.name.to_string();
            if let Some(key) = find(self.repeatable, &name) {
                valid.push((key, setting));
            } else if let Some(key) = find(self.once, &name) {
                if valid.iter().any(|(earlier, _)| *earlier == key) {
                    errors.at(&setting.name, format!("`{name}` is set twice; remove one"));
                } else {
                    valid.push((key, setting));
                }
            } else {
                errors.at(&setting.name, self.unknown_setting(&name));
            }
        }
        valid
    }

    fn unknown_setting(&self, name: &str) -> String {
        if let Some(hint) = find(self.hints, name) {
            return format!("there is no `{name}` setting; {hint}");
        }
        let all = self.once.iter().chain(self.repeatable);
        let known: Vec<&str> = all.map(|(known, _)| *known).collect();
        format!(
            "there is no setting `{name}` here{}",
            did_you_mean(name, &known)
        )
    }
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let (_, value) = table.iter().find(|(known, _)| *known == name)?;
    Some(*value)
}
