//! What generated code calls to move values between validated arguments and a struct's fields.

use super::fits::Fits;
use super::{ArgType, FileContents, Mismatch, variants};
use crate::declaration::{FieldDecl, StructDecl};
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
            round_trip: if T::TYPE.has_variant_options() {
                // The choice alone cannot be wrong, and the variant's fields are checked one by one.
                Ok
            } else {
                round_trip::<T>
            },
            ..FieldDecl::BLANK
        },
        from_arg: T::from_arg,
        to_arg: T::to_arg,
    }
}

/// A validated value as `T` gives it back, or why `T` would not take it.
pub(crate) fn round_trip<T: ArgType>(value: Value) -> Result<Value, String> {
    match T::from_arg(value, &FileContents::default()) {
        Ok(typed) => Ok(typed.to_arg()),
        Err(mismatch) => Err(mismatch.message()),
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
            // The options inside these stand beside the field, and not below it.
            if !field.flatten && !field.ty.has_variant_options() {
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
            Value::Dict(chosen) if field.ty.has_variant_options() => {
                variants::spread(field, chosen, params)
            }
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

/// The value of a plain field, or a mapping of all the options that it stands for.
fn take_value(field: &FieldDecl, params: &mut Dict) -> Value {
    if let Some(inner) = field.flattened() {
        let is_empty_enum = inner.is_one_of
            && inner
                .fields
                .iter()
                .all(|variant| params[variant.name].is_null());
        if is_empty_enum && field.ty.optional {
            return Value::Null;
        }
        return take_options(inner, params).into();
    }
    let value = match params.get_mut(field.name) {
        Some(value) => std::mem::take(value),
        None => Value::Null,
    };
    match variants::fields_of(&field.ty, &value) {
        Some(variant) => variants::tagged(&value, take_options(variant, params)),
        None => value,
    }
}

/// Moves the options of a flattened struct, or of a variant, into a mapping of their own.
fn take_options(declared: &StructDecl, params: &mut Dict) -> Dict {
    let mut options = Dict::new();
    for field in declared.flat_fields() {
        if let Some(value) = params.get_mut(field.name) {
            let value = std::mem::take(value);
            if let Some(variant) = variants::fields_of(&field.ty, &value) {
                options.extend(take_options(variant, params));
            }
            options.insert(field.name, value);
        }
    }
    options
}

/// Calls the function of `#[module(validate = ..)]`.
pub fn validate_with<T>(check: fn(&T) -> Result<(), Error>, args: &T) -> Result<(), Mismatch> {
    check(args).map_err(|error| Mismatch::of_struct(&error))
}
