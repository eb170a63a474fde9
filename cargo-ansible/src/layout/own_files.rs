//! The author's roles, playbooks and other files, which go into the collection as they are.

use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use ansible_module_core::{Error, ErrorContext, Result};
use walkdir::{DirEntry, WalkDir};

use crate::output::{File, Tree};
use crate::project::Project;

const FOLDERS: [&str; 6] = [
    "roles",
    "playbooks",
    "plugins",
    "meta",
    "docs",
    "changelogs",
];
const FILE_PREFIXES: [&str; 4] = ["README", "LICENSE", "COPYING", "CHANGELOG"];

pub fn own_files(project: &Project) -> Result<Tree> {
    let mut roots = project.settings.include.clone();
    if let Some(outside) = roots.iter().find(|path| {
        !path
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
    }) {
        return Err(Error::msg(format!(
            "`include` takes paths inside the crate, not {}",
            outside.display()
        )));
    }
    let is_usual = |name: &str| {
        FOLDERS.contains(&name) || FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    let names = project
        .folder
        .read_dir()?
        .flatten()
        .map(|entry| entry.file_name());
    roots.extend(
        names
            .filter(|name| name.to_str().is_some_and(is_usual))
            .map(PathBuf::from),
    );

    let mut tree = Tree::default();
    let is_litter = |entry: &DirEntry| {
        matches!(
            entry.file_name().to_str(),
            Some(".git" | "__pycache__" | ".ansible" | ".DS_Store")
        )
    };
    for root in roots {
        for entry in WalkDir::new(project.folder.join(root))
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !is_litter(entry))
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(&project.folder)?;
                let name = path
                    .to_str()
                    .with_context(|| format!("the name {} is not UTF-8", path.display()))?;
                tree.0.insert(name.into(), read(entry.path())?);
            }
        }
    }
    Ok(tree)
}

fn read(path: &Path) -> Result<File> {
    let content = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(File {
        content,
        executable: path.metadata()?.permissions().mode() & 0o100 != 0,
    })
}
