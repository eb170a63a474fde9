//! The diff of a resource, which shows that a secret changes and nothing of its value.

use indexmap::IndexSet;

use super::forms::convert_blocks;
use crate::declaration::StructDecl;
use crate::{Dict, Value};

/// A side is `None` where the resource does not exist. `patch` is what brings one to the other.
pub fn between(
    declared: &StructDecl,
    before: Option<&Dict>,
    after: Option<&Dict>,
    patch: &Dict,
) -> Dict {
    let mut before = before.cloned();
    if let Some(before) = &mut before {
        for field in declared.flat_fields() {
            // Its old value is unknown. A mapping differs from any new one, which is a single value or a list.
            if field.property.write_only && patch.contains_key(field.name) {
                before.insert(field.name, Dict::new().with("unknown", field.name));
            }
        }
    }
    let shows_state = before.is_none() || after.is_none();
    let mut hider = Hider::default();
    let mut side = |properties: Option<&Dict>| {
        let mut shown = Dict::new();
        if shows_state {
            let state = if properties.is_some() {
                "present"
            } else {
                "absent"
            };
            shown.insert("state", state);
        }
        if let Some(properties) = properties {
            shown.extend(hider.block(declared, properties));
        }
        shown
    };
    Dict::new()
        .with("before", side(before.as_ref()))
        .with("after", side(after))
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
        let (index, _is_new) = self.seen.insert_full(format!("{name} {secret}"));
        format!("<hidden {}>", index + 1).into()
    }
}
