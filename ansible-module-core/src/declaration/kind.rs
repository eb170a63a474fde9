//! Ansible's names for the types of options and results.

/// Ansible's option types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Str,
    Bool,
    Int,
    Float,
    List,
    Dict,
    Path,
    Raw,
    Json,
    JsonArg,
    Bytes,
    Bits,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Str => "str",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::List => "list",
            Self::Dict => "dict",
            Self::Path => "path",
            Self::Raw => "raw",
            Self::Json => "json",
            Self::JsonArg => "jsonarg",
            Self::Bytes => "bytes",
            Self::Bits => "bits",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        use Kind::*;
        [
            Str, Bool, Int, Float, List, Dict, Path, Raw, Json, JsonArg, Bytes, Bits,
        ]
        .into_iter()
        .find(|kind| kind.name() == name)
    }
}
