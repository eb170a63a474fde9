//! The macros' warnings. A macro can raise one only by using something deprecated.

/// A `required_one_of`, and whether one of its options has a default.
pub struct RequiredOneOf<const HAS_DEFAULT: bool>;

impl RequiredOneOf<false> {
    /// Does not warn.
    pub const fn always_satisfied() {}
}

impl RequiredOneOf<true> {
    /// Warns.
    #[deprecated = "one of these options has a default, so this `required_one_of` can never fail; \
                    remove the default or the constraint, or write `#[module(allow(always_satisfied))]`"]
    pub const fn always_satisfied() {}
}

/// An option's name, and whether it suggests a credential.
pub struct OptionName<const IS_SUSPECT: bool>;

impl OptionName<false> {
    /// Does not warn.
    pub const fn credential() {}
}

impl OptionName<true> {
    /// Warns.
    #[deprecated = "this name looks like a credential; give it the type `Secret<..>`, \
                    or write `#[arg(no_log = false)]` if it may be logged"]
    pub const fn credential() {}
}

/// Warns of a plugin's setting on a struct of suboptions or of shared options.
#[deprecated = "this setting describes a whole plugin, and has no effect on a struct without `name`; \
                move it to the module's own struct"]
pub const fn setting_without_effect() {}
