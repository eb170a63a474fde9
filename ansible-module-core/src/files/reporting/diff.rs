//! The diffs that `--diff` shows for files, directories and links.

use std::path::Path;

use crate::files::disk::entry::Content;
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

/// A change that is told in one line.
pub fn summary(path: &Path, what: &str) -> Dict {
    Dict::new().with("prepared", format!("{}: {what}\n", path.display()))
}

/// A change of content. For a large or binary file it gives only the sizes.
pub fn content(path: &Path, old: Option<&Content>, new: &Content) -> Result<Dict> {
    let nothing = Content::Bytes(Default::default());
    let old = old.unwrap_or(&nothing);
    let (Some(old_size), Some(new_size)) = (old.size(), new.size()) else {
        return Ok(summary(path, "new content"));
    };

    let before = old.start(MAX_SIZE as u64 + 1)?;
    let after = new.start(MAX_SIZE as u64 + 1)?;
    let is_large = before.len() > MAX_SIZE || after.len() > MAX_SIZE;
    let is_binary = before.contains(&0) || after.contains(&0);
    if is_large || is_binary {
        let kind = if is_large { "large" } else { "binary" };
        let what = format!("{kind} content differs, {old_size} bytes before and {new_size} after");
        return Ok(summary(path, &what));
    }

    let before = Value::from_text_bytes(before);
    let after = Value::from_text_bytes(after);
    Ok(sides(path, "content", before, after))
}
