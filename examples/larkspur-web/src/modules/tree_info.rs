//! A module that only reads, with nested options and results, and work on all cores.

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
#[module(name = "tree_info", read_only, sandbox, examples = include_str!("tree_info.yml"))]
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

        let entries: Vec<_> = WalkDir::new(&self.path)
            .sort_by_file_name()
            .into_iter()
            .collect();
        // Checksums take most of the time, so rayon spreads the files over all cores.
        let results: Vec<_> = entries
            .into_par_iter()
            .map(|entry| self.filters.describe(&entry?))
            .collect();

        let mut files = Vec::new();
        for result in results {
            match result {
                Ok(Some(file)) => files.push(file),
                Ok(None) => {}
                Err(error) => ctx.warn(error),
            }
        }
        let total_size = files.iter().map(|file| file.size).sum();
        Ok(Tree { files, total_size })
    }
}

impl Filters {
    /// Describes an entry, if it is a file that passes the filters.
    fn describe(&self, entry: &DirEntry) -> Result<Option<FileInfo>> {
        let name = entry.file_name().to_string_lossy();
        if !entry.file_type().is_file() || !self.accepts_name(&name) {
            return Ok(None);
        }
        let size = entry.metadata()?.len();
        if !self.accepts_size(size) {
            return Ok(None);
        }

        let path = entry.path();
        let checksum = checksum(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(FileInfo {
            path: path.into(),
            size,
            checksum,
        }))
    }

    fn accepts_name(&self, name: &str) -> bool {
        if name.starts_with('.') && !self.hidden {
            return false;
        }
        self.patterns.iter().any(|pattern| pattern.matches(name))
    }

    fn accepts_size(&self, size: u64) -> bool {
        let too_small = size < self.min_size.get();
        let too_large = self.max_size.is_some_and(|largest| size > largest.get());
        !too_small && !too_large
    }
}

fn checksum(path: &Path) -> Result<String> {
    let mut file = std::fs::File::open(path)?;
    let mut hasher = Sha1::new();
    let mut buffer = [0; 32 * 1024];
    loop {
        let length = file.read(&mut buffer)?;
        if length == 0 {
            break;
        }
        hasher.update(&buffer[..length]);
    }
    let digest = hasher.finalize();
    Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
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
