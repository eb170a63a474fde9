//! The diff of a resource, which shows that a secret changes and nothing of its value.

use indexmap::IndexSet;

use crate::declaration::StructDecl;
use crate::resource::data::forms::convert_blocks;
use crate::resource::plan::Step;
use crate::{Dict, Value};

/// The entry for a step that changes something. A side is `None` where the resource does not exist.
pub fn of(
    declared: &StructDecl,
    name: &str,
    step: &Step,
    before: Option<&Dict>,
    after: Option<&Dict>,
) -> Dict {
    let mut hider = Hider::default();
    let mut shown_before = Dict::new();
    let mut shown_after = Dict::new();
    if let Some((old, new)) = states(step) {
        shown_before.insert("state", old);
        shown_after.insert("state", new);
    }
    if let Some(before) = before {
        shown_before.extend(hider.block(declared, before));
    }
    if let Step::Update(write) = step {
        for field in declared.flat_fields() {
            if field.property.write_only && write.patch.contains_key(field.name) {
                shown_before.insert(field.name, hider.marker_of_unknown(field.name));
            }
        }
    }
    if let Some(after) = after {
        shown_after.extend(hider.block(declared, after));
    }

    let mut entry = Dict::new()
        .with("before", shown_before)
        .with("after", shown_after);
    if !name.is_empty() {
        entry.insert("before_header", name);
        entry.insert("after_header", name);
    }
    entry
}

fn states(step: &Step) -> Option<(&'static str, &'static str)> {
    match step {
        Step::Keep | Step::Update(_) => None,
        Step::Create(_) => Some(("absent", "present")),
        Step::Replace { .. } => Some(("present", "replaced")),
        Step::Delete => Some(("present", "absent")),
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
