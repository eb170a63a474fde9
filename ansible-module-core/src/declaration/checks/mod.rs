//! The compile-time checks that depend on types, which a macro cannot see.
//!
//! Generated code calls each one in a constant, with the span of the token that it is about.

mod constraints;
mod fields;
mod flatten;
pub mod mentions;
mod values;

pub use constraints::{any_has_default, flattened_field, mutually_exclusive, required_if};
pub use fields::{apply_defaults, credential_name, default, no_log, supported_type};
pub use flatten::flatten;
