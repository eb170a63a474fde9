//! One run of a plugin: what Ansible said about it, what it may do, and what it reports.

mod context;
pub mod controller_files;
pub mod panic;
mod permit;
pub mod report;
pub mod run;
mod scratch;
pub mod settings;
mod syslog;

pub use context::{Change, Context};
pub use permit::Permit;
