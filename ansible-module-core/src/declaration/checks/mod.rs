//! The compile-time checks that depend on types, which a macro cannot see.
//!
//! Generated code calls each one in a constant, with the span of the token that it is about.

mod constraints;
mod fields;
pub mod mentions;
mod neighbours;
mod outputs;
mod properties;
mod values;

pub use constraints::{any_has_default, flattened_field, mutually_exclusive, required_if};
pub use fields::{
    apply_defaults, credential_name, default, documented_keys, no_log, no_variant_with_fields,
    supported_type, variant_value,
};
pub use neighbours::{flatten, variant_options, variants_agree};
pub use outputs::{output_field, top_level_field, top_level_output};
pub use properties::{comparison, exact, if_missing, item_key, name_in_item, property, reference};
