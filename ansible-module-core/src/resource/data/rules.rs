//! Finding the properties of a patch by what their declarations say.

use std::collections::HashSet;

use super::pairing;
use super::shape::{Shape, entries, is_blank, is_empty_text};
use crate::declaration::{Changeable, FieldDecl, StructDecl, TypeDecl};
use crate::{Dict, Error, Result, Value};

/// How often the members of one list may be compared with each other. Only a `compare` function makes that grow.
const MAX_COMPARISONS: usize = 4_000_000;

/// The properties that a patch sets, by names such as `quota.soft`.
pub fn changed(declared: &StructDecl, patch: &Dict) -> Vec<String> {
    let mut names = Vec::new();
    walk(declared, &Dict::new(), patch, "", &mut |place| {
        if place.is_changed() {
            names.push(place.name.to_owned());
        }
    });
    names
}

/// The properties that a server may hide, and that `options` lacks.
pub fn hidden_and_lacking(declared: &StructDecl, options: &Dict) -> Vec<&'static str> {
    let mut names = Vec::new();
    for field in declared.flat_fields() {
        let is_hidden = field.property.write_only || field.property.create_only;
        if is_hidden && options[field.name].is_null() {
            names.push(field.name);
        }
    }
    names
}

/// Fails for a wanted list that has an item's key twice, or that would take too long to compare.
pub fn check_lists(declared: &StructDecl, current: &Dict, wanted: &Dict) -> Result<()> {
    let mut problems = Vec::new();
    walk(declared, current, wanted, "", &mut |place| {
        problems.extend(list_problem(&place));
    });
    match problems.first() {
        Some(problem) => Err(Error::msg(problem)),
        None => Ok(()),
    }
}

fn list_problem(place: &Place<'_>) -> Option<String> {
    let (name, property) = (place.name, &place.field.property);
    let (stored, wanted) = (place.current.items(), place.change.items());
    if let Some(key) = property.item_key {
        let mut seen = HashSet::new();
        for item in wanted {
            if !seen.insert(item[key].to_string()) {
                return Some(format!("{name} has two items with the same {key}"));
            }
        }
    }
    let item = match Shape::of(&place.field.ty) {
        Shape::Set(item) if property.compare.is_some() => item,
        Shape::Set(item) if !matches!(Shape::of(item), Shape::Single) => item,
        Shape::List(item) if item.options.is_some() => item,
        _ => return None,
    };
    if pairing::comparisons(item, stored, wanted) > MAX_COMPARISONS {
        return Some(format!(
            "{name} differs in too many members: it would take more than {MAX_COMPARISONS} comparisons to pair them"
        ));
    }
    None
}

/// The properties that a patch would change, and that cannot be.
#[derive(Default)]
pub struct Fixed {
    /// Those that have another value.
    pub differing: Vec<String>,
    /// Those of which the server shows no value, so that they may be as wanted after all.
    pub unknown: Vec<String>,
}

pub fn fixed(declared: &StructDecl, current: &Dict, patch: &Dict) -> Fixed {
    let mut fixed = Fixed::default();
    walk(declared, current, patch, "", &mut |place| {
        if place.change.is_null() || place.is_in_new_block {
            return;
        }
        let name = place.name.to_owned();
        let is_shown = is_shown(&place.field.ty, place.current, place.change);
        match place.field.property.changes {
            Changeable::Always => {}
            Changeable::UntilSet if !is_shown => {}
            Changeable::Never if !is_shown => fixed.unknown.push(name),
            Changeable::UntilSet | Changeable::Never => fixed.differing.push(name),
        }
    });
    fixed
}

/// Whether the server shows a value that `change` would replace. In a block, each suboption counts by itself.
fn is_shown(ty: &TypeDecl, current: &Value, change: &Value) -> bool {
    let Shape::Block(declared) = Shape::of(ty) else {
        return !is_blank(current);
    };
    declared.flat_fields().iter().any(|field| {
        let change = &change[field.name];
        !change.is_null() && is_shown(&field.ty, &current[field.name], change)
    })
}

/// The required properties that a patch would empty, as a variable without a value does.
pub fn cleared(declared: &StructDecl, current: &Dict, patch: &Dict) -> Vec<String> {
    let mut names = Vec::new();
    walk(declared, current, patch, "", &mut |place| {
        if place.field.property.required_to_create && is_empty_text(place.change) {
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
            if place.field.property.required_to_create && is_created && place.change.is_null() {
                names.push(place.name.to_owned());
            }
        },
    );
    names
}

/// One property, at any depth.
pub struct Place<'a> {
    pub name: &'a str,
    field: &'a FieldDecl,
    pub current: &'a Value,
    /// Null if the patch leaves it alone.
    pub change: &'a Value,
    /// Whether the block that holds it does not exist yet.
    is_in_new_block: bool,
}

impl Place<'_> {
    /// Whether the patch sets it. A block is not set itself, only its suboptions are.
    pub fn is_changed(&self) -> bool {
        !self.change.is_null() && self.field.ty.options.is_none()
    }
}

/// Visits each property at the top, and in each block that the patch touches.
pub fn walk(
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
            current: &current[field.name],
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
