//! Bringing a Python spec to what the derive can declare, as near to its behaviour as possible.
//!
//! Every change gives a note. `raw` works on the JSON before it is read as a spec, and `option` on
//! each option afterwards.

mod option;
mod raw;
mod values;

pub use option::repair;
pub use raw::{CONSTRAINTS, NOTES, remove_inexpressible};
pub use values::{can_take, converted, is_date};
