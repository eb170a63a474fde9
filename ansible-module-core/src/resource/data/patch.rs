//! Applying a patch to properties.

use super::shape::{Shape, entries, is_cleared};
use crate::declaration::{StructDecl, TypeDecl};
use crate::{Dict, Value};

/// The properties as they will be once the patch has been sent.
pub fn apply(declared: &StructDecl, current: &Dict, patch: &Dict) -> Dict {
    let mut after = Dict::new();
    for field in declared.flat_fields() {
        let value = match patch.get(field.name) {
            Some(change) if field.property.exact => apply_value(&field.ty, &Value::Null, change),
            Some(change) => apply_value(&field.ty, &current[field.name], change),
            None => current[field.name].clone(),
        };
        if !value.is_null() {
            after.insert(field.name, value);
        }
    }
    after
}

fn apply_value(ty: &TypeDecl, current: &Value, change: &Value) -> Value {
    match Shape::of(ty) {
        Shape::Block(declared) => apply(declared, &entries(current), &entries(change)).into(),
        Shape::Map(item) => merge(current, change, &|old, new| apply_value(item, old, new)),
        Shape::FreeForm => apply_free_form(current, change),
        Shape::Single if is_cleared(ty, change) => Value::Null,
        Shape::Set(_) | Shape::List(_) | Shape::Single => change.clone(),
    }
}

/// Merges at every depth, as RFC 7386 does.
pub fn apply_free_form(current: &Value, change: &Value) -> Value {
    match change {
        Value::Dict(_) => merge(current, change, &apply_free_form),
        other => other.clone(),
    }
}

/// Sets each key of `change` to what `combine` makes of the old and the new value. Null removes it.
fn merge(current: &Value, change: &Value, combine: &dyn Fn(&Value, &Value) -> Value) -> Value {
    let mut merged = entries(current);
    let change = entries(change);
    for (key, new) in &change {
        merged.insert(key, combine(&merged[key], new));
    }
    // In one pass, since removing a single key shifts all that follow.
    let is_removed = |key: &str, value: &Value| value.is_null() && change.contains_key(key);
    let kept = merged
        .into_iter()
        .filter(|(key, value)| !is_removed(key, value));
    Value::Dict(kept.collect())
}
