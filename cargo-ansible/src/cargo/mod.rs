//! Compiling the author's crate with Cargo.

mod build;
mod config;
mod elf;
mod rustflags;
mod target;

pub use build::{debug, missing_linker, release};
pub use elf::needs_loader;
pub use target::Target;
