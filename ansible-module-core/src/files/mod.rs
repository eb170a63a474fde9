//! Bringing files, directories and links to a wanted state.
//!
//! Each `ensure` compares first, records `changed` and a diff, and alters nothing in a dry run.
//!
//! ```
//! use ansible_module_core::files::{File, FileOptions};
//! use ansible_module_core::prelude::*;
//!
//! fn install_rule(ctx: &mut Context, rule: &str) -> Result<()> {
//!     File::new("/etc/sudoers.d/deploy")
//!         .content(rule)
//!         .options(&FileOptions::new().mode("0440").owner("root"))
//!         .validate("visudo -cf %s")
//!         .ensure(ctx)?;
//!     Ok(())
//! }
//! ```

// Each folder uses only those above it.
mod formats;

mod disk;

mod reporting;

mod metadata;

mod replacing;

mod directory;
mod file;
mod link;
mod path_info;
mod reading;
mod removal;
mod update;

pub use directory::Directory;
pub(crate) use disk::snapshot;
pub use file::File;
pub use formats::checksum::{Algorithm, Checksum};
pub use link::Link;
pub use metadata::options::FileOptions;
pub use metadata::times::Timestamp;
pub use path_info::PathInfo;
pub use reading::{CurrentContent, checksum, current_content, read};
pub use removal::{remove, remove_tree};
pub use reporting::outcome::Outcome;
