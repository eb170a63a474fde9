//! Reading a module's result back into its output type, for an action that has called it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use super::{ArgType, FileContents, Mismatch, into_dict};
use crate::{Dict, Result, Value};

/// The reverse of [`OutputType`](super::OutputType). The derives implement it wherever the fields allow.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read back from a module's result",
    note = "give the output's fields types that own their data, such as `Vec<String>` for `&[&str]`"
)]
pub trait FromOutput: Sized {
    /// Takes what `to_output` has made.
    fn from_output(value: Value) -> Result<Self>;
}

/// For a type that is returned in the form in which a task would give it.
pub fn read_as_option<T: ArgType>(value: Value) -> Result<T> {
    Ok(T::from_arg(value, &FileContents::default())?)
}

macro_rules! same_as_option {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl FromOutput for $ty {
            fn from_output(value: Value) -> Result<Self> {
                read_as_option(value)
            }
        }
    )*};
}

same_as_option!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);
same_as_option!(bool, f32, f64, String, PathBuf, OsString, Value, Dict);
same_as_option!(IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr);

#[diagnostic::do_not_recommend]
impl FromOutput for &'static str {
    fn from_output(value: Value) -> Result<Self> {
        // Such a field holds a word, and an action's process ends with its task.
        Ok(String::from_output(value)?.leak())
    }
}

#[diagnostic::do_not_recommend]
impl FromOutput for serde_json::Value {
    fn from_output(value: Value) -> Result<Self> {
        Ok(serde_json::to_value(value)?)
    }
}

#[diagnostic::do_not_recommend]
impl FromOutput for () {
    fn from_output(_: Value) -> Result<Self> {
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromOutput> FromOutput for Option<T> {
    fn from_output(value: Value) -> Result<Self> {
        if value.is_null() {
            return Ok(None);
        }
        T::from_output(value).map(Some)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromOutput> FromOutput for Vec<T> {
    fn from_output(value: Value) -> Result<Self> {
        from_list(value)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromOutput + Ord> FromOutput for BTreeSet<T> {
    fn from_output(value: Value) -> Result<Self> {
        from_list(value)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromOutput> FromOutput for BTreeMap<String, T> {
    fn from_output(value: Value) -> Result<Self> {
        from_mapping(value)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromOutput, S: BuildHasher + Default> FromOutput for HashMap<String, T, S> {
    fn from_output(value: Value) -> Result<Self> {
        from_mapping(value)
    }
}

fn from_list<T: FromOutput, C: FromIterator<T>>(value: Value) -> Result<C> {
    let Value::List(items) = value else {
        return Err(Mismatch::new("must be a list").into());
    };
    items.into_iter().map(T::from_output).collect()
}

fn from_mapping<T: FromOutput, C: FromIterator<(String, T)>>(value: Value) -> Result<C> {
    into_dict(value)?
        .into_iter()
        .map(|(key, item)| Ok((key, T::from_output(item)?)))
        .collect()
}
