use std::io::Read;
use std::path::{Path, PathBuf};

use ansible_module_core::prelude::*;
use ansible_module_core::{ByteSize, Parsed};
use rayon::prelude::*;
use sha1::{Digest, Sha1};
use walkdir::{DirEntry, WalkDir};

/// List the files under a directory, with sizes and checksums.
///
/// Links are not followed. What cannot be read is left out, with a warning.
#[derive(ModuleArgs)]
#[module(name = "tree_info", read_only, examples = include_str!("tree_info.yml"))]
pub struct TreeInfo {
    /// Directory to search.
    path: PathBuf,
    /// Which files to list.
    #[arg(apply_defaults)]
    filters: Filters,
}

#[derive(ModuleArgs)]
struct Filters {
    /// Shell patterns, of which a file's name must match one.
    #[arg(default = ["*"])]
    patterns: Vec<Parsed<glob::Pattern>>,
    /// Smallest size, such as `10K`.
    #[arg(default = 0)]
    min_size: ByteSize,
    /// Largest size.
    max_size: Option<ByteSize>,
    /// Whether to list files whose name starts with a dot.
    #[arg(default = false)]
    hidden: bool,
}

#[derive(ModuleOutput)]
pub struct Tree {
    /// The files, in the order of their names within each directory.
    files: Vec<FileInfo>,
    /// Sum of their sizes, in bytes.
    total_size: u64,
}

#[derive(ModuleOutput)]
struct FileInfo {
    /// Path of the file.
    path: PathBuf,
    /// Size in bytes.
    size: u64,
    /// SHA-1 of the content, as M(ansible.builtin.find) gives it.
    checksum: String,
}

impl Module for TreeInfo {
    type Output = Tree;

    fn run(self, ctx: &mut Context) -> Result<Tree> {
        self.path
            .read_dir()
            .with_context(|| format!("cannot list {}", self.path.display()))?;
        let entries = Vec::from_iter(WalkDir::new(&self.path).sort_by_file_name());
        let found: Vec<_> = entries
            .into_par_iter()
            .map(|entry| self.filters.describe(&entry?))
            .collect();
        let files = Vec::from_iter(
            found
                .into_iter()
                .filter_map(|file| file.map_err(|error| ctx.warn(error)).ok()?),
        );
        Ok(Tree {
            total_size: files.iter().map(|file| file.size).sum(),
            files,
        })
    }
}

impl Filters {
    fn describe(&self, entry: &DirEntry) -> Result<Option<FileInfo>> {
        let name = entry.file_name().to_string_lossy();
        let is_named = (self.hidden || !name.starts_with('.'))
            && self.patterns.iter().any(|pattern| pattern.matches(&name));
        if !entry.file_type().is_file() || !is_named {
            return Ok(None);
        }
        let (path, size) = (entry.path(), entry.metadata()?.len());
        if size < self.min_size.get() || self.max_size.is_some_and(|largest| size > largest.get()) {
            return Ok(None);
        }
        let checksum = checksum(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(FileInfo {
            path: path.into(),
            size,
            checksum,
        }))
    }
}

fn checksum(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut buffer) =
        (std::fs::File::open(path)?, Sha1::new(), [0; 32 << 10]);
    loop {
        match file.read(&mut buffer)? {
            0 => {
                return Ok(hasher
                    .finalize()
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect());
            }
            length => hasher.update(&buffer[..length]),
        }
    }
}

#[cfg(test)]
mod tests {
    use ansible_module_core::testing::{Task, json};

    use super::TreeInfo;

    #[test]
    fn lists_what_the_filters_let_through() {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in [
            ("a.txt", "abc"),
            ("b.log", "abc"),
            (".c.txt", "abc"),
            ("d.txt", "too large"),
            ("e.txt", ""),
        ] {
            std::fs::write(folder.path().join(name), content).unwrap();
        }
        let args = json!({"path": folder.path(), "filters": {"patterns": "*.txt", "min_size": 1, "max_size": "5B"}});
        let result = Task::<TreeInfo>::new(args)
            .watch_dir(folder.path())
            .assert_idempotent();
        let file = json!({"path": folder.path().join("a.txt"), "size": 3, "checksum": "a9993e364706816aba3e25717850c26c9cd0d89d"});
        assert_eq!(result["files"], json!([file]));
        assert!(!result.changed());
    }
}
