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

mod attributes;
mod checksum;
mod diff;
mod directory;
mod file;
mod flags;
mod label;
mod link;
mod mode;
mod options;
mod outcome;
mod paths;
mod removal;
mod replacement;
mod staged;
mod validator;

use std::path::Path;

pub use checksum::{Algorithm, Checksum, digest};
pub use directory::Directory;
pub use file::File;
pub use link::Link;
pub use options::FileOptions;
pub use outcome::Outcome;
pub use removal::{remove, remove_tree};

use crate::{ErrorContext, Result};

/// A file's content, or `None` if there is no such file.
pub fn read(path: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
    let path = path.as_ref();
    read_regular(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_regular(path: &Path) -> Result<Option<Vec<u8>>> {
    let Some(metadata) = paths::unless_missing(path.metadata())? else {
        return Ok(None);
    };
    paths::require_regular(&metadata)?;
    Ok(Some(std::fs::read(path)?))
}
