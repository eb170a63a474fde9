//! Conversions between [`Value`], Rust's types and serde.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde_core::{Serialize, Serializer};

use super::{Dict, Value, deserializer, json_reader};
use crate::{Error, Result};

/// A [`Value`] from JSON with Rust expressions in it, as serde_json's macro of this name makes one.
///
/// It goes through that macro, so keys are sorted and `NaN` becomes null. [`Dict::with`] keeps both.
///
/// ```
/// use ansible_module_core::json;
///
/// let port = 443;
/// assert_eq!(json!({"ports": [80, port]}).to_string(), r#"{"ports": [80, 443]}"#);
/// ```
#[macro_export]
macro_rules! json {
    ($($json:tt)+) => {
        $crate::Value::from($crate::__private::macros::serde_json::json!($($json)+))
    };
}

/// The same as `Into<Value>`, with a compiler's error that says how to convert what is not.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not convert to a `Value`",
    note = "convert an output struct, or anything else that is `Serialize`, with `Value::from_serialize(&..)?`",
    note = "to return the module's output from a task that fails, call `ctx.keep_output(&output)`",
    note = "for a `Secret`, call `.expose()` if the real value is meant"
)]
pub trait IntoValue: Into<Value> {}

#[diagnostic::do_not_recommend]
impl<T: Into<Value>> IntoValue for T {}

impl Value {
    /// Converts anything that serde can serialise.
    #[doc(alias = "to_value")]
    pub fn from_serialize<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        Ok(value.serialize(super::serializer::Serializer)?)
    }

    /// Converts to any type that serde can deserialise.
    ///
    /// An error names the place and the types, as in `at users[2].id: expected u32, found text`. It does not quote
    /// the value, which may be a secret.
    #[doc(alias = "from_value")]
    pub fn deserialize<T: serde_core::de::DeserializeOwned>(&self) -> Result<T> {
        Ok(deserializer::read(PhantomData, self)?)
    }
}

/// Parses JSON.
impl std::str::FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(json_reader::parse(text.as_bytes())?)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::BigInt(digits) => match digits.parse() {
                Ok(number) => serializer.serialize_i128(number),
                Err(_) => serializer.serialize_str(digits),
            },
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::String(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) => serializer.serialize_str(&String::from_utf8_lossy(bytes)),
            Self::List(items) => serializer.collect_seq(items),
            Self::Dict(dict) => dict.serialize(serializer),
        }
    }
}

impl Serialize for Dict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl From<serde_json::Value> for Value {
    fn from(value: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match value {
            Json::Null => Self::Null,
            Json::Bool(flag) => flag.into(),
            Json::Number(number) if number.is_f64() => number.as_f64().into(),
            Json::Number(number) => Self::from_digits(&number.to_string()),
            Json::String(text) => text.into(),
            Json::Array(items) => items.into(),
            Json::Object(entries) => Self::Dict(entries.into_iter().collect()),
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(number: $integer) -> Self {
                match i64::try_from(number) {
                    Ok(number) => Self::Int(number),
                    Err(_) => Self::BigInt(number.to_string()),
                }
            }
        }
    )*};
}

from_integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        // By way of its shortest digits, so that 0.1 does not become 0.10000000149.
        let digits = number.to_string();
        Self::Float(digits.parse().unwrap_or(f64::from(number)))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        Self::String(text.clone())
    }
}

impl From<Cow<'_, str>> for Value {
    fn from(text: Cow<'_, str>) -> Self {
        Self::String(text.into_owned())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<&Path> for Value {
    fn from(path: &Path) -> Self {
        Self::from_text_bytes(path.as_os_str().as_encoded_bytes().to_vec())
    }
}

impl From<PathBuf> for Value {
    fn from(path: PathBuf) -> Self {
        Self::from(path.as_path())
    }
}

impl From<Dict> for Value {
    fn from(dict: Dict) -> Self {
        Self::Dict(dict)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        match value {
            Some(value) => value.into(),
            None => Self::Null,
        }
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value> + Clone> From<&[T]> for Value {
    fn from(items: &[T]) -> Self {
        items.iter().cloned().collect()
    }
}

/// A list, in the set's order.
impl<T: Into<Value>> From<BTreeSet<T>> for Value {
    fn from(items: BTreeSet<T>) -> Self {
        items.into_iter().collect()
    }
}

/// A sorted list, so that equal sets give equal values and a diff shows no false change.
impl<T: Into<Value> + Ord, S> From<HashSet<T, S>> for Value {
    fn from(items: HashSet<T, S>) -> Self {
        let sorted: BTreeSet<T> = items.into_iter().collect();
        sorted.into()
    }
}

/// A mapping, in the map's order.
impl<K: Into<String>, V: Into<Value>> From<BTreeMap<K, V>> for Value {
    fn from(entries: BTreeMap<K, V>) -> Self {
        Self::Dict(entries.into_iter().collect())
    }
}

/// A mapping, sorted by key, so that it is the same in every run.
impl<K: Into<String> + Ord, V: Into<Value>, S> From<HashMap<K, V, S>> for Value {
    fn from(entries: HashMap<K, V, S>) -> Self {
        let sorted: BTreeMap<K, V> = entries.into_iter().collect();
        sorted.into()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
