//! Two contracts inside this project. Neither is for authors, and any release may change both.

pub mod macros;
pub mod tool;
