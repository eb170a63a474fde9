//! Finding what differs between the current properties and the wanted ones.
//!
//! Properties are mappings by option name here, in which a missing key is `None`. A patch has the
//! same form, with only what is to be set.

use std::collections::HashSet;

use super::pairing::pair;
use super::shape::{Shape, entries, is_blank, is_cleared};
use crate::declaration::{StructDecl, TypeDecl};
use crate::{Dict, Value};

/// The patch that brings `current` to `wanted`. Properties that cannot be compared are left out.
pub fn between(declared: &StructDecl, current: &Dict, wanted: &Dict, append: bool) -> Dict {
    let comparison = Comparison {
        custom: None,
        append,
        in_item: false,
    };
    comparison.block_change(declared, current, wanted)
}

/// Whether a stored item of a list will do for a wanted one.
pub fn same_item(ty: &TypeDecl, stored: &Value, wanted: &Value) -> bool {
    let comparison = Comparison {
        custom: None,
        append: false,
        in_item: true,
    };
    comparison.same_item(ty, stored, wanted)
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
            if wanted[name].is_null() || !field.property.is_compared() {
                continue;
            }
            let comparison = Self {
                custom: field.property.compare,
                ..self
            };
            if field.property.exact {
                if !comparison.same_item(&field.ty, &current[name], &wanted[name]) {
                    patch.insert(name, wanted[name].clone());
                }
            } else if let Some(change) = comparison.change(&field.ty, &current[name], &wanted[name])
            {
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
        let members = if self.custom.is_none() && matches!(Shape::of(member), Shape::Single) {
            self.members_by_text(current, wanted)
        } else {
            self.members_by_pairing(member, current, wanted)
        };
        if members == current {
            None
        } else {
            Some(members.into())
        }
    }

    /// This takes linear time, however much the sets differ.
    fn members_by_text(self, current: &[Value], wanted: &[Value]) -> Vec<Value> {
        let has: HashSet<String> = current.iter().map(Value::to_string).collect();
        let wants: HashSet<String> = wanted.iter().map(Value::to_string).collect();

        let mut members = current.to_vec();
        members.retain(|old| self.append || wants.contains(&old.to_string()));
        for new in wanted {
            if !has.contains(&new.to_string()) {
                members.push(new.clone());
            }
        }
        members
    }

    /// A stored member stands for one wanted member only, even if it has all that two of them ask for.
    fn members_by_pairing(
        self,
        member: &TypeDecl,
        current: &[Value],
        wanted: &[Value],
    ) -> Vec<Value> {
        let matches = |old: &Value, new: &Value| self.same_item(member, old, new);
        // Two spellings of one member count once.
        let is_among = |item: &Value, others: &[Value]| {
            others
                .iter()
                .any(|other| matches(item, other) && matches(other, item))
        };

        let mut members = Vec::new();
        let mut paired = HashSet::new();
        let mut served = Vec::new();
        for (old, partner) in current.iter().zip(pair(current, wanted, &matches)) {
            if let Some(position) = partner {
                paired.insert(position);
                served.push(wanted[position].clone());
            }
            if partner.is_some() || self.append || is_among(old, wanted) {
                members.push(old.clone());
            }
        }
        for (position, new) in wanted.iter().enumerate() {
            if !paired.contains(&position) && !is_among(new, &served) {
                served.push(new.clone());
                members.push(new.clone());
            }
        }
        members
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
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .zip(right)
                    .all(|(left, right)| same_value(left, right))
        }
        // A key without a value is as good as none.
        (Value::Dict(left), Value::Dict(right)) => {
            let mut keys = left.keys().chain(right.keys());
            keys.all(|key| same_value(&left[key], &right[key]))
        }
        _ => left == right,
    }
}

fn unless_empty(patch: Dict) -> Option<Value> {
    if patch.is_empty() {
        None
    } else {
        Some(patch.into())
    }
}
