//! `Option`, lists, sets and mappings as options.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::BuildHasher;

use super::{ArgType, FileContents, Mismatch, into_dict};
use crate::declaration::{Kind, TypeDecl};
use crate::validate::item::{Position, as_key};
use crate::{Dict, Value};

#[diagnostic::do_not_recommend]
impl<T: ArgType> ArgType for Option<T> {
    const TYPE: TypeDecl = TypeDecl {
        optional: true,
        ..T::TYPE
    };

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        if value.is_null() {
            return Ok(None);
        }
        T::from_arg(value, files).map(Some)
    }

    fn to_arg(&self) -> Value {
        match self {
            Some(value) => value.to_arg(),
            None => Value::Null,
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: ArgType> ArgType for Vec<T> {
    const TYPE: TypeDecl = TypeDecl::container(Kind::List, &T::TYPE);

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        from_list(value, files)
    }

    fn to_arg(&self) -> Value {
        self.iter().map(T::to_arg).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<T: ArgType + Ord> ArgType for BTreeSet<T> {
    const TYPE: TypeDecl = TypeDecl {
        is_set: true,
        ..TypeDecl::container(Kind::List, &T::TYPE)
    };

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        from_list(value, files)
    }

    fn to_arg(&self) -> Value {
        self.iter().map(T::to_arg).collect()
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for Dict {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Dict);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        into_dict(value)
    }

    fn to_arg(&self) -> Value {
        self.clone().into()
    }
}

#[diagnostic::do_not_recommend]
impl<T: ArgType> ArgType for BTreeMap<String, T> {
    const TYPE: TypeDecl = TypeDecl::container(Kind::Dict, &T::TYPE);

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        from_dict(value, files)
    }

    fn to_arg(&self) -> Value {
        to_dict(self.iter())
    }
}

#[diagnostic::do_not_recommend]
impl<T: ArgType, S: BuildHasher + Default> ArgType for HashMap<String, T, S> {
    const TYPE: TypeDecl = TypeDecl::container(Kind::Dict, &T::TYPE);

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        from_dict(value, files)
    }

    fn to_arg(&self) -> Value {
        to_dict(self.iter())
    }
}

fn from_list<T: ArgType, C: FromIterator<T>>(
    value: Value,
    files: &FileContents,
) -> Result<C, Mismatch> {
    let Value::List(items) = value else {
        return Err(Mismatch::new("must be a list"));
    };
    items
        .into_iter()
        .enumerate()
        .map(|(index, item)| from_item(item, || Position::Index(index), files))
        .collect()
}

fn from_dict<T: ArgType, C: FromIterator<(String, T)>>(
    value: Value,
    files: &FileContents,
) -> Result<C, Mismatch> {
    into_dict(value)?
        .into_iter()
        .map(|(key, item)| {
            let converted = from_item(item, || Position::Entry(key.clone()), files)?;
            Ok((key, converted))
        })
        .collect()
}

/// Converts one item. If it holds suboptions, the error says which item it is.
fn from_item<T: ArgType>(
    item: Value,
    position: impl FnOnce() -> Position,
    files: &FileContents,
) -> Result<T, Mismatch> {
    if T::TYPE.innermost().options.is_none() {
        return T::from_arg(item, files);
    }
    // The conversion uses the item up.
    let key = key_of(&T::TYPE, &item);
    T::from_arg(item, files).map_err(|mismatch| mismatch.in_item(position(), key))
}

/// The key that validation would give the item: its `name`, or else its first required single
/// option that is no secret.
fn key_of(ty: &TypeDecl, item: &Value) -> Option<String> {
    if ty.secret {
        return None;
    }
    let block = ty.options?;
    let mut required = block.flat_fields();
    required.retain(|field| field.is_required());
    for field in block.option("name").into_iter().chain(required) {
        if !field.is_secret()
            && field.ty.content.is_none()
            && let Some(key) = as_key(field.name, &item[field.name])
        {
            return Some(key);
        }
    }
    None
}

fn to_dict<'a, T: ArgType + 'a>(entries: impl Iterator<Item = (&'a String, &'a T)>) -> Value {
    Value::Dict(entries.map(|(key, item)| (key, item.to_arg())).collect())
}
