//! The checks of a struct of properties.

use std::collections::HashMap;

use crate::errors::Errors;
use crate::model::args::{ArgsStruct, Shape};
use crate::model::field::Field;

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
}

fn compatible_settings(field: &Field, errors: &Errors) {
    let property = &field.property;
    for name in &property.given {
        let is_comparing = ["fixed", "fixed_once_set", "compare", "exact"]
            .iter()
            .any(|setting| name == setting);
        let needs_reading = is_comparing || name == "read_as" || name == "if_missing";
        if field.is_flattened() {
            errors.at(
                name,
                "a flattened field is no property itself; put this on a field of the inner struct",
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
