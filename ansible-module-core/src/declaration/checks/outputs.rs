//! Whether the fields of a result can stand where they do.

use crate::declaration::result_keys::{expected_type, reserved_key};
use crate::declaration::{CheckResult, Kind, Placement, ReturnDecl, ReturnField, StructDecl, same};

/// Checks the field at `index` against its settings and its neighbours.
pub const fn output_field(fields: &[ReturnField], index: usize) -> CheckResult {
    let field = &fields[index];
    if field.omit_none && !field.ty.optional {
        return CheckResult::error(&["`omit_none` needs a field whose type is an `Option`"]);
    }
    let is_mapping = matches!(field.ty.kind, Kind::Dict);
    match field.placement {
        Placement::Named => CheckResult::OK,
        Placement::Facts | Placement::Flattened if !is_mapping => CheckResult::error(&[
            "`flatten` and `facts` need a field whose type is a `ModuleOutput` struct, a `Dict` or a map",
        ]),
        Placement::Facts => CheckResult::OK,
        Placement::Flattened => {
            let mut position = 0;
            each!(other in fields => {
                if position != index && let Some(key) = shared_key(other, &field.ty) {
                    return CheckResult::error(&["two fields are returned as `", key, "`, "])
                        .and(&["one of them inside the flattened `", field.name, "`; rename one"]);
                }
                position += 1;
            });
            CheckResult::OK
        }
    }
}

/// A key that both `field` and the struct `other` return.
const fn shared_key(field: &ReturnField, other: &ReturnDecl) -> Option<&'static str> {
    if !matches!(field.placement, Placement::Flattened) {
        return if other.declares(field.name) {
            Some(field.name)
        } else {
            None
        };
    }
    each!(inner in field.ty.fields => {
        if let Some(key) = shared_key(inner, other) {
            return Some(key);
        }
    });
    match field.ty.properties {
        Some(properties) => shared_property(properties, other),
        None => None,
    }
}

const fn shared_property(properties: &StructDecl, other: &ReturnDecl) -> Option<&'static str> {
    each!(field in properties.fields => {
        if let Some(inner) = field.flattened() {
            if let Some(key) = shared_property(inner, other) {
                return Some(key);
            }
        } else if field.is_returned() && other.declares(field.name) {
            return Some(field.name);
        }
    });
    None
}

/// At the top of a result, some names and types are Ansible's to decide.
pub const fn top_level_field(field: &ReturnField) -> CheckResult {
    match field.placement {
        Placement::Named => top_level_key(field.name, field.ty.kind),
        Placement::Flattened => top_level_output(&field.ty),
        Placement::Facts => CheckResult::OK,
    }
}

/// [`top_level_field`] for each key of a struct.
pub const fn top_level_output(output: &ReturnDecl) -> CheckResult {
    each!(field in output.fields => {
        return_if_error!(top_level_field(field));
    });
    match output.properties {
        Some(properties) => top_level_properties(properties),
        None => CheckResult::OK,
    }
}

const fn top_level_properties(properties: &StructDecl) -> CheckResult {
    each!(field in properties.fields => {
        if let Some(inner) = field.flattened() {
            return_if_error!(top_level_properties(inner));
        } else if field.is_returned() && top_level_key(field.name, field.ty.kind).is_error() {
            return CheckResult::error(&["Ansible acts on `", field.name, "` at the top of a result; "])
                .and(&["return the properties in a field of a `ModuleOutput` struct"]);
        }
    });
    CheckResult::OK
}

const fn top_level_key(name: &str, kind: Kind) -> CheckResult {
    if let Some(instead) = reserved_key(name) {
        return CheckResult::error(&["Ansible reserves `", name, "` in a result; ", instead]).and(
            &[" (a struct that only stands inside another can be marked `#[output(nested)]`)"],
        );
    }
    if let Some((expected, rust_type)) = expected_type(name)
        && !same(expected.name(), kind.name())
    {
        return CheckResult::error(&["Ansible reads `", name, "` itself; "]).and(&[
            "give it the type `",
            rust_type,
            "` or another name",
        ]);
    }
    CheckResult::OK
}
