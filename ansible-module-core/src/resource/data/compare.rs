//! Finding what differs between the current properties and the wanted ones.
//!
//! Properties are mappings by option name here, in which a missing key is `None`. A patch has the
//! same form, with only what is to be set.

use std::collections::HashSet;

use super::pairing::{Lookup, pair};
use super::reading::{Reading, as_option};
use super::shape::{Shape, entries, is_blank, is_cleared, is_empty, is_zero};
use crate::declaration::{Changeable, FieldDecl, Kind, PropertyDecl, StructDecl, TypeDecl};
use crate::{Dict, Value};

/// The patch that brings `current` to `wanted`. Properties that cannot be compared are left out.
pub fn between(declared: &StructDecl, current: &Dict, wanted: &Dict, append: bool) -> Dict {
    let comparison = Comparison {
        append,
        ..Comparison::default()
    };
    comparison.block_change(declared, current, wanted)
}

/// Whether an object has these properties, and no value for any other that can be changed.
pub fn is_reset(declared: &StructDecl, current: &Reading, defaults: &Dict) -> bool {
    if !current.misfits.is_empty() {
        return false;
    }
    for field in declared.flat_fields() {
        if !field.property.is_compared() || field.property.changes == Changeable::Never {
            continue;
        }
        let comparison = Comparison {
            in_exact_item: true,
            ..Comparison::default().of(&field.property)
        };
        let (value, default) = (&current.options[field.name], &defaults[field.name]);
        let is_default = if default.is_null() {
            is_zero(value) || is_unset(field, value)
        } else {
            comparison.same_item(&field.ty, value, default)
        };
        if !is_default {
            return false;
        }
    }
    true
}

/// For each stored item of a list, the position of the wanted one that it stands for.
pub fn partners(
    property: &PropertyDecl,
    item: &TypeDecl,
    stored: &[Value],
    wanted: &[Value],
) -> Vec<Option<usize>> {
    let comparison = Comparison::default().of(property);
    comparison.partners(item, stored, wanted)
}

/// How one property is compared.
#[derive(Clone, Copy, Default)]
struct Comparison {
    custom: Option<fn(&Value, &Value) -> bool>,
    item_key: Option<&'static str>,
    append: bool,
    /// Inside an item of a list or a set, a mapping is replaced and not merged.
    in_item: bool,
    /// Inside an item of an `exact` list, a suboption that the task leaves out must have no value.
    in_exact_item: bool,
    /// A template may turn a number into text, and that must be no reason to replace an object.
    is_fixed: bool,
}

impl Comparison {
    fn of(self, property: &PropertyDecl) -> Self {
        Self {
            custom: property.compare,
            item_key: property.item_key,
            is_fixed: self.is_fixed || property.changes != Changeable::Always,
            ..self
        }
    }

    fn block_change(self, declared: &StructDecl, current: &Dict, wanted: &Dict) -> Dict {
        let mut patch = Dict::new();
        for field in declared.flat_fields() {
            let name = field.name;
            if field.property.is_compared()
                && let Some(change) = self.field_change(field, &current[name], &wanted[name])
            {
                patch.insert(name, change);
            }
        }
        patch
    }

    fn field_change(self, field: &FieldDecl, current: &Value, wanted: &Value) -> Option<Value> {
        if wanted.is_null() {
            let must_go = self.in_exact_item && !is_unset(field, current);
            return must_go.then_some(Value::Null);
        }
        let mut comparison = self.of(&field.property);
        if field.property.exact && field.ty.kind == Kind::Dict {
            let is_same = comparison.same_item(&field.ty, current, wanted);
            return (!is_same).then(|| wanted.clone());
        }
        comparison.in_exact_item |= field.property.exact;
        comparison.change(&field.ty, current, wanted)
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
            Shape::FreeForm => unless_empty(self.free_form_change(current, &entries(wanted))),
            Shape::Set(member) => self.set_change(member, current.items(), wanted.items()),
            Shape::List(item) if self.same_list(item, current.items(), wanted.items()) => None,
            Shape::List(item) => Some(self.completed_list(item, current.items(), wanted.items())),
            Shape::Single if self.same_single(current, wanted) => None,
            Shape::Single => Some(wanted.clone()),
        }
    }

    fn same_single(self, current: &Value, wanted: &Value) -> bool {
        if is_blank(current) || is_blank(wanted) {
            return is_blank(current) && is_blank(wanted);
        }
        match self.custom {
            Some(compare) => compare(current, wanted),
            None => self.same_value(current, wanted),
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

    fn partners(self, item: &TypeDecl, stored: &[Value], wanted: &[Value]) -> Vec<Option<usize>> {
        let matches = |old: &Value, new: &Value| self.same_item(item, old, new);
        let Some(key) = self.item_key else {
            return pair(item, stored, wanted, &matches);
        };
        let keys_of = |items: &[Value]| -> Vec<Value> {
            let key_alone = |item: &Value| Dict::new().with(key, item[key].clone()).into();
            items.iter().map(key_alone).collect()
        };
        pair(item, &keys_of(stored), &keys_of(wanted), &matches)
    }

    /// The wanted items, each with what its stored partner has beside.
    fn completed_list(self, item: &TypeDecl, current: &[Value], wanted: &[Value]) -> Value {
        let mut items = wanted.to_vec();
        if item.options.is_some() {
            for (old, partner) in current.iter().zip(self.partners(item, current, wanted)) {
                if let Some(position) = partner {
                    items[position] = self.updated_partner(item, old, &wanted[position]);
                }
            }
        }
        items.into()
    }

    /// Without a key, an item is a partner only if it will do as it is.
    fn updated_partner(self, item: &TypeDecl, stored: &Value, wanted: &Value) -> Value {
        match self.item_key {
            Some(_) => self.completed(item, stored, wanted),
            None => stored.clone(),
        }
    }

    /// A stored item as it is to be: with the wanted suboptions, and with its own where the task gives none.
    fn completed(self, ty: &TypeDecl, stored: &Value, wanted: &Value) -> Value {
        let inside = Self {
            in_item: true,
            ..self
        };
        if wanted.is_null() || inside.change(ty, stored, wanted).is_none() {
            return stored.clone();
        }
        match Shape::of(ty) {
            Shape::Block(declared) if !self.in_exact_item => {
                let mut block = Dict::new();
                for field in declared.flat_fields() {
                    let mut comparison = inside.of(&field.property);
                    comparison.in_exact_item = field.property.exact;
                    let value =
                        comparison.completed(&field.ty, &stored[field.name], &wanted[field.name]);
                    if !value.is_null() {
                        block.insert(field.name, value);
                    }
                }
                block.into()
            }
            Shape::Set(_) | Shape::List(_) => inside.change(ty, stored, wanted).unwrap_or_default(),
            _ => wanted.clone(),
        }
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

    fn free_form_change(self, current: &Value, wanted: &Dict) -> Dict {
        let mut patch = Dict::new();
        for (key, value) in wanted {
            let change = match (&current[key], value) {
                (inner @ Value::Dict(_), Value::Dict(value)) => {
                    unless_empty(self.free_form_change(inner, value))
                }
                (old, new) if self.same_value(old, new) => None,
                _ => Some(value.clone()),
            };
            if let Some(change) = change {
                patch.insert(key, change);
            }
        }
        patch
    }

    fn same_value(self, left: &Value, right: &Value) -> bool {
        match (left, right) {
            // A server may answer `1` where it was sent `1.0`.
            (Value::Int(_), Value::Float(_)) | (Value::Float(_), Value::Int(_)) => {
                left.as_f64() == right.as_f64()
            }
            (Value::String(text), plain @ (Value::Bool(_) | Value::Int(_) | Value::Float(_)))
            | (plain @ (Value::Bool(_) | Value::Int(_) | Value::Float(_)), Value::String(text)) => {
                self.is_fixed && text.eq_ignore_ascii_case(&plain.to_string())
            }
            (Value::List(left), Value::List(right)) => {
                let mut pairs = left.iter().zip(right);
                left.len() == right.len() && pairs.all(|(left, right)| self.same_value(left, right))
            }
            // A key without a value is as good as none.
            (Value::Dict(left), Value::Dict(right)) => {
                let mut keys = left.keys().chain(right.keys());
                keys.all(|key| self.same_value(&left[key], &right[key]))
            }
            _ => left == right,
        }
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
        let mut among_wanted = Lookup::new(member, wanted);
        let mut is_among = |item: &Value, is_counted: &dyn Fn(usize) -> bool| {
            among_wanted.candidates(item).iter().any(|&position| {
                let other = &wanted[position];
                is_counted(position) && matches(item, other) && matches(other, item)
            })
        };

        let mut members = Vec::new();
        let mut is_served = vec![false; wanted.len()];
        for (old, partner) in current.iter().zip(self.partners(member, current, wanted)) {
            if let Some(position) = partner {
                is_served[position] = true;
                members.push(self.updated_partner(member, old, &wanted[position]));
            } else if self.append || is_among(old, &|_| true) {
                members.push(old.clone());
            }
        }
        for (position, new) in wanted.iter().enumerate() {
            if !is_served[position] && !is_among(new, &|other| is_served[other]) {
                is_served[position] = true;
                members.push(new.clone());
            }
        }
        members
    }
}

/// Whether the value is what the server has for a property that nobody has set.
fn is_unset(field: &FieldDecl, value: &Value) -> bool {
    let meaning = field.property.if_missing;
    is_empty(value)
        || meaning.is_some_and(|given| as_option(&field.ty, &given.to_value()) == *value)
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

fn unless_empty(patch: Dict) -> Option<Value> {
    if patch.is_empty() {
        None
    } else {
        Some(patch.into())
    }
}
