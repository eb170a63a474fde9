//! What generated code calls to move values between validated arguments and a struct's fields.

use std::path::PathBuf;

use super::{ArgType, Secret};
use crate::spec::declaration::FieldDecl;
use crate::value::python;
use crate::{Dict, Error, Value};

/// A valid argument that its Rust type, or the author's own check, refuses.
pub struct Mismatch {
    problem: String,
    /// May quote the value, so it is dropped for a secret.
    detail: Option<String>,
    /// The options that lead to the value, innermost first.
    path: Vec<&'static str>,
    names_option: bool,
}

impl Mismatch {
    pub fn new(problem: impl Into<String>, detail: Option<String>) -> Self {
        Self {
            problem: problem.into(),
            detail,
            path: Vec::new(),
            names_option: true,
        }
    }

    pub fn expected(what: &str, value: &Value) -> Self {
        Self::new(
            format!("must be {what}"),
            Some(format!(", got {}", python::repr(value))),
        )
    }

    pub fn invalid(error: impl std::fmt::Display) -> Self {
        Self::new("is not valid", Some(format!(": {error}")))
    }

    pub fn without_detail(self) -> Self {
        Self {
            detail: None,
            ..self
        }
    }

    pub fn message(self) -> String {
        let mut path = self.path.into_iter();
        let option = if self.names_option { path.next() } else { None };
        let parents = Vec::from_iter(path.rev()).join(" -> ");
        let place = if parents.is_empty() {
            parents
        } else {
            format!(" found in {parents}")
        };
        let problem = self.problem + &self.detail.unwrap_or_default();
        match option {
            Some(name) => format!("argument '{name}'{place} {problem}"),
            None if self.names_option => format!("it {problem}"),
            None => problem + &place,
        }
    }
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::msg(mismatch.message())
    }
}

/// The conversions of a field's type. Only [`codec`] has a bound, so an unsupported type is reported once.
pub struct Codec<T> {
    /// The part of the field's declaration that its type decides.
    pub typed: FieldDecl,
    from_arg: fn(Value) -> Result<T, Mismatch>,
    to_arg: fn(&T) -> Value,
}

pub const fn codec<T: ArgType>() -> Codec<T> {
    let refuses = |value| T::from_arg(value).err().map(Mismatch::message);
    Codec {
        typed: FieldDecl {
            ty: T::TYPE,
            refuses,
            ..FieldDecl::BLANK
        },
        from_arg: T::from_arg,
        to_arg: T::to_arg,
    }
}

pub fn validate_with<T>(hook: fn(&T) -> Result<(), Error>, args: &T) -> Result<(), Mismatch> {
    // The hook speaks of the whole struct, not of one option.
    hook(args).map_err(|error| Mismatch {
        names_option: false,
        ..Mismatch::new(error.to_string(), None)
    })
}

impl<T> Codec<T> {
    pub fn take(&self, field: &FieldDecl, params: &mut Dict) -> Result<T, Mismatch> {
        (self.from_arg)(take(field, params)).map_err(|mut mismatch| {
            mismatch.path.extend((!field.flatten).then_some(field.name));
            if field.is_secret() {
                mismatch.without_detail()
            } else {
                mismatch
            }
        })
    }

    pub fn put(&self, field: &FieldDecl, value: &T, params: &mut Dict) {
        match (self.to_arg)(value) {
            Value::Dict(inner) if field.flatten => params.extend(inner),
            Value::Null if field.ty.optional => {}
            value => drop(params.insert(field.name, value)),
        }
    }

    /// A default or a `required_if` value that was written as a Rust expression.
    pub fn given<V: Fits<T>>(&self, value: V) -> Value {
        value.to_given()
    }

    pub fn fallback<V: Fits<T>>(&self, function: fn() -> Option<V>) -> Option<Value> {
        function().map(V::to_given)
    }
}

/// Like [`Codec::given`], for a field of a flattened struct, whose type the macro cannot spell.
pub fn given_for<S, T, V: Fits<T>>(_field: fn(&S) -> &T, value: V) -> Value {
    value.to_given()
}

fn take(field: &FieldDecl, params: &mut Dict) -> Value {
    let Some(inner) = field.flattened() else {
        return params
            .get_mut(field.name)
            .map(std::mem::take)
            .unwrap_or_default();
    };
    let mut own = Dict::new();
    for field in inner.fields {
        match take(field, params) {
            Value::Dict(nested) if field.flatten => own.extend(nested),
            value => drop(own.insert(field.name, value)),
        }
    }
    own.into()
}

pub fn into_dict(value: Value) -> Result<Dict, Mismatch> {
    match value {
        Value::Dict(dict) => Ok(dict),
        _ => Err(Mismatch::new("must be a mapping", None)),
    }
}

/// The variant for a value. `variants` are in the order of the type's choices.
pub fn choose<T: ArgType, const N: usize>(value: &Value, variants: [T; N]) -> Result<T, Mismatch> {
    let position = T::TYPE
        .choices
        .iter()
        .position(|choice| python::equal(&choice.value.to_value(), value));
    position
        .and_then(|position| variants.into_iter().nth(position))
        .ok_or_else(|| Mismatch::expected("one of its choices", value))
}

#[diagnostic::on_unimplemented(
    message = "an option of type `{T}` cannot take a value of type `{Self}`",
    label = "write a value of the option's own type"
)]
pub trait Fits<T> {
    fn to_given(self) -> Value;
}

macro_rules! fits {
    ($([$($generics:tt)*] $source:ty => $target:ty, |$value:ident| $given:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Fits<$target> for $source {
            fn to_given(self) -> Value {
                let $value = self;
                $given
            }
        }
    )*};
}

fits! {
    [T: ArgType] T => T, |value| value.to_arg();
    [T: ArgType] T => Option<T>, |value| value.to_arg();
    [T: ArgType] T => Secret<T>, |value| value.to_arg();
    [T: ArgType] T => Option<Secret<T>>, |value| value.to_arg();
    [T, V: Fits<T>, const N: usize] [V; N] => Vec<T>, |items| items.into_iter().map(V::to_given).collect();
    [] &str => String, |text| text.into();
    [] &str => Option<String>, |text| text.into();
    [] &str => PathBuf, |text| text.into();
    [] &str => Option<PathBuf>, |text| text.into();
}
