//! A serde deserializer that reads a [`Value`] as serde_json would read its JSON.
//!
//! serde_json's own errors quote what they have found, which may be a secret that nobody has declared.

use serde_core::de::value::{MapAccessDeserializer, StrDeserializer};
use serde_core::de::{self, DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_core::forward_to_deserialize_any;

use super::unfit::Unfit;
use super::{Dict, Value};

/// Reads one value, which is what a failure is then about.
pub fn read<'de, S: DeserializeSeed<'de>>(seed: S, value: &Value) -> Result<S::Value, Unfit> {
    let outcome = seed.deserialize(Deserializer(value));
    outcome.map_err(|unfit| unfit.without_quotes_from(value))
}

struct Deserializer<'a>(&'a Value);

impl<'de> de::Deserializer<'de> for Deserializer<'_> {
    type Error = Unfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
        if let Some(number) = self.0.as_u64() {
            return visitor.visit_u64(number);
        }
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Int(number) => visitor.visit_i64(*number),
            Value::BigInt(digits) => match digits.parse::<i128>() {
                Ok(number) => visitor.visit_f64(number as f64),
                Err(_) => visitor.visit_str(digits),
            },
            Value::Float(number) => visitor.visit_f64(*number),
            Value::String(text) => visitor.visit_str(text),
            Value::Bytes(bytes) => visitor.visit_str(&String::from_utf8_lossy(bytes)),
            Value::List(items) => visit_list(items, visitor),
            Value::Dict(dict) => visitor.visit_map(Entries::new(dict)),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
        if let Value::BigInt(digits) = self.0
            && let Ok(number) = digits.parse()
        {
            return visitor.visit_i128(number);
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
        if let Value::BigInt(digits) = self.0
            && let Ok(number) = digits.parse()
        {
            return visitor.visit_u128(number);
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
        match self.0 {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Unfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Unfit> {
        match self.0 {
            Value::String(name) => visitor.visit_enum(StrDeserializer::new(name)),
            Value::Dict(dict) if dict.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(dict)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct identifier
    }
}

fn visit_list<'de, V: Visitor<'de>>(all: &[Value], visitor: V) -> Result<V::Value, Unfit> {
    let mut items = Items { all, taken: 0 };
    let list = visitor.visit_seq(&mut items)?;
    if items.taken < all.len() {
        let expected = format!("{} items", items.taken);
        return Err(Unfit::invalid_length(all.len(), &expected.as_str()));
    }
    Ok(list)
}

struct Items<'a> {
    all: &'a [Value],
    taken: usize,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Unfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Unfit> {
        let index = self.taken;
        let Some(item) = self.all.get(index) else {
            return Ok(None);
        };
        self.taken += 1;
        let item = read(seed, item).map_err(|unfit| unfit.in_item(index))?;
        Ok(Some(item))
    }
}

struct Entries<'a> {
    rest: <&'a Dict as IntoIterator>::IntoIter,
    /// The entry whose key has been read.
    current: Option<(&'a str, &'a Value)>,
}

impl<'a> Entries<'a> {
    fn new(dict: &'a Dict) -> Self {
        Self {
            rest: dict.into_iter(),
            current: None,
        }
    }
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Unfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Unfit> {
        self.current = self.rest.next();
        match self.current {
            Some((key, _)) => seed.deserialize(Key(key)).map(Some),
            None => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Unfit> {
        let Some((key, value)) = self.current.take() else {
            return Err(Unfit::custom("a value was asked for before its key"));
        };
        read(seed, value).map_err(|unfit| unfit.in_entry(key))
    }
}

/// A key is text, even where it stands for a number or a boolean.
struct Key<'a>(&'a str);

macro_rules! parse_key {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
            match self.0.parse() {
                Ok(value) => Deserializer(&value).$method(visitor),
                Err(_) => visitor.visit_str(self.0),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Key<'_> {
    type Error = Unfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
        visitor.visit_str(self.0)
    }

    parse_key! {
        deserialize_bool deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unfit> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Unfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Unfit> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
