//! Finding what differs between the current properties and the wanted ones, and applying it.
//!
//! Properties are mappings by option name here, in which a missing key is `None`. A patch has the
//! same form, with only what is to be set.

use std::collections::HashSet;

use super::shape::{Shape, is_cleared};
use crate::declaration::{StructDecl, TypeDecl};
use crate::{Dict, Value};

/// The patch that brings `current` to `wanted`. Write-only properties cannot be compared, and are left out.
pub fn between(declared: &StructDecl, current: &Dict, wanted: &Dict, append: bool) -> Dict {
    let comparison = Comparison {
        custom: None,
        append,
        in_item: false,
    };
    comparison.block_change(declared, current, wanted)
}

/// How one property is compared.
#[derive(Clone, Copy)]
struct Comparison {
    custom: Option<fn(&Value, &Value) -> bool>,
    append: bool,
    /// Inside an item of a list or a set, a mapping is replaced and not merged.
    in_item: bool,
}

impl Comparison {
    fn block_change(self, declared: &StructDecl, current: &Dict, wanted: &Dict) -> Dict {
        let mut patch = Dict::new();
        for field in declared.flat_fields() {
            let name = field.name;
            if wanted[name].is_null() || field.property.write_only {
                continue;
            }
            let comparison = Self {
                custom: field.property.compare,
                ..self
            };
            if let Some(change) = comparison.change(&field.ty, &current[name], &wanted[name]) {
                patch.insert(name, change);
            }
        }
        patch
    }

    /// What to set, or `None` if `current` will do.
    fn change(self, ty: &TypeDecl, current: &Value, wanted: &Value) -> Option<Value> {
        match Shape::of(ty) {
            Shape::Block(declared) => {
                unless_empty(self.block_change(declared, &entries(current), &entries(wanted)))
            }
            Shape::Map(_) | Shape::FreeForm
                if self.in_item && has_other_keys(ty, current, wanted) =>
            {
                Some(wanted.clone())
            }
            Shape::Map(item) => unless_empty(self.map_change(item, current, &entries(wanted))),
            Shape::FreeForm => unless_empty(free_form_change(current, &entries(wanted))),
            Shape::Set(member) => self.set_change(member, current.items(), wanted.items()),
            Shape::List(item) if self.same_list(item, current.items(), wanted.items()) => None,
            Shape::Single if self.same_single(current, wanted) => None,
            Shape::List(_) | Shape::Single => Some(wanted.clone()),
        }
    }

    fn same_single(self, current: &Value, wanted: &Value) -> bool {
        // A server may say "no value" in either way.
        let is_blank = |value: &Value| value.is_null() || value.as_str() == Some("");
        if is_blank(current) || is_blank(wanted) {
            return is_blank(current) && is_blank(wanted);
        }
        match self.custom {
            Some(compare) => compare(current, wanted),
            None => same_value(current, wanted),
        }
    }

    /// An item is never patched, but a server may have filled in what a block leaves out.
    fn same_item(self, ty: &TypeDecl, current: &Value, wanted: &Value) -> bool {
        let exact = Self {
            append: false,
            in_item: true,
            ..self
        };
        exact.change(ty, current, wanted).is_none()
    }

    fn same_list(self, item: &TypeDecl, current: &[Value], wanted: &[Value]) -> bool {
        let mut pairs = current.iter().zip(wanted);
        current.len() == wanted.len() && pairs.all(|(has, wants)| self.same_item(item, has, wants))
    }

    fn map_change(self, item: &TypeDecl, current: &Value, wanted: &Dict) -> Dict {
        let mut patch = Dict::new();
        for (key, value) in wanted {
            let is_there = !current[key].is_null();
            if is_cleared(item, value) {
                if is_there {
                    patch.insert(key, value.clone());
                }
            } else if !is_there {
                patch.insert(key, value.clone());
            } else if let Some(change) = self.change(item, &current[key], value) {
                patch.insert(key, change);
            }
        }
        patch
    }

    /// The whole new set. A member that stays keeps the server's spelling.
    fn set_change(self, member: &TypeDecl, current: &[Value], wanted: &[Value]) -> Option<Value> {
        let mut members = current.to_vec();
        if self.custom.is_none() && matches!(Shape::of(member), Shape::Single) {
            // By their text, so that a large set takes linear time.
            let has: HashSet<String> = current.iter().map(Value::to_string).collect();
            let wants: HashSet<String> = wanted.iter().map(Value::to_string).collect();
            members.retain(|old| self.append || wants.contains(&old.to_string()));
            members.extend(
                wanted
                    .iter()
                    .filter(|new| !has.contains(&new.to_string()))
                    .cloned(),
            );
        } else {
            members.retain(|old| {
                self.append || wanted.iter().any(|new| self.same_item(member, old, new))
            });
            for new in wanted {
                if !members.iter().any(|old| self.same_item(member, old, new)) {
                    members.push(new.clone());
                }
            }
        }
        if members == current {
            None
        } else {
            Some(members.into())
        }
    }
}

/// Whether `current` has a key that `wanted` lacks. In a `Dict`, that is at any depth.
fn has_other_keys(ty: &TypeDecl, current: &Value, wanted: &Value) -> bool {
    let is_free_form = ty.item.is_none();
    for (key, value) in &entries(current) {
        let is_other = wanted[key].is_null() && !value.is_null();
        if is_other || (is_free_form && has_other_keys(ty, value, &wanted[key])) {
            return true;
        }
    }
    false
}

fn free_form_change(current: &Value, wanted: &Dict) -> Dict {
    let mut patch = Dict::new();
    for (key, value) in wanted {
        let change = match (&current[key], value) {
            (inner @ Value::Dict(_), Value::Dict(value)) => {
                unless_empty(free_form_change(inner, value))
            }
            (old, new) if same_value(old, new) => None,
            _ => Some(value.clone()),
        };
        if let Some(change) = change {
            patch.insert(key, change);
        }
    }
    patch
}

/// A server may answer `1` where it was sent `1.0`.
fn same_value(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Int(_), Value::Float(_)) | (Value::Float(_), Value::Int(_)) => {
            left.as_f64() == right.as_f64()
        }
        _ => left == right,
    }
}

/// The properties as they will be once the patch has been sent.
pub fn apply(declared: &StructDecl, current: &Dict, patch: &Dict) -> Dict {
    let mut after = Dict::new();
    for field in declared.flat_fields() {
        let value = match patch.get(field.name) {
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

fn apply_free_form(current: &Value, change: &Value) -> Value {
    match change {
        Value::Dict(_) => merge(current, change, &apply_free_form),
        other => other.clone(),
    }
}

/// Sets each key of `change` to what `combine` makes of the old and the new value. Null removes it.
fn merge(current: &Value, change: &Value, combine: &dyn Fn(&Value, &Value) -> Value) -> Value {
    let mut merged = entries(current);
    for (key, new) in entries(change) {
        match combine(&merged[&key], &new) {
            Value::Null => merged.remove(&key),
            value => merged.insert(key, value),
        };
    }
    merged.into()
}

/// A mapping that is not there has no entries.
pub fn entries(value: &Value) -> Dict {
    value.as_dict().cloned().unwrap_or_default()
}

fn unless_empty(patch: Dict) -> Option<Value> {
    if patch.is_empty() {
        None
    } else {
        Some(patch.into())
    }
}
