//! What a caller tells the validator: whose arguments these are, and where variables come from.

use crate::Value;

/// Looks up an environment variable.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// The [`Environment`] of this process.
pub fn process_environment(name: &str) -> Option<Vec<u8>> {
    std::env::var_os(name).map(std::ffi::OsString::into_encoded_bytes)
}

/// Whose arguments these are.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A task that is being run.
    Task,
    /// A task in the documentation: templates and fallbacks are taken on trust.
    Example,
    /// A filter or test, whose arguments are already typed: no conversion changes a value's shape.
    Call,
}

/// How to validate.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// The plugin's name as the user spelled it, for messages.
    pub name: &'a str,
    /// What messages call the plugin, such as `module`.
    pub kind: &'a str,
    /// The variables for fallbacks and for expanding paths.
    pub env: Environment<'a>,
    /// Whose arguments these are.
    pub mode: Mode,
    /// Whether options that the spec lacks are accepted.
    pub ignore_unknown: bool,
}

impl Rules<'_> {
    /// The rules for a task in the documentation.
    pub const EXAMPLE: Self = Self {
        name: "",
        kind: "module",
        env: &|_| None,
        mode: Mode::Example,
        ignore_unknown: false,
    };
}

/// Whether the value is text with Jinja in it.
pub fn is_template(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| text.contains("{{") || text.contains("{%"))
}

impl Mode {
    /// Whether the value is accepted unchecked, as a template in an example is.
    pub(super) fn trusts(self, value: &Value) -> bool {
        self == Self::Example && is_template(value)
    }
}
