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
