//! Ansible's types that Rust has no counterpart for.

use super::scalars::text;
use super::{ArgType, FileContents, Mismatch};
use crate::Value;
use crate::declaration::{Kind, TypeDecl};

/// Defines a number of bytes or bits.
macro_rules! size {
    ($(#[$doc:meta])* $name:ident, $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u64);

        impl $name {
            /// A size of this many units.
            pub const fn new(count: u64) -> Self {
                Self(count)
            }

            /// The number of units.
            pub const fn get(self) -> u64 {
                self.0
            }
        }

        #[diagnostic::do_not_recommend]
        impl ArgType for $name {
            const TYPE: TypeDecl = TypeDecl {
                kind: Kind::$kind,
                ..u64::TYPE
            };

            fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
                u64::from_arg(value, files).map(Self)
            }

            fn to_arg(&self) -> Value {
                self.0.into()
            }
        }
    };
}

/// Defines a type of JSON text.
macro_rules! json {
    ($(#[$doc:meta])* $name:ident, $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name(String);

        impl $name {
            /// Wraps JSON text.
            pub fn new(text: impl Into<String>) -> Self {
                Self(text.into())
            }

            /// The text. As in Python, text from a playbook has not been checked to be JSON.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        #[diagnostic::do_not_recommend]
        impl ArgType for $name {
            const TYPE: TypeDecl = TypeDecl::of(Kind::$kind);

            fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
                text(value).map(Self)
            }

            fn to_arg(&self) -> Value {
                self.as_str().into()
            }
        }
    };
}

size! {
    /// Ansible's `bytes`: a number of bytes, which a playbook may write as `10`, `1K` or `1.5 MB`.
    ByteSize, Bytes
}
size! {
    /// Ansible's `bits`: a number of bits, which a playbook may write as `10` or `1Mb`.
    BitSize, Bits
}
json! {
    /// Ansible's `json`: JSON text, which a playbook may also write as a list or a mapping.
    JsonText, Json
}
json! {
    /// Ansible's `jsonarg`, which behaves as [`JsonText`].
    JsonArg, JsonArg
}
