//! The body of an update, for each way in which a server may take one.

use super::compare::partners;
use super::forms::{self, answer_name, server_name};
use super::patch::apply_free_form;
use super::reading::{Reading, as_option};
use super::shape::{Shape, entries, is_cleared};
use crate::declaration::{PropertyDecl, StructDecl, TypeDecl};
use crate::{Dict, Value};

/// All that is known to be stored, under the keys of a request.
pub fn stored(declared: &StructDecl, current: &Reading) -> Dict {
    forms::as_request(declared, &known_object(declared, current))
}

/// The JSON merge patch (RFC 7386) that makes the changes in `patch` to what is stored.
pub fn merge_patch(declared: &StructDecl, current: &Reading, patch: &Dict) -> Dict {
    block_part(declared, &known_object(declared, current), patch)
}

/// The server's object, with the properties that the author has filled in from elsewhere.
fn known_object(declared: &StructDecl, current: &Reading) -> Dict {
    let typed = forms::to_answer(declared, &current.options);
    let Some(mut object) = current.object.clone() else {
        return typed;
    };
    for field in declared.flat_fields() {
        let key = answer_name(field);
        if object[key].is_null() && !typed[key].is_null() && field.property.if_missing.is_none() {
            object.insert(key, typed[key].clone());
        }
    }
    object
}

/// A new object with these properties, and with the old one's undeclared keys.
pub fn successor(declared: &StructDecl, old: &Dict, properties: &Dict) -> Dict {
    let mut object = forms::undeclared(declared, old);
    for field in declared.flat_fields() {
        if let Some(value) = properties.get(field.name) {
            let old = &old[answer_name(field)];
            let value = replacement(&field.property, &field.ty, old, value);
            object.insert(server_name(field), value);
        }
    }
    object
}

/// `object` is the server's, as it was sent.
fn block_part(declared: &StructDecl, object: &Dict, patch: &Dict) -> Dict {
    let mut body = Dict::new();
    for field in declared.flat_fields() {
        let Some(change) = patch.get(field.name) else {
            continue;
        };
        let old = &object[answer_name(field)];
        let value = if field.property.exact {
            with_removals(old, replacement(&field.property, &field.ty, old, change))
        } else {
            merged_part(&field.property, &field.ty, old, change)
        };
        body.insert(server_name(field), value);
    }
    body
}

/// The object as it is to be, with all that the merge patch leaves alone.
pub fn whole_object(stored: &Dict, merge_patch: &Dict) -> Dict {
    entries(&apply_free_form(
        &stored.clone().into(),
        &merge_patch.clone().into(),
    ))
}

/// Each top-level key that the merge patch touches, with its whole value.
pub fn whole_keys(stored: &Dict, merge_patch: &Dict) -> Dict {
    let mut body = Dict::new();
    for (key, change) in merge_patch {
        body.insert(key, apply_free_form(&stored[key], change));
    }
    body
}

fn merged_part(property: &PropertyDecl, ty: &TypeDecl, old: &Value, change: &Value) -> Value {
    match (Shape::of(ty), change) {
        (Shape::Block(declared), Value::Dict(patch)) => {
            block_part(declared, &entries(old), patch).into()
        }
        (Shape::Map(item), Value::Dict(map)) => {
            let mut part = Dict::new();
            for (key, entry) in map {
                part.insert(key, merged_part(property, item, &old[key], entry));
            }
            part.into()
        }
        (Shape::FreeForm, _) => change.clone(),
        // A raw value may be a mapping, and is replaced all the same.
        _ => with_removals(old, replacement(property, ty, old, change)),
    }
}

/// A value that takes the place of the old one. A block in it that was there before keeps its undeclared keys.
fn replacement(property: &PropertyDecl, ty: &TypeDecl, old: &Value, new: &Value) -> Value {
    match (Shape::of(ty), new) {
        (Shape::Block(declared), Value::Dict(block)) => {
            successor(declared, &entries(old), block).into()
        }
        (Shape::Map(item), Value::Dict(map)) => {
            let mut replaced = Dict::new();
            for (key, entry) in map {
                replaced.insert(key, replacement(property, item, &old[key], entry));
            }
            replaced.into()
        }
        (Shape::List(item) | Shape::Set(item), Value::List(items)) => {
            let mut replaced = Vec::new();
            let old_items = predecessors(property, item, old.items(), items);
            for (new_item, old_item) in items.iter().zip(old_items) {
                replaced.push(replacement(property, item, old_item, new_item));
            }
            replaced.into()
        }
        _ if is_cleared(ty, new) => Value::Null,
        _ => new.clone(),
    }
}

/// For each new item, the server's item that it is the same as, or null.
fn predecessors<'a>(
    property: &PropertyDecl,
    item: &TypeDecl,
    old: &'a [Value],
    new: &[Value],
) -> Vec<&'a Value> {
    let mut found = vec![&Value::Null; new.len()];
    if item.innermost().options.is_none() {
        return found;
    }
    let old_options: Vec<Value> = old.iter().map(|sent| as_option(item, sent)).collect();
    let partners = partners(property, item, &old_options, new);
    for (sent, partner) in old.iter().zip(partners) {
        if let Some(position) = partner {
            found[position] = sent;
        }
    }
    found
}

/// The new mapping, with null for each key that only the old one has, at every depth.
fn with_removals(old: &Value, new: Value) -> Value {
    let (Value::Dict(old), Value::Dict(new)) = (old, &new) else {
        return new;
    };
    let mut patch = Dict::new();
    for key in new.keys().chain(old.keys()) {
        patch.insert(key, with_removals(&old[key], new[key].clone()));
    }
    patch.into()
}
