//! The field for one option, and its `#[arg(..)]` attributes.

use ansible_module_core::__private::tool::{OptionSpec, Removal};
use ansible_module_core::Value;

use super::syntax::{attribute, literal};

pub struct Field {
    pub option: OptionSpec,
    /// How a constraint names it.
    pub path: String,
    /// The Rust expression for each choice.
    pub variants: Vec<String>,
    /// The struct that documents its keys, if it is free-form.
    pub keys_struct: Option<String>,
}

impl Field {
    pub fn new(option: &OptionSpec, path: String) -> Self {
        Self {
            option: option.clone(),
            path,
            variants: Vec::new(),
            keys_struct: None,
        }
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.option.names().any(|own| own == name)
    }

    /// A value of this option in an attribute, where a choice is written as its variant.
    pub fn expression(&self, value: &Value) -> String {
        let choices = &self.option.choices;
        if let Some(index) = choices.iter().position(|(choice, _)| choice == value) {
            return self.variants[index].clone();
        }
        let Value::List(items) = value else {
            return literal(value);
        };
        let items: Vec<String> = items.iter().map(|item| self.expression(item)).collect();
        format!("[{}]", items.join(", "))
    }

    /// `settings` are those that its spec does not tell.
    pub fn attributes(&self, mut settings: Vec<String>) -> String {
        let option = &self.option;
        if let Some(default) = &option.default {
            settings.push(format!("default = {}", self.expression(default)));
        }
        if option.apply_defaults {
            settings.push("apply_defaults".into());
        }
        for alias in &option.aliases {
            settings.push(alias_setting(option, alias));
        }
        for name in &option.env {
            settings.push(format!("env = {name:?}"));
        }
        if option.no_log == Some(false) {
            settings.push("no_log = false".into());
        }
        if let Some(removal) = &option.removal {
            settings.push(format!("deprecated({})", removal_settings(removal)));
        }
        if let Some(context) = &option.context {
            settings.push(format!("context = {}", literal(context)));
        }
        if let Some(keys) = &self.keys_struct {
            settings.push(format!("documented_keys = {keys}"));
        }
        attribute("arg", settings)
    }
}

fn alias_setting(option: &OptionSpec, alias: &str) -> String {
    for (deprecated, removal) in &option.deprecated_aliases {
        if deprecated == alias {
            return format!("deprecated_alias({alias:?}, {})", removal_settings(removal));
        }
    }
    format!("alias = {alias:?}")
}

fn removal_settings(removal: &Removal) -> String {
    let mut settings = Vec::new();
    if let Some(version) = &removal.version {
        settings.push(format!("version = {version:?}"));
    }
    if let Some(date) = &removal.date {
        settings.push(format!("date = {date:?}"));
    }
    if let Some(collection) = &removal.collection {
        settings.push(format!("collection = {collection:?}"));
    }
    settings.join(", ")
}
