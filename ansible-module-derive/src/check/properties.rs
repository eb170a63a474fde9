//! The checks of a struct of properties.

use std::collections::HashMap;

use super::args::plugin_name;
use crate::errors::Errors;
use crate::model::args::{ArgsStruct, Shape};
use crate::model::field::Field;
use crate::model::resource::{Noun, ResourceSettings};

pub fn properties(args: &ArgsStruct, errors: &Errors) {
    if args.shape == Shape::Enum {
        errors.at(&args.ident, "`Properties` needs a struct with named fields");
        return;
    }
    if let Some(function) = &args.settings.validate {
        errors.at(
            function,
            "this struct also holds a server's state and partial changes, which `validate` would reject; \
             put it on the module's struct",
        );
    }
    for field in &args.fields {
        compatible_settings(field, errors);
    }
    distinct_server_names(&args.fields, errors);
    match &args.resource {
        Some(resource) => declaration(args, resource, errors),
        None => no_references(args, errors),
    }
}

fn compatible_settings(field: &Field, errors: &Errors) {
    let property = &field.property;
    for name in &property.given {
        let is_comparing = ["fixed", "fixed_once_set", "compare", "exact", "item_key"]
            .iter()
            .any(|setting| name == setting);
        let needs_reading = is_comparing || name == "read_as" || name == "if_missing";
        let is_about_writing = [
            "required_to_create",
            "write_only",
            "create_only",
            "refers_to",
        ]
        .iter()
        .any(|setting| name == setting);
        if field.is_flattened() {
            errors.at(
                name,
                "a flattened field is no property itself; put this on a field of the inner struct",
            );
        } else if property.computed.is_some() && (is_comparing || is_about_writing) {
            errors.at(name, format!("a `computed` property is never sent, so `{name}` cannot apply; remove one of the two"));
        } else if name == "link" && property.refers_to.is_none() {
            errors.at(
                name,
                "`link` says where a reference has its id; add `refers_to`",
            );
        } else if property.write_only.is_some() && needs_reading {
            errors.at(
                name,
                format!("a write-only property is never read, so `{name}` cannot apply; remove one of the two"),
            );
        } else if property.create_only.is_some() && (is_comparing || name == "write_only") {
            errors.at(name, format!("a `create_only` property is never updated, so `{name}` cannot apply; remove one of the two"));
        } else if property.fixed.is_some() && name == "fixed_once_set" {
            errors.at(name, "write either `fixed` or `fixed_once_set`");
        }
    }
}

fn distinct_server_names(fields: &[Field], errors: &Errors) {
    let mut owners = HashMap::new();
    for field in fields.iter().filter(|field| !field.is_flattened()) {
        let name = field
            .property
            .server_name
            .clone()
            .unwrap_or_else(|| field.name());
        if let Some(owner) = owners.insert(name.value(), &field.ident) {
            let message = format!(
                "`{owner}` is already sent as `{}`; give one another `server_name`",
                name.value()
            );
            errors.at(name, message);
        }
    }
}

fn declaration(args: &ArgsStruct, resource: &ResourceSettings, errors: &Errors) {
    if resource.names().next().is_none() {
        errors.at(
            &resource.attribute,
            "name a module with `one = \"..\"`, `many` or `info`",
        );
    }
    for name in resource.names() {
        plugin_name(name, errors);
    }
    if let (Some(info), None) = (&resource.info, resource.list_option()) {
        errors.at(
            info,
            "without `many`, name the returned list with `list_option = \"..\"`",
        );
    }
    if Noun::read(&args.docs).is_none() {
        errors.at(
            &args.ident,
            "the modules' pages start from what this is; write a first doc line such as `/// A Consul role.`",
        );
    }

    let instead = "`#[resource(..)]` decides this for its modules; remove it";
    if let Some(name) = &args.settings.name {
        errors.at(name, instead);
    }
    for setting in &args.settings.about_plugin {
        if setting == "read_only" || setting == "former_name" {
            errors.at(setting, instead);
        }
    }
}

fn no_references(args: &ArgsStruct, errors: &Errors) {
    for field in &args.fields {
        if let Some(target) = &field.property.refers_to {
            errors.at(target, "only a declared resource resolves references; add `#[resource(..)]` to this struct");
        }
    }
}
