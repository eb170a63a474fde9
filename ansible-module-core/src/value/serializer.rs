//! Any serde type as a [`Value`], in the shape that it would have in JSON.
//!
//! Written by hand, since `serde_json::to_value` loses the order of keys, `NaN` and large integers.

use serde_core::Serialize;
use serde_core::ser::{self, Error as _};

use super::{Dict, Value};

type Error = serde_core::de::value::Error;
type Converted = Result<Value, Error>;

/// The serde serializer whose output is a [`Value`].
pub struct Serializer;

impl ser::Serializer for Serializer {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = ListBuilder;
    type SerializeTuple = ListBuilder;
    type SerializeTupleStruct = ListBuilder;
    type SerializeTupleVariant = ListBuilder;
    type SerializeMap = DictBuilder;
    type SerializeStruct = DictBuilder;
    type SerializeStructVariant = DictBuilder;

    fn serialize_bool(self, value: bool) -> Converted {
        Ok(value.into())
    }

    fn serialize_str(self, value: &str) -> Converted {
        Ok(value.into())
    }

    fn serialize_f32(self, value: f32) -> Converted {
        Ok(value.into())
    }

    fn serialize_f64(self, value: f64) -> Converted {
        Ok(value.into())
    }

    fn serialize_i8(self, value: i8) -> Converted {
        Ok(value.into())
    }

    fn serialize_i16(self, value: i16) -> Converted {
        Ok(value.into())
    }

    fn serialize_i32(self, value: i32) -> Converted {
        Ok(value.into())
    }

    fn serialize_i64(self, value: i64) -> Converted {
        Ok(value.into())
    }

    fn serialize_i128(self, value: i128) -> Converted {
        Ok(value.into())
    }

    fn serialize_u8(self, value: u8) -> Converted {
        Ok(value.into())
    }

    fn serialize_u16(self, value: u16) -> Converted {
        Ok(value.into())
    }

    fn serialize_u32(self, value: u32) -> Converted {
        Ok(value.into())
    }

    fn serialize_u64(self, value: u64) -> Converted {
        Ok(value.into())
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
        let value = value.serialize(self)?;
        Ok(inside_variant(Some(variant), value))
    }

    fn serialize_seq(self, _length: Option<usize>) -> Result<ListBuilder, Error> {
        Ok(ListBuilder::default())
    }

    fn serialize_tuple(self, _length: usize) -> Result<ListBuilder, Error> {
        Ok(ListBuilder::default())
    }

    fn serialize_tuple_struct(
        self,
        _name: &'static str,
        _length: usize,
    ) -> Result<ListBuilder, Error> {
        Ok(ListBuilder::default())
    }

    fn serialize_tuple_variant(
        self,
        _name: &'static str,
        _index: u32,
        variant: &'static str,
        _length: usize,
    ) -> Result<ListBuilder, Error> {
        Ok(ListBuilder {
            variant: Some(variant),
            ..ListBuilder::default()
        })
    }

    fn serialize_map(self, _length: Option<usize>) -> Result<DictBuilder, Error> {
        Ok(DictBuilder::default())
    }

    fn serialize_struct(self, _name: &'static str, _length: usize) -> Result<DictBuilder, Error> {
        Ok(DictBuilder::default())
    }

    fn serialize_struct_variant(
        self,
        _name: &'static str,
        _index: u32,
        variant: &'static str,
        _length: usize,
    ) -> Result<DictBuilder, Error> {
        Ok(DictBuilder {
            variant: Some(variant),
            ..DictBuilder::default()
        })
    }
}

/// The data of an enum variant goes under the variant's name, as in `{"Circle": 2}`.
fn inside_variant(variant: Option<&str>, value: Value) -> Value {
    match variant {
        Some(name) => Dict::new().with(name, value).into(),
        None => value,
    }
}

/// A list that is being filled.
#[derive(Default)]
pub struct ListBuilder {
    items: Vec<Value>,
    /// The enum variant that holds the list, if any.
    variant: Option<&'static str>,
}

impl ListBuilder {
    fn push<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
        self.items.push(item.serialize(Serializer)?);
        Ok(())
    }

    fn finish(self) -> Converted {
        Ok(inside_variant(self.variant, Value::List(self.items)))
    }
}

impl ser::SerializeSeq for ListBuilder {
    type Ok = Value;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
        self.push(item)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}

impl ser::SerializeTuple for ListBuilder {
    type Ok = Value;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
        self.push(item)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}

impl ser::SerializeTupleStruct for ListBuilder {
    type Ok = Value;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
        self.push(item)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}

impl ser::SerializeTupleVariant for ListBuilder {
    type Ok = Value;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
        self.push(item)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}

/// A mapping that is being filled.
#[derive(Default)]
pub struct DictBuilder {
    entries: Dict,
    /// The enum variant that holds the mapping, if any.
    variant: Option<&'static str>,
    /// serde passes a map's key and its value in two calls. The key waits here.
    next_key: String,
}

impl DictBuilder {
    fn insert<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), Error> {
        self.entries.insert(key, value.serialize(Serializer)?);
        Ok(())
    }

    fn finish(self) -> Converted {
        Ok(inside_variant(self.variant, Value::Dict(self.entries)))
    }
}

impl ser::SerializeStruct for DictBuilder {
    type Ok = Value;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.insert(key, value)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}

impl ser::SerializeStructVariant for DictBuilder {
    type Ok = Value;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.insert(key, value)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}

impl ser::SerializeMap for DictBuilder {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let key = key.serialize(Serializer)?;
        self.next_key = key.into_key().map_err(Error::custom)?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = std::mem::take(&mut self.next_key);
        self.insert(&key, value)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}
