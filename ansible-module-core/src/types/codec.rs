//! What generated code calls to move values between validated arguments and a struct's fields.

use super::fits::Fits;
use super::{ArgType, FileContents, Mismatch};
use crate::declaration::FieldDecl;
use crate::value::python;
use crate::{Dict, Error, Value};

/// The conversions of a field's type.
///
/// Only [`codec`] asks for `T: ArgType`, so the compiler reports an unsupported type once.
pub struct Codec<T> {
    /// The part of the field's declaration that its type decides.
    pub typed: FieldDecl,
    from_arg: fn(Value, &FileContents) -> Result<T, Mismatch>,
    to_arg: fn(&T) -> Value,
}

/// The conversions for a field of type `T`.
pub const fn codec<T: ArgType>() -> Codec<T> {
    Codec {
        typed: FieldDecl {
            ty: T::TYPE,
            conversion_error: conversion_error::<T>,
            ..FieldDecl::BLANK
        },
        from_arg: T::from_arg,
        to_arg: T::to_arg,
    }
}

/// Why `T` would not take a validated value, if it would not.
pub(crate) fn conversion_error<T: ArgType>(value: Value) -> Option<String> {
    match T::from_arg(value, &FileContents::default()) {
        Ok(_) => None,
        Err(mismatch) => Some(mismatch.message()),
    }
}

impl<T> Codec<T> {
    /// Takes the field's value out of validated arguments.
    pub fn take(
        &self,
        field: &FieldDecl,
        params: &mut Dict,
        files: &FileContents,
    ) -> Result<T, Mismatch> {
        let value = take_value(field, params);
        (self.from_arg)(value, files).map_err(|mut mismatch| {
            if !field.flatten {
                mismatch = mismatch.inside(field.name);
            }
            if field.is_secret() {
                mismatch = mismatch.without_detail();
            }
            mismatch
        })
    }

    /// Writes the field's value into arguments, as a task would give it.
    pub fn put(&self, field: &FieldDecl, value: &T, params: &mut Dict) {
        match (self.to_arg)(value) {
            Value::Dict(inner) if field.flatten => params.extend(inner),
            Value::Null if field.ty.optional => {}
            value => {
                params.insert(field.name, value);
            }
        }
    }

    /// A default or a `required_if` value that was written as a Rust expression.
    pub fn given<V: Fits<T>>(&self, value: V) -> Value {
        value.to_given()
    }

    /// Calls the function of `#[arg(fallback = ..)]`.
    pub fn fallback<V: Fits<T>>(&self, function: fn() -> Option<V>) -> Option<Value> {
        function().map(V::to_given)
    }
}

/// Like [`Codec::given`], for a field of a flattened struct, whose type the macro cannot spell.
pub fn given_for<S, T, V: Fits<T>>(_field: fn(&S) -> &T, value: V) -> Value {
    value.to_given()
}

/// The value of a plain field, or a mapping of all the options of a flattened one.
fn take_value(field: &FieldDecl, params: &mut Dict) -> Value {
    let Some(inner) = field.flattened() else {
        return match params.get_mut(field.name) {
            Some(value) => std::mem::take(value),
            None => Value::Null,
        };
    };
    let mut options = Dict::new();
    for inner_field in inner.fields {
        match take_value(inner_field, params) {
            Value::Dict(nested) if inner_field.flatten => options.extend(nested),
            value => {
                options.insert(inner_field.name, value);
            }
        }
    }
    options.into()
}

/// Calls the function of `#[module(validate = ..)]`.
pub fn validate_with<T>(check: fn(&T) -> Result<(), Error>, args: &T) -> Result<(), Mismatch> {
    check(args).map_err(|error| Mismatch::of_struct(&error))
}

/// The variant for a value. `variants` are in the order of the type's choices.
pub fn choose<T: ArgType, const N: usize>(value: &Value, variants: [T; N]) -> Result<T, Mismatch> {
    for (choice, variant) in T::TYPE.choices.iter().zip(variants) {
        if python::equal(&choice.value.to_value(), value) {
            return Ok(variant);
        }
    }
    Err(Mismatch::expected("one of its choices", value))
}
