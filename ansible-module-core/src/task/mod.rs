//! One run of a plugin: what Ansible said about it, what it may do, and what it reports.

pub mod backoff;
mod change;
#[cfg_attr(not(feature = "files"), allow(dead_code))]
pub mod claims;
mod context;
pub mod controller_files;
mod deprecation;
mod diff;
mod dropped;
pub mod hiding;
mod known_secrets;
mod old_secrets;
pub mod panic;
pub mod permit;
pub mod report;
mod result_values;
pub mod run;
pub mod sandbox;
mod scratch;
#[cfg(feature = "session")]
pub mod session;
pub mod settings;
mod shorten;
mod stored_secrets;
mod syslog;
mod to_report;
pub mod trace;
pub mod turn;

pub use change::Change;
pub use context::Context;
pub use deprecation::Deprecation;
pub use permit::{Permit, Version};
