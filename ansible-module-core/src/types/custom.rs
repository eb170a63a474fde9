//! Options of the author's own types, and of types that are parsed from text.

use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use super::scalars::text;
use super::{ArgType, FileContents, Mismatch};
use crate::declaration::{Kind, TypeDecl};
use crate::{Result, Value};

/// Makes a type of your own usable as an option. Ansible sees the type that it is based on.
///
/// ```
/// use ansible_module_core::{CustomArg, prelude::*};
///
/// struct Percentage(u8);
///
/// impl CustomArg for Percentage {
///     type Base = u8;
///
///     fn from_base(number: u8) -> Result<Self> {
///         if number <= 100 { Ok(Self(number)) } else { Err(Error::msg("it is above 100")) }
///     }
///
///     fn to_base(&self) -> u8 {
///         self.0
///     }
/// }
/// ```
pub trait CustomArg: Sized {
    /// The type that the argument is validated as first.
    type Base: ArgType;

    /// Checks and converts. An error fails the task, with the option's name in front.
    fn from_base(base: Self::Base) -> Result<Self>;

    /// Converts back, for defaults and for actions that call a module.
    fn to_base(&self) -> Self::Base;
}

#[diagnostic::do_not_recommend]
impl<T: CustomArg> ArgType for T {
    const TYPE: TypeDecl = T::Base::TYPE;

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        let base = T::Base::from_arg(value, files)?;
        T::from_base(base).map_err(|error| {
            let mismatch = Mismatch::invalid(error);
            if Self::TYPE.holds_secret() {
                mismatch.without_detail()
            } else {
                mismatch
            }
        })
    }

    fn to_arg(&self) -> Value {
        self.to_base().to_arg()
    }
}

/// A string option, parsed with [`FromStr`]: `Parsed<url::Url>`, `Vec<Parsed<semver::Version>>`.
///
/// It dereferences to the parsed value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Parsed<T>(T);

impl<T> Parsed<T> {
    /// Wraps a value that is already parsed.
    pub fn new(value: T) -> Self {
        Self(value)
    }

    /// The parsed value.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> std::ops::Deref for Parsed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromStr<Err: Display> + Display> ArgType for Parsed<T> {
    const TYPE: TypeDecl = TypeDecl::of(Kind::Str);

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        parse(value).map(Self)
    }

    fn to_arg(&self) -> Value {
        self.0.to_string().into()
    }
}

fn parse<T: FromStr<Err: Display>>(value: Value) -> Result<T, Mismatch> {
    text(value)?.parse().map_err(Mismatch::invalid)
}

macro_rules! address_options {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl ArgType for $ty {
            const TYPE: TypeDecl = TypeDecl::of(Kind::Str);

            fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
                parse(value)
            }

            fn to_arg(&self) -> Value {
                self.to_string().into()
            }
        }
    )*};
}

address_options!(IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr);
