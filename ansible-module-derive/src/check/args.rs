//! The checks of a struct of options.

use std::collections::HashMap;

use syn::LitStr;

use super::require_docs;
use crate::errors::Errors;
use crate::model::args::{ArgsStruct, ModuleSettings, Shape};
use crate::model::constraint::Constraint;
use crate::model::field::Field;

pub fn args(args: &ArgsStruct, errors: &Errors) {
    for constraint in &args.settings.constraints {
        no_field_twice(constraint, errors);
    }
    if let Some(name) = &args.settings.name {
        require_docs(&args.ident, &args.docs, errors);
        plugin_name(name, errors);
    } else if args.resource.is_none() {
        no_plugin_settings(&args.settings, errors);
    }
    former_names(&args.settings, errors);
    groups(&args.settings, errors);
    sandbox(args, errors);
    option_names(&args.fields, errors);
    for field in &args.fields {
        if !field.is_flattened() {
            require_docs(&field.ident, &field.docs, errors);
        }
        if args.shape == Shape::Enum {
            option_variant(field, errors);
        }
    }
}

/// A struct without a name holds suboptions or shared options, where such a setting would do nothing.
fn no_plugin_settings(settings: &ModuleSettings, errors: &Errors) {
    for setting in &settings.about_plugin {
        errors.at(
            setting,
            format!(
                "`{setting}` describes a whole plugin, and this struct has no `name`; \
                 add one, or move the setting to the module's own struct"
            ),
        );
    }
}

fn option_variant(field: &Field, errors: &Errors) {
    let settings = &field.settings;
    if settings.default.is_some() || settings.apply_defaults.is_some() {
        errors.at(
            &field.ident,
            "with a default this variant would always be given; remove it, \
             and put the enum in an `Option` to choose one in `run`",
        );
    }
    if let Some(flatten) = &settings.flatten {
        errors.at(flatten, "each variant is one option; remove `flatten`");
    }
}

fn former_names(settings: &ModuleSettings, errors: &Errors) {
    let mut taken: Vec<String> = settings.name.iter().map(LitStr::value).collect();
    for former in &settings.former_names {
        plugin_name(&former.name, errors);
        let text = former.name.value();
        if taken.contains(&text) {
            errors.at(
                &former.name,
                format!("the plugin already has the name `{text}`; remove this one"),
            );
        }
        taken.push(text);
    }
}

fn groups(settings: &ModuleSettings, errors: &Errors) {
    for group in &settings.groups {
        let name = group.value();
        if name == "all" {
            errors.at(group, "every module is in the group `all`; remove this");
        } else if name != valid_name(&name) {
            errors.at(
                group,
                "a group has a short name of lower-case letters, digits and underscores",
            );
        }
    }
}

fn sandbox(args: &ArgsStruct, errors: &Errors) {
    let settings = &args.settings;
    let Some(sandbox) = &settings.sandbox else {
        return;
    };
    if settings.check_mode.is_none() && settings.read_only.is_none() && args.resource.is_none() {
        errors.at(
            &sandbox.keyword,
            "`sandbox` guards a dry run, and this module has none; add `check_mode` or `read_only`",
        );
    }
    for path in &sandbox.writable {
        let text = path.value();
        if !text.starts_with('/') && !text.starts_with("~/") {
            errors.at(path, "a writable path starts with `/` or `~/`");
        }
    }
}

fn no_field_twice(constraint: &Constraint, errors: &Errors) {
    let paths = constraint.paths();
    for (position, path) in paths.iter().enumerate() {
        if paths[..position]
            .iter()
            .any(|earlier| earlier.idents == path.idents)
        {
            let field = path.last();
            let keyword = &constraint.keyword;
            errors.at(
                field,
                format!("`{field}` is named twice in this `{keyword}`; remove one"),
            );
        }
    }
}

pub fn plugin_name(name: &LitStr, errors: &Errors) {
    let text = name.value();
    let repaired = valid_name(&text);
    if repaired == text && !text.is_empty() {
        return;
    }
    let mut message =
        "a name has lower-case letters, digits and underscores, and starts with a letter"
            .to_owned();
    if !repaired.is_empty() {
        message += &format!("; did you mean \"{repaired}\"?");
    }
    errors.at(name, message);
}

/// The valid plugin name that is nearest to `text`. It may be empty.
fn valid_name(text: &str) -> String {
    let short_name = text.rsplit('.').next().unwrap_or_default();
    let is_forbidden = |c: char| !matches!(c, 'a'..='z' | '0'..='9' | '_');
    let replaced = short_name.to_lowercase().replace(is_forbidden, "_");
    replaced
        .trim_start_matches(|c: char| !c.is_ascii_lowercase())
        .to_owned()
}

pub fn option_names(fields: &[Field], errors: &Errors) {
    let mut owners = HashMap::new();
    for field in fields {
        for name in field.names() {
            let text = name.value();
            if text.starts_with("_ansible_") {
                errors.at(
                    name,
                    "Ansible keeps names that start with `_ansible_` for itself; choose another",
                );
            } else if let Some(owner) = owners.insert(text.clone(), &field.ident) {
                errors.at(
                    name,
                    format!("the name `{text}` is already used by the field `{owner}`; rename or remove one"),
                );
            }
        }
    }
}
