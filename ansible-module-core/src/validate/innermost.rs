//! Walking through an option's lists and mappings to the values inside them.

use crate::Value;
use crate::declaration::Kind;

/// Visits the innermost values of a converted option, each with a label such as `rules[2]`.
pub fn for_each_innermost(
    value: &mut Value,
    kinds: &[Kind],
    label: &str,
    visit: &mut dyn FnMut(&mut Value, &str),
) {
    let Some((&kind, inner_kinds)) = kinds.split_first() else {
        return;
    };
    if inner_kinds.is_empty() {
        visit(value, label);
        return;
    }
    match value {
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                for_each_innermost(item, inner_kinds, &format!("{label}[{index}]"), visit);
            }
        }
        Value::Dict(dict) if kind == Kind::Dict => {
            for (key, item) in dict.iter_mut() {
                for_each_innermost(item, inner_kinds, &format!("{label}[{key}]"), visit);
            }
        }
        _ => {}
    }
}

/// The places where an unconverted option's innermost values stand, or would if it were well formed.
pub fn innermost<'a>(value: &'a Value, kinds: &[Kind]) -> Vec<&'a Value> {
    let is_map_of_items = kinds.len() > 1 && kinds[0] == Kind::Dict;
    let items: Vec<&Value> = match value {
        Value::List(items) => items.iter().collect(),
        Value::Dict(dict) if is_map_of_items => dict.iter().map(|(_, item)| item).collect(),
        _ => return vec![value],
    };
    if kinds.len() <= 2 {
        return items;
    }
    items
        .into_iter()
        .flat_map(|item| innermost(item, &kinds[1..]))
        .collect()
}
