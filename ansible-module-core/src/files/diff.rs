//! The diffs that `--diff` shows for files, directories and links.

use std::fs::{self, Metadata};
use std::io::Read;
use std::path::Path;

use crate::{Dict, Result, Value};

/// Ansible's own limit for the files that it shows a diff of.
const MAX_SIZE: usize = 104_448;

/// Both sides of one aspect of `path`, such as its content.
pub fn sides(path: &Path, aspect: &str, before: impl Into<Value>, after: impl Into<Value>) -> Dict {
    let header = format!("{} ({aspect})", path.display());
    Dict::new()
        .with("before_header", &header)
        .with("after_header", header)
        .with("before", before)
        .with("after", after)
}

/// A change of what is at `path`, such as from `absent` to `directory`.
pub fn state(path: &Path, before: &str, after: &str) -> Dict {
    sides(path, "state", format!("{before}\n"), format!("{after}\n"))
}

/// A change of content. For a large or binary file it gives only the sizes.
pub fn content(path: &Path, existing: Option<&Metadata>, after: &[u8]) -> Result<Dict> {
    let mut before = Vec::new();
    let mut old_size = 0;
    if let Some(metadata) = existing {
        old_size = metadata.len();
        let file = fs::File::open(path)?;
        file.take(MAX_SIZE as u64 + 1).read_to_end(&mut before)?;
    }

    let is_large = before.len() > MAX_SIZE || after.len() > MAX_SIZE;
    let is_binary = before.contains(&0) || after.contains(&0);
    if is_large || is_binary {
        let kind = if is_large { "large" } else { "binary" };
        let summary = format!(
            "{}: {kind} content differs, {old_size} bytes before and {} after\n",
            path.display(),
            after.len()
        );
        return Ok(Dict::new().with("prepared", summary));
    }

    let before = Value::from_text_bytes(before);
    let after = Value::from_text_bytes(after.to_vec());
    Ok(sides(path, "content", before, after))
}

/// What [`state`] calls an entry.
pub fn kind(metadata: &Metadata) -> &'static str {
    if metadata.is_dir() {
        "directory"
    } else if metadata.is_symlink() {
        "link"
    } else {
        "file"
    }
}
