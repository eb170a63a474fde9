use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::BuildHasher;

use super::field::into_dict;
use super::scalars::scalar;
use super::{ArgType, Mismatch};
use crate::spec::Kind;
use crate::spec::declaration::TypeDecl;
use crate::{Dict, Value};

scalar!(
    Dict,
    TypeDecl::of(Kind::Dict),
    |value| into_dict(value),
    |dict| dict.clone().into()
);

#[diagnostic::do_not_recommend]
impl<T: ArgType> ArgType for Option<T> {
    const TYPE: TypeDecl = TypeDecl {
        optional: true,
        ..T::TYPE
    };

    fn from_arg(value: Value) -> Result<Self, Mismatch> {
        if value.is_null() {
            Ok(None)
        } else {
            T::from_arg(value).map(Some)
        }
    }

    fn to_arg(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_arg)
    }
}

macro_rules! collection {
    ([$($generics:tt)*] $ty:ty, $kind:ident, $from:ident, $to:ident) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> ArgType for $ty {
            const TYPE: TypeDecl = TypeDecl { item: Some(&T::TYPE), ..TypeDecl::of(Kind::$kind) };

            fn from_arg(value: Value) -> Result<Self, Mismatch> {
                $from(value)
            }

            fn to_arg(&self) -> Value {
                $to(self)
            }
        }
    };
}

collection!([T: ArgType] Vec<T>, List, from_list, to_list);
collection!([T: ArgType + Ord] BTreeSet<T>, List, from_list, to_list);
collection!([T: ArgType] BTreeMap<String, T>, Dict, from_dict, to_dict);
collection!([T: ArgType, S: BuildHasher + Default] HashMap<String, T, S>, Dict, from_dict, to_dict);

fn from_list<T: ArgType, C: FromIterator<T>>(value: Value) -> Result<C, Mismatch> {
    match value {
        Value::List(items) => items.into_iter().map(T::from_arg).collect(),
        _ => Err(Mismatch::new("must be a list", None)),
    }
}

fn to_list<'a, T: ArgType + 'a>(items: impl IntoIterator<Item = &'a T>) -> Value {
    items.into_iter().map(T::to_arg).collect()
}

fn from_dict<T: ArgType, C: FromIterator<(String, T)>>(value: Value) -> Result<C, Mismatch> {
    into_dict(value)?
        .into_iter()
        .map(|(key, item)| Ok((key, T::from_arg(item)?)))
        .collect()
}

fn to_dict<'a, T: ArgType + 'a>(entries: impl IntoIterator<Item = (&'a String, &'a T)>) -> Value {
    Value::Dict(
        entries
            .into_iter()
            .map(|(key, item)| (key, item.to_arg()))
            .collect(),
    )
}
