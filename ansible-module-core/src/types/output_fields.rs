//! Putting a struct's fields together as the keys of a result.

use crate::declaration::result_keys::{expected_type, reserved_key};
use crate::declaration::{Kind, Placement, ReturnDecl};
use crate::{Dict, Value};

/// What a free-form key is given in front, where it may not have its own name.
const RENAMED: &str = "returned_";

/// `values` are those of the struct's fields, in order. A `top_level` struct may be a whole result.
pub fn assemble(declared: &ReturnDecl, values: Vec<Value>, top_level: bool) -> Value {
    let mut result = Dict::new();
    for (field, value) in declared.fields.iter().zip(values) {
        match (field.placement, value) {
            (Placement::Flattened, Value::Dict(entries)) => {
                for (mut key, value) in entries {
                    if !field.ty.declares(&key) {
                        while declared.declares(&key)
                            || result.contains_key(&key)
                            || (top_level && is_ansibles(&key, &value))
                        {
                            key.insert_str(0, RENAMED);
                        }
                    }
                    result.insert(key, value);
                }
            }
            (Placement::Flattened | Placement::Facts, Value::Null) => {}
            (Placement::Named, Value::Null) if field.omit_none => {}
            (_, value) => {
                result.insert(field.name, value);
            }
        }
    }
    result.into()
}

/// Whether Ansible would act on this entry at the top of a result, or fail over its type.
fn is_ansibles(key: &str, value: &Value) -> bool {
    match expected_type(key) {
        Some((Kind::Str, _)) => value.as_str().is_none(),
        // An `rc` is never masked, and the lines are Ansible's to add.
        Some(_) => true,
        None => reserved_key(key).is_some(),
    }
}
