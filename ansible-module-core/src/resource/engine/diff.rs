//! The diff of a resource, which shows that a secret changes and nothing of its value.

use indexmap::IndexSet;

use super::plan::Plan;
use crate::declaration::StructDecl;
use crate::resource::Operation;
use crate::resource::data::forms::convert_blocks;
use crate::resource::data::shape::is_empty_text;
use crate::{Dict, Value};

/// The entry for a plan that changes something. A side is `None` where the object does not exist.
pub fn of(declared: &StructDecl, plan: &Plan, before: Option<&Dict>, after: Option<&Dict>) -> Dict {
    let mut hider = Hider::default();
    let mut shown_before = Dict::new();
    let mut shown_after = Dict::new();
    if let Some((old, new)) = states(plan) {
        shown_before.insert("state", old);
        shown_after.insert("state", new);
    }
    if let Some(before) = before {
        shown_before.extend(hider.block(declared, &without_empty_texts(before, &Dict::new())));
    }
    if let Operation::Update | Operation::Rename = plan.operation {
        for field in declared.flat_fields() {
            if field.property.write_only && plan.patch.contains_key(field.name) {
                shown_before.insert(field.name, hider.marker_of_unknown(field.name));
            }
        }
    }
    if let Some(after) = after {
        shown_after.extend(hider.block(declared, &without_empty_texts(after, &plan.patch)));
    }
    Dict::new()
        .with("before", shown_before)
        .with("after", shown_after)
}

/// Many servers fill in an empty text for what they were not sent, which a dry run cannot know of a new object.
fn without_empty_texts(properties: &Dict, changed: &Dict) -> Dict {
    let mut shown = Dict::new();
    for (name, value) in properties {
        if !is_empty_text(value) || changed.contains_key(name) {
            shown.insert(name, value.clone());
        }
    }
    shown
}

/// Shows a renaming. Ansible prints no headers for an entry whose sides are equal.
pub fn add_names(entry: &mut Dict, old: String, new: String) {
    for (side, name) in [("before", old), ("after", new)] {
        if let Some(Value::Dict(shown)) = entry.get_mut(side) {
            shown.insert("name", name);
        }
    }
}

fn states(plan: &Plan) -> Option<(&'static str, &'static str)> {
    match plan.operation {
        Operation::Keep | Operation::Update | Operation::Rename => None,
        Operation::Create => Some(("absent", "present")),
        Operation::Replace => Some(("present", "replaced")),
        Operation::Delete if plan.after.is_some() => Some(("present", "reset")),
        Operation::Delete => Some(("present", "absent")),
    }
}

/// Numbers the secrets, so that equal ones look alike and a changed one differs between the sides.
#[derive(Default)]
struct Hider {
    seen: IndexSet<String>,
}

impl Hider {
    fn block(&mut self, declared: &StructDecl, properties: &Dict) -> Dict {
        let mut shown = Dict::new();
        for field in declared.flat_fields() {
            let Some(value) = properties.get(field.name) else {
                continue;
            };
            // A dry run does not know these, and no task changes them.
            if field.property.computed {
                continue;
            }
            let value = if field.is_secret() {
                self.marker(field.name, value)
            } else {
                convert_blocks(&field.ty, value, &mut |inner, block| {
                    self.block(inner, block)
                })
            };
            shown.insert(field.name, value);
        }
        shown
    }

    /// The name is part of it, so that a diff does not tell that two properties are equal.
    fn marker(&mut self, name: &str, secret: &Value) -> Value {
        self.number(format!("{name} {secret}"))
    }

    /// For an old value that the server does not tell. It differs from the marker of any new one.
    fn marker_of_unknown(&mut self, name: &str) -> Value {
        self.number(name.to_owned())
    }

    fn number(&mut self, identity: String) -> Value {
        let (index, _is_new) = self.seen.insert_full(identity);
        format!("<hidden {}>", index + 1).into()
    }
}
