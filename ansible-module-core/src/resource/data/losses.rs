//! Noticing what a change has done to the parts of an object that it was to leave alone.

use std::collections::HashSet;

use super::reading::Reading;
use super::shape::{entries, is_zero};
use super::{bodies, compare, rules};
use crate::declaration::StructDecl;
use crate::{Dict, Value};

/// Something that an object should have, and has not.
pub struct Loss {
    /// Such as `config.b`.
    pub name: String,
    /// What it should be or, of a list, the members that it lacks.
    pub value: Value,
}

/// The keys, declared or not, that had a value before, that `patch` does not touch, and that have none now, or
/// false or 0, which is what many servers make of a key that was left out. They are named as the server names them.
pub fn erased(declared: &StructDecl, before: &Reading, patch: &Dict, after: &Reading) -> Vec<Loss> {
    let touched = bodies::merge_patch(declared, before, patch);
    let stored = bodies::stored(declared, before);
    let mut losses = Vec::new();
    find_erased(
        &stored,
        &touched,
        &bodies::stored(declared, after),
        "",
        &mut losses,
    );

    // A server may show a property a second time, as `metadata.tags` beside `tags`.
    let is_copy = |loss: &Loss| match loss.name.rsplit_once('.') {
        Some((_, key)) => touched.contains_key(key) && stored[key] == loss.value,
        None => false,
    };
    losses.retain(|loss| !is_copy(loss));
    losses
}

fn find_erased(before: &Dict, touched: &Dict, after: &Dict, prefix: &str, losses: &mut Vec<Loss>) {
    for (key, old) in before {
        let name = format!("{prefix}{key}");
        match (old, touched.get(key)) {
            (Value::Dict(old), None | Some(Value::Dict(_))) => {
                let prefix = format!("{name}.");
                find_erased(
                    old,
                    &entries(&touched[key]),
                    &entries(&after[key]),
                    &prefix,
                    losses,
                );
            }
            (_, None) if !is_zero(old) && is_zero(&after[key]) => losses.push(Loss {
                name,
                value: old.clone(),
            }),
            _ => {}
        }
    }
}

/// The properties that have another value than the plan gave them. A set that has gained a member has lost nothing.
pub fn altered(declared: &StructDecl, planned: &Dict, after: &Reading) -> Vec<Loss> {
    let mending = compare::between(declared, &after.options, planned, true);
    let mut losses = Vec::new();
    rules::walk(declared, &after.options, &mending, "", &mut |place| {
        let is_left_out_zero = place.current.is_null() && is_zero(place.change);
        if place.is_changed() && !is_left_out_zero {
            losses.push(Loss {
                name: place.name.to_owned(),
                value: lacking(place.current, place.change),
            });
        }
    });
    losses
}

fn lacking(current: &Value, planned: &Value) -> Value {
    let Value::List(members) = planned else {
        return planned.clone();
    };
    let has: HashSet<String> = current.items().iter().map(Value::to_string).collect();
    let is_lacking = |member: &&Value| !has.contains(&member.to_string());
    members.iter().filter(is_lacking).cloned().collect()
}
