//! Any serde type as a [`Value`], in the shape that it would have in JSON.

use serde::Serialize;
use serde::ser::{self, Error as _};

use super::{Dict, Value, python};

type Error = serde::de::value::Error;
type Converted = Result<Value, Error>;

pub struct Serializer;

macro_rules! scalars {
    ($($method:ident: $ty:ty),*) => {$(
        fn $method(self, value: $ty) -> Converted {
            Ok(value.into())
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($skipped:ty),* $(; $variant:ident)?) $length:ty => $empty:expr;)*) => {$(
        fn $method(self, $(_: $skipped,)* $($variant: &'static str,)? _: $length) -> Result<Compound, Error> {
            Ok(Compound { value: $empty, variant: None $(.or(Some($variant)))?, key: String::new() })
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    scalars!(serialize_bool: bool, serialize_f32: f32, serialize_f64: f64, serialize_str: &str);
    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    compounds! {
        serialize_seq() Option<usize> => Value::List(Vec::new());
        serialize_tuple() usize => Value::List(Vec::new());
        serialize_tuple_struct(&'static str) usize => Value::List(Vec::new());
        serialize_tuple_variant(&'static str, u32; variant) usize => Value::List(Vec::new());
        serialize_map() Option<usize> => Dict::new().into();
        serialize_struct(&'static str) usize => Dict::new().into();
        serialize_struct_variant(&'static str, u32; variant) usize => Dict::new().into();
    }

    fn serialize_u128(self, number: u128) -> Converted {
        Ok(Value::from_digits(&number.to_string()))
    }

    fn serialize_char(self, character: char) -> Converted {
        Ok(String::from(character).into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Converted {
        Ok(Value::from_text_bytes(bytes.into()))
    }

    fn serialize_none(self) -> Converted {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Converted {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Converted {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Converted {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Converted {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Converted {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Converted {
        Ok(Dict::new().with(variant, value.serialize(self)?).into())
    }
}

/// A list or mapping that is being filled.
pub struct Compound {
    value: Value,
    /// The enum variant that holds it, and the key of the entry that comes next.
    variant: Option<&'static str>,
    key: String,
}

impl Compound {
    fn add(&mut self, key: &str, item: Converted) -> Result<(), Error> {
        match &mut self.value {
            Value::Dict(dict) => drop(dict.insert(key, item?)),
            Value::List(items) => items.push(item?),
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Converted {
        Ok(match self.variant {
            Some(variant) => Dict::new().with(variant, self.value).into(),
            None => self.value,
        })
    }
}

macro_rules! compound {
    ($($trait:ident::$method:ident($($key:ident)?)),*) => {$(
        impl ser::$trait for Compound {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? item: &T) -> Result<(), Error> {
                self.add([$($key,)? ""][0], item.serialize(Serializer))
            }

            fn end(self) -> Converted {
                self.finish()
            }
        }
    )*};
}

compound! {
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(key),
    SerializeStructVariant::serialize_field(key)
}

impl ser::SerializeMap for Compound {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.key = match key.serialize(Serializer)? {
            Value::String(text) => text,
            key @ (Value::List(_) | Value::Dict(_)) => {
                return Err(Error::custom(format!(
                    "a {} cannot be a key",
                    python::type_name(&key)
                )));
            }
            scalar => scalar.to_string(),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
        let key = std::mem::take(&mut self.key);
        self.add(&key, item.serialize(Serializer))
    }

    fn end(self) -> Converted {
        self.finish()
    }
}
