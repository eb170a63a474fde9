//! [`Key`], which tells the objects of one kind apart.

use std::hash::Hash;

use super::data::reading::as_option;
use crate::declaration::FieldDecl;
use crate::types::codec::codec;
use crate::types::{ArgType, FileContents, Mismatch};
use crate::{Dict, Result, Value};

/// What tells the objects of one kind apart. It shows in diffs, errors and results, so it is no secret.
///
/// You do not implement it. A key is one of these:
///
/// - any type that an option can have, such as `String`, `u32` or a struct that derives `ModuleArgs`;
/// - a tuple of two or three of those, such as `(vhost, user)`;
/// - `()`, for a server's one set of settings.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the key of a resource",
    note = "use `String`, `()`, a tuple, or another type of option that has `Clone`, `Eq` and `Hash`",
    note = "for a type of your own, implement `CustomArg`; see \"Resources\" in CHANGELOG.md"
)]
pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {
    #[doc(hidden)]
    const SHAPE: KeyShape;

    /// The key as a task would write it. That is a list for a tuple, and null for `()`.
    #[doc(hidden)]
    fn to_option(&self) -> Value;

    #[doc(hidden)]
    fn from_option(value: Value) -> Result<Self, Mismatch>;
}

#[expect(clippy::large_enum_variant, reason = "it is only ever a constant")]
pub enum KeyShape {
    Empty,
    /// The part of a field's declaration that this type decides.
    Option(FieldDecl),
    Tuple,
}

#[diagnostic::do_not_recommend]
impl<T: ArgType + Clone + Eq + Hash + Send + Sync + 'static> Key for T {
    const SHAPE: KeyShape = KeyShape::Option(codec::<T>().typed);

    fn to_option(&self) -> Value {
        self.to_arg()
    }

    fn from_option(value: Value) -> Result<Self, Mismatch> {
        // A server may have a number where the key is text, or the reverse.
        let value = match T::TYPE.options {
            Some(_) => value,
            None => as_option(&T::TYPE, &value),
        };
        T::from_arg(value, &FileContents::default())
    }
}

impl Key for () {
    const SHAPE: KeyShape = KeyShape::Empty;

    fn to_option(&self) -> Value {
        Value::Null
    }

    fn from_option(_: Value) -> Result<Self, Mismatch> {
        Ok(())
    }
}

impl<A: Key, B: Key> Key for (A, B) {
    const SHAPE: KeyShape = KeyShape::Tuple;

    fn to_option(&self) -> Value {
        vec![self.0.to_option(), self.1.to_option()].into()
    }

    fn from_option(list: Value) -> Result<Self, Mismatch> {
        Ok((nth(&list, 0)?, nth(&list, 1)?))
    }
}

impl<A: Key, B: Key, C: Key> Key for (A, B, C) {
    const SHAPE: KeyShape = KeyShape::Tuple;

    fn to_option(&self) -> Value {
        vec![self.0.to_option(), self.1.to_option(), self.2.to_option()].into()
    }

    fn from_option(list: Value) -> Result<Self, Mismatch> {
        Ok((nth(&list, 0)?, nth(&list, 1)?, nth(&list, 2)?))
    }
}

fn nth<K: Key>(list: &Value, index: usize) -> Result<K, Mismatch> {
    K::from_option(list.items().get(index).cloned().unwrap_or_default())
}

/// A tuple's items, a struct's fields, or else the key itself.
pub fn parts<K: Key>(key: &K) -> Vec<Value> {
    let value = key.to_option();
    match K::SHAPE {
        KeyShape::Empty => Vec::new(),
        KeyShape::Tuple => value.items().to_vec(),
        KeyShape::Option(typed) => match typed.ty.options {
            Some(declared) => {
                let fields = declared.flat_fields();
                fields
                    .iter()
                    .map(|field| value[field.name].clone())
                    .collect()
            }
            None => vec![value],
        },
    }
}

/// The reverse of [`parts`].
pub fn from_parts<K: Key>(mut parts: Vec<Value>) -> Result<K> {
    let value = match K::SHAPE {
        KeyShape::Empty | KeyShape::Tuple => parts.into(),
        KeyShape::Option(typed) => match typed.ty.options {
            Some(declared) => {
                let mut options = Dict::new();
                for (field, part) in declared.flat_fields().into_iter().zip(&parts) {
                    options.insert(field.name, as_option(&field.ty, part));
                }
                options.into()
            }
            None => parts.pop().unwrap_or_default(),
        },
    };
    Ok(K::from_option(value)?)
}

/// The key as people read it, with a slash between its parts.
pub fn text(key: &impl Key) -> String {
    let texts: Vec<String> = parts(key).iter().map(part_text).collect();
    texts.join("/")
}

pub fn part_text(part: &Value) -> String {
    match part.as_str() {
        Some(text) => text.to_owned(),
        None => part.to_string(),
    }
}

/// The same text for two keys that a server may take for one, by trimming them or by ignoring case.
pub fn folded(key: &impl Key) -> String {
    let mut texts = Vec::new();
    for part in parts(key) {
        texts.push(part_text(&part).trim().to_lowercase());
    }
    texts.join("/")
}

/// Whether a part has only spaces and dots, which cannot stand in an address.
pub fn has_blank_part(key: &impl Key) -> bool {
    let is_blank = |part: &Value| part_text(part).trim().chars().all(|letter| letter == '.');
    parts(key).iter().any(is_blank)
}
