//! The trait of a struct of properties, and what its derive calls.

use super::data::forms;
use crate::declaration::TypeDecl;
use crate::types::{ArgType, FileContents, ModuleArgs, OutputType};
use crate::{Dict, Result, Value};

/// The properties of a [`Resource`](super::Resource). Derive it, beside `ModuleArgs`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the properties of a resource",
    note = "add `#[derive(ModuleArgs, Properties)]` to it"
)]
pub trait Properties: ModuleArgs + OutputType + Send + 'static {
    /// Only the derive sets this, since a hand-written impl would skip its checks.
    #[doc(hidden)]
    const __DERIVED: ();
}

/// The properties that are not `None`, under their options' names.
pub fn to_options<P: Properties>(properties: &P) -> Dict {
    match properties.to_arg() {
        Value::Dict(options) => options,
        _ => Dict::new(),
    }
}

pub fn from_options<P: Properties>(options: Dict) -> Result<P> {
    Ok(P::from_arg(options.into(), &FileContents::default())?)
}

/// The properties as a module returns them.
pub fn to_result<P: Properties>(properties: &P) -> Value {
    forms::to_result(P::DECL, &to_options(properties)).into()
}

/// Calls the function of `#[property(compare = ..)]` on two values.
pub fn same_by<T>(compare: fn(&T, &T) -> bool, left: &Value, right: &Value) -> bool
where
    T: ToOwned<Owned: ArgType> + ?Sized,
{
    use std::borrow::Borrow;

    let convert = |value: &Value| T::Owned::from_arg(value.clone(), &FileContents::default());
    match (convert(left), convert(right)) {
        (Ok(left), Ok(right)) => compare(left.borrow(), right.borrow()),
        _ => left == right,
    }
}

/// The type that such a function compares, for the compile-time check.
pub const fn compared_type<T>(_compare: fn(&T, &T) -> bool) -> TypeDecl
where
    T: ToOwned<Owned: ArgType> + ?Sized,
{
    T::Owned::TYPE
}
