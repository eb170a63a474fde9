//! Compiling the author's crate with Cargo, for this machine and for the hosts.

mod build;
mod elf;
mod machine;
mod missing;
mod plan;
mod profile;
mod target;
mod tools;

pub use build::{for_hosts, for_this_machine};
pub use machine::Machine;
pub use profile::Profile;
pub use target::Target;
