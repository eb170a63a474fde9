//! What a dry run knows of the changes that it has not made.

pub mod files;
pub mod memory;
