//! A value that an attribute gives, as a constant.

use crate::{Dict, Value};

/// A default, a choice or a sample.
#[derive(Clone, Copy)]
pub enum Literal {
    /// `null`
    Null,
    /// `true`
    Bool(bool),
    /// `5`
    Int(i128),
    /// `1.5`
    Float(f64),
    /// `"text"`
    Str(&'static str),
    /// `[1, 2]`
    List(&'static [Literal]),
    /// `{"key": 1}`
    Dict(&'static [(&'static str, Literal)]),
    /// A Rust expression, whose type the compiler has checked.
    Computed(fn() -> Value),
}

impl Literal {
    /// The value at run time.
    pub fn to_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Int(number) => number.into(),
            Self::Float(number) => number.into(),
            Self::Str(text) => text.into(),
            Self::List(items) => items.iter().map(|item| item.to_value()).collect(),
            Self::Dict(entries) => {
                let mut dict = Dict::new();
                for (key, item) in entries {
                    dict.insert(*key, item.to_value());
                }
                dict.into()
            }
            Self::Computed(compute) => compute(),
        }
    }
}
