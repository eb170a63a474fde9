//! What the launcher carries from one task of a run to the next, sealed, so that it is in clear only in a module.

mod seal;
mod shelf;

#[cfg(feature = "session")]
pub use seal::KEY_LENGTH;
pub use seal::Seal;
pub use shelf::{SLOT_BYTES, Shelf, slot_name};
