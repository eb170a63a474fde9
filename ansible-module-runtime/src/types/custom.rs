use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use super::scalars::{scalar, text};
use super::{ArgType, Mismatch};
use crate::spec::Kind;
use crate::spec::declaration::TypeDecl;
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

    fn from_arg(value: Value) -> Result<Self, Mismatch> {
        T::from_base(T::Base::from_arg(value)?).map_err(|error| {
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

    fn from_arg(value: Value) -> Result<Self, Mismatch> {
        parse(value).map(Self)
    }

    fn to_arg(&self) -> Value {
        self.0.to_string().into()
    }
}

fn parse<T: FromStr<Err: Display>>(value: Value) -> Result<T, Mismatch> {
    text(value)?.parse().map_err(Mismatch::invalid)
}

macro_rules! addresses {
    ($($ty:ty),*) => {$(
        scalar!($ty, TypeDecl::of(Kind::Str), |value| parse(value), |address| address.to_string().into());
    )*};
}

addresses!(IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr);
