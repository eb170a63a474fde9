//! Ansible's names for the types of options and results.

/// Ansible's option types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Text.
    Str,
    /// A boolean.
    Bool,
    /// An integer.
    Int,
    /// A floating-point number.
    Float,
    /// A list.
    List,
    /// A mapping.
    Dict,
    /// Text in which `~` and variables are expanded.
    Path,
    /// Anything, unconverted.
    Raw,
    /// JSON text.
    Json,
    /// Another name for `Json`.
    JsonArg,
    /// A number of bytes, which may have a unit.
    Bytes,
    /// A number of bits, which may have a unit.
    Bits,
}

impl Kind {
    const ALL: [Self; 12] = [
        Self::Str,
        Self::Bool,
        Self::Int,
        Self::Float,
        Self::List,
        Self::Dict,
        Self::Path,
        Self::Raw,
        Self::Json,
        Self::JsonArg,
        Self::Bytes,
        Self::Bits,
    ];

    /// Its name in an `argument_spec`.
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

    /// The type with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}
