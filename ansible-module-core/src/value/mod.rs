//! Free-form data as Ansible passes it, and its text forms.

pub mod base64;
mod convert;
mod deserialize;
mod deserializer;
mod dict;
pub mod escape;
pub mod json_reader;
mod json_writer;
pub mod python;
pub mod python_literal;
mod serializer;
mod unfit;
pub mod yaml;

use std::borrow::Cow;

pub use convert::IntoValue;
pub use dict::Dict;

/// The deepest nesting that any parser accepts.
pub const MAX_DEPTH: usize = 128;

/// Any value that a playbook can hold. As an option it has Ansible's type `raw`.
///
/// Unlike `serde_json::Value` it keeps the order of keys, every digit of an integer, `NaN` and the
/// infinities, and text that is not UTF-8. It displays as JSON.
///
/// ```
/// use ansible_module_core::Value;
///
/// let value: Value = r#"{"ports": [80, 443]}"#.parse()?;
/// assert_eq!(value["ports"][1].as_i64(), Some(443));
/// assert!(value["missing"].is_null());
/// # Ok::<(), ansible_module_core::Error>(())
/// ```
///
/// To compare it with text, write `"web" == value` or `value == "web".into()`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// YAML's `null`, Python's `None`.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer that fits 64 signed bits.
    Int(i64),
    /// A larger integer. Displaying the value gives its digits, and parsing digits makes one.
    #[non_exhaustive]
    BigInt(String),
    /// A floating-point number.
    Float(f64),
    /// Text.
    String(String),
    /// Text that is not valid UTF-8, such as a Latin-1 file name.
    Bytes(Vec<u8>),
    /// A list.
    List(Vec<Value>),
    /// A mapping.
    Dict(Dict),
}

impl Value {
    /// Whether this is [`Value::Null`].
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The integer, if this is one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// The integer, if this is one that fits and is not negative.
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::Int(number) => u64::try_from(*number).ok(),
            Self::BigInt(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    /// The number, if this is one. A large integer is rounded.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::BigInt(digits) => digits.parse().ok(),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// The text, if this is valid text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// The entries, if this is a mapping.
    pub fn as_dict(&self) -> Option<&Dict> {
        match self {
            Self::Dict(dict) => Some(dict),
            _ => None,
        }
    }

    /// serde_json's name for [`as_list`](Self::as_list).
    pub fn as_array(&self) -> Option<&[Value]> {
        self.as_list()
    }

    /// serde_json's name for [`as_dict`](Self::as_dict).
    pub fn as_object(&self) -> Option<&Dict> {
        self.as_dict()
    }

    /// The value under a key, if this is a mapping that has it. Unlike `value[key]`, it tells null from missing.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_dict()?.get(key)
    }

    /// What a message calls it, in JSON's terms.
    pub(crate) fn json_type(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::BigInt(_) | Self::Float(_) => "a number",
            Self::String(_) | Self::Bytes(_) => "text",
            Self::List(_) => "a list",
            Self::Dict(_) => "an object",
        }
    }

    /// The bytes of any text, valid UTF-8 or not.
    pub(crate) fn text_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::String(text) => Some(text.as_bytes()),
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Any text, with U+FFFD in place of what is not UTF-8.
    pub(crate) fn lossy_text(&self) -> Option<Cow<'_, str>> {
        self.text_bytes().map(String::from_utf8_lossy)
    }

    /// Text, as [`Value::String`] if it is valid UTF-8 and as [`Value::Bytes`] if not.
    pub(crate) fn from_text_bytes(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::String(text),
            Err(error) => Self::Bytes(error.into_bytes()),
        }
    }

    /// An integer of any size, from decimal digits without leading zeros.
    pub(crate) fn from_digits(digits: &str) -> Self {
        match digits.parse() {
            Ok(number) => Self::Int(number),
            Err(_) => Self::BigInt(digits.to_owned()),
        }
    }

    /// This value as the key of a [`Dict`]. A scalar that is not text is spelt as in JSON.
    fn into_key(self) -> Result<String, String> {
        match self {
            Self::String(text) => Ok(text),
            Self::List(_) | Self::Dict(_) => {
                Err(format!("a {} cannot be a key", python::type_name(&self)))
            }
            scalar => Ok(scalar.to_string()),
        }
    }

    /// The items of a list, and none for anything else.
    pub(crate) fn items(&self) -> &[Value] {
        self.as_list().unwrap_or_default()
    }

    /// Visits everything that is neither a list nor a mapping.
    pub(crate) fn for_each_scalar(&self, visit: &mut dyn FnMut(&Value)) {
        match self {
            Self::List(items) => {
                for item in items {
                    item.for_each_scalar(visit);
                }
            }
            Self::Dict(dict) => {
                for (_, item) in dict {
                    item.for_each_scalar(visit);
                }
            }
            scalar => visit(scalar),
        }
    }
}

/// Gives null when this is no mapping or lacks the key.
impl std::ops::Index<&str> for Value {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        match self {
            Self::Dict(dict) => &dict[key],
            _ => &Value::Null,
        }
    }
}

/// Gives null when this is no list or is too short.
impl std::ops::Index<usize> for Value {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        self.items().get(index).unwrap_or(&Value::Null)
    }
}

// Text compares only from the left. With a second `PartialEq` on `Value` itself, the compiler
// could no longer infer the right side of `value == 1.into()`.
impl PartialEq<Value> for str {
    fn eq(&self, value: &Value) -> bool {
        value.as_str() == Some(self)
    }
}

impl PartialEq<Value> for &str {
    fn eq(&self, value: &Value) -> bool {
        value.as_str() == Some(*self)
    }
}

// A long list pays for the largest variant in every item.
const _: () = assert!(size_of::<Value>() <= 32);
