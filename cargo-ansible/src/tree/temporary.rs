//! Temporary files and folders, named so that a later build can tell them from anyone else's.

use std::fs;
use std::path::Path;

use ansible_module_core::{ErrorContext, Result};

const PREFIX: &str = ".cargo-ansible.";
const RANDOM_LENGTH: usize = 12;
const SUFFIX: &str = ".tmp";

pub fn builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(PREFIX)
        .rand_bytes(RANDOM_LENGTH)
        .suffix(SUFFIX);
    builder
}

/// Removes those that a killed build has left in `folder`.
pub fn sweep(folder: &Path) -> Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.file_name().to_str().is_some_and(is_temporary) {
            continue;
        }
        let path = entry.path();
        let removed = if entry.file_type()?.is_dir() {
            fs::remove_dir_all(&path)
        } else {
            fs::remove_file(&path)
        };
        removed.with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(())
}

fn is_temporary(name: &str) -> bool {
    let random = name.strip_prefix(PREFIX).unwrap_or_default();
    let random = random.strip_suffix(SUFFIX).unwrap_or_default();
    random.len() == RANDOM_LENGTH && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
