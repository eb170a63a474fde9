//! The author's roles, playbooks and other files, which go into the collection as they are.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ansible_module_core::{Error, ErrorContext, Result};
use walkdir::{DirEntry, WalkDir};

use crate::project::Project;
use crate::tree::{File, Tree, stays_inside};

const FOLDERS: [&str; 6] = [
    "roles",
    "playbooks",
    "plugins",
    "meta",
    "docs",
    "changelogs",
];
pub const SANITY_FOLDER: &str = "tests/sanity";
const FILE_PREFIXES: [&str; 4] = ["README", "LICENSE", "COPYING", "CHANGELOG"];

pub fn own_files(project: &Project) -> Result<Tree> {
    let mut tree = Tree::default();
    for root in roots(project)? {
        let walk = WalkDir::new(project.folder.join(root)).follow_links(true);
        for entry in walk.into_iter().filter_entry(|entry| !is_litter(entry)) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(&project.folder)?;
                let name = path
                    .to_str()
                    .with_context(|| format!("the name {} is not UTF-8", path.display()))?;
                tree.files.insert(name.into(), read(entry.path())?);
            }
        }
    }
    if let Some(source) = project.package.license_file()
        && let Some(path) = license_path(project)
        && source.is_file()
    {
        tree.files.insert(path, read(source.as_std_path())?);
    }
    Ok(tree)
}

/// Where the manifest's `license-file` goes. One from outside the crate goes to the top.
pub fn license_path(project: &Project) -> Option<String> {
    let path = project.package.license_file.as_ref()?;
    let path = path.strip_prefix(".").unwrap_or(path);
    if stays_inside(path) {
        Some(path.to_string())
    } else {
        path.file_name().map(String::from)
    }
}

/// The files and folders to copy: those in `include`, and those that collections usually have.
fn roots(project: &Project) -> Result<Vec<PathBuf>> {
    let mut roots = project.settings.include.clone();
    if let Some(outside) = roots.iter().find(|path| !stays_inside(path)) {
        return Err(Error::msg(format!(
            "`include` takes paths inside the crate, not {}",
            outside.display()
        )));
    }
    for entry in project.folder.read_dir()?.flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(is_usual) {
            roots.push(name.into());
        }
    }
    if project.folder.join(SANITY_FOLDER).is_dir() {
        roots.push(SANITY_FOLDER.into());
    }
    Ok(roots)
}

fn is_usual(name: &str) -> bool {
    FOLDERS.contains(&name) || FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn is_litter(entry: &DirEntry) -> bool {
    matches!(
        entry.file_name().to_str(),
        Some(".git" | "__pycache__" | ".ansible" | ".DS_Store" | ".plugin-cache.yaml")
    )
}

fn read(path: &Path) -> Result<File> {
    let content = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(File {
        content,
        executable: path.metadata()?.permissions().mode() & 0o100 != 0,
    })
}
