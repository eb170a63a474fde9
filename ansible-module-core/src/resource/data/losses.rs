//! Noticing what a change has done to the parts of an object that it was to leave alone.

use super::reading::Reading;
use super::shape::{entries, is_blank};
use super::{bodies, compare, rules};
use crate::declaration::StructDecl;
use crate::{Dict, Value};

/// The keys that had a value before, that `patch` does not touch, and that have none now. They are named as the server
/// names them, such as `config.b`.
pub fn gone(declared: &StructDecl, before: &Reading, patch: &Dict, after: &Reading) -> Vec<String> {
    let touched = bodies::merge_patch(declared, before, patch);
    let mut names = Vec::new();
    find_gone(
        &bodies::stored(declared, before),
        &touched,
        &bodies::stored(declared, after),
        "",
        &mut names,
    );
    names
}

fn find_gone(before: &Dict, touched: &Dict, after: &Dict, prefix: &str, names: &mut Vec<String>) {
    for (key, old) in before {
        let name = format!("{prefix}{key}");
        match (old, touched.get(key)) {
            (Value::Dict(old), None | Some(Value::Dict(_))) => {
                let prefix = format!("{name}.");
                find_gone(
                    old,
                    &entries(&touched[key]),
                    &entries(&after[key]),
                    &prefix,
                    names,
                );
            }
            (_, None) if !is_zero(old) && is_empty(&after[key]) => names.push(name),
            _ => {}
        }
    }
}

fn is_empty(value: &Value) -> bool {
    is_blank(value) || value.as_list().is_some_and(<[Value]>::is_empty)
}

/// A server that leaves such a value out has lost nothing.
fn is_zero(value: &Value) -> bool {
    is_empty(value) || value.as_bool() == Some(false) || value.as_f64() == Some(0.0)
}

/// The properties that `patch` does not touch, and that have another value now, by names such as `quota.soft`.
pub fn altered(
    declared: &StructDecl,
    before: &Reading,
    patch: &Dict,
    after: &Reading,
) -> Vec<String> {
    let touched = rules::changed(declared, patch);
    let undoing = compare::between(declared, &after.options, &before.options, false);
    let mut names = rules::changed(declared, &undoing);
    names.retain(|name| !touched.contains(name));
    names
}
