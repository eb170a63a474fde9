//! Moving values between arguments and the variants of an enum.
//!
//! In a task, a variant's fields stand beside the choice. On their way to and from the enum they
//! travel under it, as `{"shown": {"text": "Hello"}}`. A variant without fields is just its choice.

use super::{ArgType, FileContents, Mismatch};
use crate::declaration::{FieldDecl, StructDecl, TypeDecl};
use crate::value::python;
use crate::{Dict, Value};

/// A variant of the `Choices` enum `T` that has fields.
pub struct Variant<T> {
    /// Its fields.
    pub options: &'static StructDecl,
    /// Builds it from their values.
    pub take: fn(Dict, &FileContents) -> Result<T, Mismatch>,
    /// Their values, as a task would give them.
    pub put: fn(&T) -> Dict,
}

/// The fields of the variant that `choice` selects, if it has any.
pub(super) fn fields_of(ty: &TypeDecl, choice: &Value) -> Option<&'static StructDecl> {
    let with_fields = ty
        .choices
        .iter()
        .filter(|declared| declared.options.is_some());
    for declared in with_fields {
        if python::equal(&declared.value.to_value(), choice) {
            return declared.options;
        }
    }
    None
}

/// A variant with fields, as a value.
pub fn tagged(choice: &Value, fields: Dict) -> Value {
    Dict::new().with(python::to_text(choice), fields).into()
}

/// Writes a [`tagged`] value into arguments, as a task would give it.
pub(super) fn spread(field: &FieldDecl, chosen: Dict, params: &mut Dict) {
    for (choice, fields) in chosen {
        params.insert(field.name, choice);
        if let Value::Dict(fields) = fields {
            params.extend(fields);
        }
    }
}

/// The position of the variant that a value selects among `T`'s choices, and its fields.
pub fn choose<T: ArgType>(value: Value) -> Result<(usize, Dict), Mismatch> {
    let mut choice = value;
    let mut fields = Dict::new();
    if let Value::Dict(chosen) = &mut choice
        && let Some((tag, Value::Dict(inner))) = std::mem::take(chosen).into_iter().next()
    {
        choice = tag.into();
        fields = inner;
    }
    for (position, declared) in T::TYPE.choices.iter().enumerate() {
        if python::equal(&declared.value.to_value(), &choice) {
            return Ok((position, fields));
        }
    }
    Err(Mismatch::expected("one of its choices", &choice))
}

/// The error for a `ModuleArgs` enum with none of its options, which validation rules out.
pub fn no_variant() -> Mismatch {
    Mismatch::new("must have one of its options")
}
