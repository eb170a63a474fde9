//! Conversions between [`Value`], Rust's types and serde.

use serde::{Serialize, Serializer};

use super::{Dict, Value, json_reader};
use crate::{Error, Result};

impl Value {
    /// Converts anything that serde can serialise.
    pub fn from_serialize<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        Ok(value.serialize(super::serializer::Serializer)?)
    }

    /// Converts to any type that serde can deserialise.
    pub fn deserialize<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_slice(&serde_json::to_vec(self)?)?)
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

macro_rules! from {
    ($($source:ty),* => |$value:ident| $converted:expr) => {$(
        impl From<$source> for Value {
            fn from($value: $source) -> Self {
                $converted
            }
        }
    )*};
}

from!(bool => |flag| Self::Bool(flag));
from!(i64 => |number| Self::Int(number));
from!(i8, i16, i32, u8, u16, u32 => |number| Self::Int(number.into()));
from!(u64, usize, isize, i128 => |number| {
    i64::try_from(number).map_or_else(|_| Self::BigInt(number.to_string()), Self::Int)
});
from!(f64 => |number| Self::Float(number));
// By way of its shortest digits, so that 0.1 stays 0.1.
from!(f32 => |number| Self::Float(number.to_string().parse().unwrap_or(number.into())));
from!(String => |text| Self::String(text));
from!(&String, &str => |text| Self::String(text.into()));
from!(&std::path::Path, std::path::PathBuf => |path| {
    Self::from_text_bytes(path.as_os_str().as_encoded_bytes().to_vec())
});
from!(Dict => |dict| Self::Dict(dict));

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
