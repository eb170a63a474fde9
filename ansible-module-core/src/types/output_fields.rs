//! Putting a struct's fields together as the keys of a result, and taking them apart again.

use super::OutputType;
use super::from_output::FromOutput;
use crate::declaration::result_keys::{expected_type, is_acted_on};
use crate::declaration::{Kind, Placement, ReturnDecl, ReturnField};
use crate::{Dict, ErrorContext, Result, Value};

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
        None => is_acted_on(key),
    }
}

/// The output in a task's whole result.
pub(crate) fn read_result<T: OutputType + FromOutput>(result: Dict) -> Result<T> {
    let output: Dict = result
        .into_iter()
        .filter(|(key, value)| T::RETURN.declares(key) || !is_ansibles(key, value))
        .collect();
    if output.is_empty() && T::RETURN.optional {
        return T::from_output(Value::Null);
    }
    T::from_output(output.into())
}

/// Takes the field at `index` out of the `entries` that [`assemble`] has made of a struct.
pub fn take_field<T: FromOutput>(
    fields: &'static [ReturnField],
    index: usize,
    entries: &mut Dict,
) -> Result<T> {
    let field = &fields[index];
    let value = match field.placement {
        Placement::Named => entries.remove(field.name).unwrap_or_default(),
        Placement::Facts => match entries.remove(field.name) {
            Some(facts) => facts,
            None => no_keys(field),
        },
        Placement::Flattened => take_flattened(&ReturnDecl::block(fields), field, entries),
    };
    T::from_output(value).with_context(|| format!("in `{}`", field.name))
}

fn take_flattened(declared: &ReturnDecl, field: &ReturnField, entries: &mut Dict) -> Value {
    let mut taken = Dict::new();
    for (key, value) in std::mem::take(entries) {
        let is_free_form = !declared.declares(&key);
        if field.ty.declares(&key) || (is_free_form && field.ty.has_free_form_keys()) {
            taken.insert(key, value);
        } else {
            entries.insert(key, value);
        }
    }
    if taken.is_empty() {
        return no_keys(field);
    }
    taken.into()
}

/// What a field was, if it has left no key in the result.
fn no_keys(field: &ReturnField) -> Value {
    if field.ty.optional {
        Value::Null
    } else {
        Dict::new().into()
    }
}
