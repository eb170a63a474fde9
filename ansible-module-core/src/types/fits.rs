//! Which Rust expressions an attribute may give for an option of which type.

use std::path::PathBuf;

use super::{ArgType, Secret};
use crate::Value;

/// A value that can stand for an option of type `T`, in `default`, `fallback` or `required_if`.
#[diagnostic::on_unimplemented(
    message = "an option of type `{T}` cannot take a value of type `{Self}`",
    label = "write a value of the option's own type"
)]
pub trait Fits<T> {
    /// The value as a task would write it.
    fn to_given(self) -> Value;
}

/// A value fits its own type, inside any of these wrappers.
macro_rules! own_type_fits {
    ($($option:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: ArgType> Fits<$option> for T {
            fn to_given(self) -> Value {
                self.to_arg()
            }
        }
    )*};
}

own_type_fits!(T, Option<T>, Secret<T>, Option<Secret<T>>);

/// A `&str` constant fits the types that own text.
macro_rules! text_fits {
    ($($option:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Fits<$option> for &str {
            fn to_given(self) -> Value {
                self.into()
            }
        }
    )*};
}

text_fits!(String, Option<String>, PathBuf, Option<PathBuf>);

#[diagnostic::do_not_recommend]
impl<T, V: Fits<T>, const N: usize> Fits<Vec<T>> for [V; N] {
    fn to_given(self) -> Value {
        self.into_iter().map(V::to_given).collect()
    }
}
