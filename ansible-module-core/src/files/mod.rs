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

mod acl;
mod attributes;
mod backup;
mod checksum;
mod content;
mod denial;
mod diff;
mod directory;
mod dry_run;
mod earlier;
mod entry;
mod file;
mod flags;
mod label;
mod link;
mod mode;
mod new_directories;
mod options;
mod other_writers;
mod outcome;
mod path_info;
mod paths;
mod pinned;
mod removal;
mod replacement;
mod request;
pub(crate) mod snapshot;
mod staged;
mod times;
mod tree;
mod trust;
mod update;
mod validator;
mod view;

pub use checksum::{Algorithm, Checksum, checksum};
pub use content::{CurrentContent, current_content, read};
pub use directory::Directory;
pub use file::File;
pub use link::Link;
pub use options::FileOptions;
pub use outcome::Outcome;
pub use path_info::PathInfo;
pub use removal::{remove, remove_tree};
pub use times::Timestamp;
