//! What the macros write down about a property of a resource.

use crate::Value;

/// The settings of `#[property(..)]`.
#[derive(Clone, Copy)]
pub struct PropertyDecl {
    /// The server's name for it, if that is not the option's.
    pub server_name: Option<&'static str>,
    /// The server's name for it in answers, if that is yet another.
    pub read_as: Option<&'static str>,
    /// Whether the resource cannot be created without it.
    pub required_to_create: bool,
    /// Whether it cannot be changed once the resource exists.
    pub fixed: bool,
    /// Whether the server never tells it.
    pub write_only: bool,
    /// The author's test of whether two single values mean the same.
    pub compare: Option<fn(&Value, &Value) -> bool>,
}

impl PropertyDecl {
    /// A field without the attribute.
    pub const PLAIN: Self = Self {
        server_name: None,
        read_as: None,
        required_to_create: false,
        fixed: false,
        write_only: false,
        compare: None,
    };
}
