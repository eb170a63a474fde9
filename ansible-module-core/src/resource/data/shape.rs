//! The shapes that a property can have, which decide how it is compared and merged.

use crate::declaration::{Kind, StructDecl, TypeDecl};
use crate::{Dict, Value};

pub enum Shape {
    /// Suboptions. Each is a property of its own.
    Block(&'static StructDecl),
    /// A mapping with values of this type. Its keys are merged.
    Map(&'static TypeDecl),
    /// A `Dict`. Its keys are merged at every depth, and null removes one.
    FreeForm,
    /// Members of this type, in no order.
    Set(&'static TypeDecl),
    /// Items of this type, in order. It is replaced whole.
    List(&'static TypeDecl),
    Single,
}

impl Shape {
    pub fn of(ty: &TypeDecl) -> Self {
        match (ty.kind, ty.item, ty.options) {
            (_, _, Some(declared)) => Self::Block(declared),
            (Kind::Dict, Some(item), _) => Self::Map(item),
            (Kind::Dict, None, _) => Self::FreeForm,
            (_, Some(item), _) if ty.is_set => Self::Set(item),
            (_, Some(item), _) => Self::List(item),
            (_, None, _) => Self::Single,
        }
    }
}

/// The empty string, with which a task asks for no value.
pub fn is_empty_text(value: &Value) -> bool {
    value.as_str() == Some("")
}

/// Whether there is no value. A server may say that in either way.
pub fn is_blank(value: &Value) -> bool {
    value.is_null() || is_empty_text(value)
}

/// Whether there is no value, or a list or a mapping with nothing in it.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::List(items) => items.is_empty(),
        Value::Dict(entries) => entries.values().all(is_empty),
        _ => is_blank(value),
    }
}

/// Whether it is empty, false or 0. A server that leaves such a value out has lost nothing.
pub fn is_zero(value: &Value) -> bool {
    is_empty(value) || value.as_bool() == Some(false) || value.as_f64() == Some(0.0)
}

/// Whether the value is a `Clearable::Cleared`.
pub fn is_cleared(ty: &TypeDecl, value: &Value) -> bool {
    ty.clearable && is_empty_text(value)
}

/// A mapping that is not there has no entries.
pub fn entries(value: &Value) -> Dict {
    value.as_dict().cloned().unwrap_or_default()
}
