//! The trait of a struct of properties, and what its derive calls.

use super::data::forms;
use super::data::reading::Reading;
use super::overhear;
use crate::declaration::TypeDecl;
use crate::types::{ArgType, FileContents, ModuleArgs, OutputType};
use crate::{Dict, Result, Value};

/// The properties of a [`Resource`](super::Resource). Derive it, beside `ModuleArgs`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the properties of a resource",
    note = "add `#[derive(ModuleArgs, Properties)]` to it"
)]
pub trait Properties: ModuleArgs + OutputType + 'static {
    /// Only the derive sets this, since a hand-written impl would skip its checks.
    #[doc(hidden)]
    const __DERIVED: ();

    /// Reads the properties from a server's JSON object, by the server's names for them.
    ///
    /// A key that is missing or null gives `None`, and so does a choice that is unknown. A value in another form, such
    /// as `"5"` for a number, is converted.
    ///
    /// In [`Resource::read`](super::Resource::read), call it once, on the object that you return. The keys that are
    /// not declared are then kept for an update, and a value that does not fit fails only a task that depends on it.
    #[track_caller]
    fn from_server(object: &Value) -> Result<Self> {
        let reading = Reading::of(Self::DECL, object)?;
        let properties = from_options(reading.options.clone())?;
        if let Some(unheard) = overhear::offer::<Self>(reading) {
            for misfit in &unheard.misfits {
                if !misfit.is_one_unknown_choice() {
                    return Err(misfit.error());
                }
            }
        }
        Ok(properties)
    }

    /// The properties that are not `None`, under the server's names for them. Secrets are in clear.
    fn to_server(&self) -> Dict {
        forms::to_server(Self::DECL, &to_options(self))
    }
}

/// The properties that are not `None`, under their options' names.
pub(super) fn to_options<P: Properties>(properties: &P) -> Dict {
    match properties.to_arg() {
        Value::Dict(options) => options,
        _ => Dict::new(),
    }
}

pub(super) fn from_options<P: Properties>(options: Dict) -> Result<P> {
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
