//! The Rust types that a module can return.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use crate::declaration::{Kind, ReturnDecl};
use crate::{Dict, Value};

/// A type that a result field, a fact, or a plugin's return value can have.
///
/// Do not implement it: derive [`ModuleOutput`] or [`Choices`](crate::Choices), or convert with
/// [`Value::from_serialize`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned to Ansible",
    label = "unsupported type",
    note = "use `String`, `bool`, a number, `PathBuf`, `Value`, `Dict`, or a `Vec`, map or `Option` of these",
    note = "derive `ModuleOutput` on a struct or `Choices` on an enum",
    note = "to return a `Secret<String>` on purpose, make the field a `String` and fill it with `.expose().clone()`; it stays masked on screen"
)]
pub trait OutputType {
    /// How the documentation describes it.
    #[doc(hidden)]
    const RETURN: ReturnDecl;

    /// The value for the result.
    #[doc(hidden)]
    fn to_output(&self) -> Value;
}

/// A struct of result fields, which also documents them. Derive it, or use `()` for none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a module's output",
    note = "use a struct with `#[derive(ModuleOutput)]`, or `()`"
)]
pub trait ModuleOutput: OutputType {}

/// The conversion of a result field's type.
///
/// Only [`output_codec`] asks for `T: OutputType`, so the compiler reports an unsupported type once.
pub struct OutputCodec<T> {
    /// How the documentation describes the type.
    pub ty: ReturnDecl,
    /// Converts a field.
    pub to_output: fn(&T) -> Value,
}

/// The conversion for a result field of type `T`.
pub const fn output_codec<T: OutputType>() -> OutputCodec<T> {
    OutputCodec {
        ty: T::RETURN,
        to_output: T::to_output,
    }
}

/// Implements `OutputType` for types that share one of Ansible's types and one conversion.
macro_rules! outputs {
    ($kind:expr, $convert:ident, [$($ty:ty),*]) => {$(
        #[diagnostic::do_not_recommend]
        impl OutputType for $ty {
            const RETURN: ReturnDecl = ReturnDecl::of($kind);

            fn to_output(&self) -> Value {
                $convert(self)
            }
        }
    )*};
}

outputs!(Kind::Bool, cloned, [bool]);
outputs!(Kind::Int, cloned, [i8, i16, i32, i64, i128, isize]);
outputs!(Kind::Int, cloned, [u8, u16, u32, u64, usize]);
outputs!(Kind::Float, cloned, [f32, f64]);
outputs!(Kind::Str, displayed, [str, String]);
outputs!(
    Kind::Str,
    displayed,
    [IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr]
);
outputs!(Kind::Str, path_text, [Path, PathBuf, OsString]);
outputs!(Kind::Raw, cloned, [Value, serde_json::Value]);
outputs!(Kind::Dict, cloned, [Dict]);

fn cloned<T: Clone + Into<Value>>(value: &T) -> Value {
    value.clone().into()
}

fn displayed<T: ToString + ?Sized>(value: &T) -> Value {
    value.to_string().into()
}

fn path_text<T: AsRef<Path> + ?Sized>(path: &T) -> Value {
    path.as_ref().into()
}

#[diagnostic::do_not_recommend]
impl OutputType for () {
    const RETURN: ReturnDecl = ReturnDecl::of(Kind::Dict);

    fn to_output(&self) -> Value {
        Dict::new().into()
    }
}

impl ModuleOutput for () {}

/// `None` returns no fields.
#[diagnostic::do_not_recommend]
impl<T: ModuleOutput> ModuleOutput for Option<T> {}

#[diagnostic::do_not_recommend]
impl<T: OutputType + ?Sized> OutputType for &T {
    const RETURN: ReturnDecl = T::RETURN;

    fn to_output(&self) -> Value {
        T::to_output(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: OutputType> OutputType for Option<T> {
    const RETURN: ReturnDecl = ReturnDecl {
        optional: true,
        ..T::RETURN
    };

    fn to_output(&self) -> Value {
        match self {
            Some(value) => value.to_output(),
            None => Value::Null,
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: OutputType> OutputType for [T] {
    const RETURN: ReturnDecl = ReturnDecl::container(Kind::List, &T::RETURN);

    fn to_output(&self) -> Value {
        self.iter().map(T::to_output).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<T: OutputType> OutputType for Vec<T> {
    const RETURN: ReturnDecl = ReturnDecl::container(Kind::List, &T::RETURN);

    fn to_output(&self) -> Value {
        self.iter().map(T::to_output).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<T: OutputType> OutputType for BTreeSet<T> {
    const RETURN: ReturnDecl = ReturnDecl::container(Kind::List, &T::RETURN);

    fn to_output(&self) -> Value {
        self.iter().map(T::to_output).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<T: OutputType> OutputType for BTreeMap<String, T> {
    const RETURN: ReturnDecl = ReturnDecl::container(Kind::Dict, &T::RETURN);

    fn to_output(&self) -> Value {
        mapping(self.iter())
    }
}

#[diagnostic::do_not_recommend]
impl<T: OutputType, S> OutputType for HashMap<String, T, S> {
    const RETURN: ReturnDecl = ReturnDecl::container(Kind::Dict, &T::RETURN);

    fn to_output(&self) -> Value {
        mapping(self.iter())
    }
}

fn mapping<'a, T: OutputType + 'a>(entries: impl Iterator<Item = (&'a String, &'a T)>) -> Value {
    Value::Dict(entries.map(|(key, item)| (key, item.to_output())).collect())
}
