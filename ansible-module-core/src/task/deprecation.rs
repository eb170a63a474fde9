//! [`Deprecation`], a warning that something which a task uses is going away.

use std::fmt::Display;

use crate::spec::Removal;

/// A deprecation warning, for [`Context::deprecate_with`](crate::Context::deprecate_with).
///
/// ```
/// use ansible_module_core::{Context, Deprecation};
///
/// fn warn_of_tokens(ctx: &mut Context) {
///     let deprecation = Deprecation::in_version("Tokens of version 1 are deprecated.", "3.0.0")
///         .collection("acme.auth")
///         .help("Make a new one with acme.auth.token.");
///     ctx.deprecate_with(deprecation);
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Deprecation {
    pub(super) text: String,
    pub(super) removal: Removal,
}

impl Deprecation {
    /// For something that goes away in this `version` of the collection.
    pub fn in_version(text: impl Display, version: &str) -> Self {
        let removal = Removal {
            version: Some(version.into()),
            ..Removal::default()
        };
        let text = text.to_string();
        Self { text, removal }
    }

    /// For something that goes away after this `date`, such as `2030-01-31`.
    pub fn after(text: impl Display, date: &str) -> Self {
        let removal = Removal {
            date: Some(date.into()),
            ..Removal::default()
        };
        let text = text.to_string();
        Self { text, removal }
    }

    /// Names the collection that it goes from, as `namespace.name`, if that is not the plugin's own.
    pub fn collection(mut self, name: &str) -> Self {
        self.removal.collection = Some(name.into());
        self
    }

    /// Says what to do about it. It follows the text, since a result has no documented key for it.
    pub fn help(mut self, advice: impl Display) -> Self {
        self.text = format!("{} {advice}", self.text);
        self
    }
}
