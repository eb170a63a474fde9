//! Finding the properties of a patch by what their declarations say.

use super::patch::entries;
use super::shape::Shape;
use crate::declaration::{FieldDecl, StructDecl, TypeDecl};
use crate::{Dict, Value};

/// The properties that a patch sets, by names such as `quota.soft`.
pub fn changed(declared: &StructDecl, patch: &Dict) -> Vec<String> {
    let mut names = Vec::new();
    walk(declared, &Dict::new(), patch, "", &mut |place| {
        let is_block = place.field.ty.options.is_some();
        if !place.change.is_null() && !is_block {
            names.push(place.name.to_owned());
        }
    });
    names
}

/// The fixed properties that a patch would change.
pub fn fixed(declared: &StructDecl, current: &Dict, patch: &Dict) -> Vec<String> {
    let mut names = Vec::new();
    walk(declared, current, patch, "", &mut |place| {
        let is_being_added = place.is_in_new_block;
        if place.field.property.fixed && !place.change.is_null() && !is_being_added {
            names.push(place.name.to_owned());
        }
    });
    names
}

/// The required properties that a patch would empty, as a variable without a value does.
pub fn cleared(declared: &StructDecl, current: &Dict, patch: &Dict) -> Vec<String> {
    let mut names = Vec::new();
    walk(declared, current, patch, "", &mut |place| {
        if place.field.property.required_to_create && place.change.as_str() == Some("") {
            names.push(place.name.to_owned());
        }
    });
    names
}

/// The properties that are required for what a patch creates, and that it lacks.
///
/// `current` is `None` if the patch creates the resource, and not only blocks in it.
pub fn missing(declared: &StructDecl, current: Option<&Dict>, patch: &Dict) -> Vec<String> {
    let mut names = Vec::new();
    walk(
        declared,
        current.unwrap_or(&Dict::new()),
        patch,
        "",
        &mut |place| {
            let is_created = current.is_none() || place.is_in_new_block;
            let has_no_value = place.change.is_null() || place.change.as_str() == Some("");
            if place.field.property.required_to_create && is_created && has_no_value {
                names.push(place.name.to_owned());
            }
        },
    );
    names
}

/// One property, at any depth.
struct Place<'a> {
    name: &'a str,
    field: &'a FieldDecl,
    /// Null if the patch leaves it alone.
    change: &'a Value,
    /// Whether the block that holds it does not exist yet.
    is_in_new_block: bool,
}

/// Visits each property at the top, and in each block that the patch touches.
fn walk(
    declared: &StructDecl,
    current: &Dict,
    patch: &Dict,
    prefix: &str,
    visit: &mut dyn FnMut(Place<'_>),
) {
    for field in declared.flat_fields() {
        let name = format!("{prefix}{}", field.name);
        let change = &patch[field.name];
        visit(Place {
            name: &name,
            field,
            change,
            is_in_new_block: !prefix.is_empty() && current.is_empty(),
        });
        walk_inside(&field.ty, &current[field.name], change, &name, visit);
    }
}

fn walk_inside(
    ty: &TypeDecl,
    current: &Value,
    change: &Value,
    name: &str,
    visit: &mut dyn FnMut(Place<'_>),
) {
    let Value::Dict(change) = change else {
        return;
    };
    match Shape::of(ty) {
        Shape::Block(inner) => walk(inner, &entries(current), change, &format!("{name}."), visit),
        Shape::Map(item) => {
            for (key, entry) in change {
                walk_inside(item, &current[key], entry, &format!("{name}.{key}"), visit);
            }
        }
        Shape::FreeForm | Shape::Set(_) | Shape::List(_) | Shape::Single => {}
    }
}
