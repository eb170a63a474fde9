//! Writing output over earlier output, without touching anything else.
//!
//! A record in the output folder lists each generated file with the hashes that it may have. It names the
//! new files before they are written, so that an interrupted build can be repeated.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path};

use ansible_module_core::{Error, ErrorContext, Result};
use rustix::fs::{CWD, FlockOperation, RenameFlags};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{File, Tree, sha256};

const RECORD_FORMAT: u32 = 1;
const RECORD_PREFIX: &str = ".cargo-ansible.";

#[derive(Default, Deserialize, Serialize)]
struct Record {
    format: u32,
    files: BTreeMap<String, BTreeSet<String>>,
}

/// `owner` tells this output from others in the same folder. `whole` is a folder that changes in one step.
pub fn install(out: &Path, owner: &str, tree: &Tree, whole: Option<&str>) -> Result<()> {
    fs::create_dir_all(out)?;
    let lock = fs::File::open(out)?;
    // Not every file system has locks, and only parallel builds need one.
    let _ = rustix::fs::flock(&lock, FlockOperation::LockExclusive);
    let record_path = out.join(format!("{RECORD_PREFIX}{owner}.json"));
    let mut earlier = Record::read(&record_path)?;
    let files = tree
        .0
        .iter()
        .map(|(path, file)| (path.clone(), BTreeSet::from([sha256(&file.content)])));
    let latest = Record {
        format: RECORD_FORMAT,
        files: files.collect(),
    };
    for (path, hashes) in &latest.files {
        earlier
            .files
            .entry(path.clone())
            .or_default()
            .extend(hashes.clone());
    }

    let is_ours = |path: &str| {
        let is_regular = out
            .join(path)
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file());
        is_regular
            && fs::read(out.join(path))
                .is_ok_and(|content| earlier.files[path].contains(&sha256(&content)))
    };
    let in_the_way = tree
        .0
        .keys()
        .map(String::as_str)
        .filter(|path| out.join(path).symlink_metadata().is_ok() && !is_ours(path));
    let in_the_way = Vec::from_iter(in_the_way);
    if let Some(first) = in_the_way.first() {
        let problem = match other_record_of(first, out, &record_path) {
            Some(record) => format!(
                "these files belong to another collection's build, all of which {record} lists; \
                 delete them if that one was renamed"
            ),
            None => "these files were not generated, or have been edited; move them".into(),
        };
        return Err(Error::msg(format!(
            "{problem}, or use --out:\n  {}",
            in_the_way.join("\n  ")
        )));
    }
    let stale = Vec::from_iter(
        earlier
            .files
            .keys()
            .map(String::as_str)
            .filter(|path| !tree.0.contains_key(*path) && is_ours(path)),
    );

    Record {
        format: RECORD_FORMAT,
        files: earlier.files.clone(),
    }
    .write(&record_path)?;
    // What Ansible finds first, and the record of the executables, come after what they refer to.
    let mut files = Vec::from_iter(tree.0.iter().map(|(path, file)| (path.as_str(), file)));
    files.sort_by_key(|(path, file)| (!file.executable, !path.contains("plugin_utils/")));
    let mut changes = Changes { files, stale };
    if let Some(folder) = whole {
        changes
            .take_below(folder)
            .apply_at_once(&out.join(folder))?;
    }
    changes.apply(out)?;
    latest.write(&record_path)
}

fn other_record_of(file: &str, out: &Path, own_record: &Path) -> Option<String> {
    let names = out
        .read_dir()
        .ok()?
        .flatten()
        .flat_map(|entry| entry.file_name().into_string());
    names
        .filter(|name| name.starts_with(RECORD_PREFIX) && out.join(name) != own_record)
        .find(|name| {
            Record::read(&out.join(name)).is_ok_and(|record| record.files.contains_key(file))
        })
}

impl Record {
    fn read(path: &Path) -> Result<Self> {
        let Some(bytes) = ansible_module_core::files::read(path)? else {
            return Ok(Self::default());
        };
        let stays_inside = |path: &String| {
            Path::new(path)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        let record = serde_json::from_slice(&bytes).ok();
        let record = record.filter(|record: &Self| {
            record.format == RECORD_FORMAT && record.files.keys().all(stays_inside)
        });
        record.with_context(|| {
            format!(
                "{} is damaged, or is from a newer cargo-ansible",
                path.display()
            )
        })
    }

    fn write(&self, path: &Path) -> Result<()> {
        write(
            path,
            &File {
                content: serde_json::to_vec_pretty(self)?,
                executable: false,
            },
        )
    }
}

struct Changes<'a> {
    files: Vec<(&'a str, &'a File)>,
    stale: Vec<&'a str>,
}

impl<'a> Changes<'a> {
    fn take_below(&mut self, folder: &str) -> Self {
        let prefix = format!("{folder}/");
        let files = self
            .files
            .extract_if(.., |(path, _)| path.starts_with(&prefix))
            .map(|(path, file)| (&path[prefix.len()..], file));
        let stale = self
            .stale
            .extract_if(.., |path| path.starts_with(&prefix))
            .map(|path| &path[prefix.len()..]);
        Self {
            files: files.collect(),
            stale: stale.collect(),
        }
    }

    fn apply(&self, root: &Path) -> Result<()> {
        self.files
            .iter()
            .try_for_each(|(path, file)| write(&root.join(path), file))?;
        for path in self.stale.iter().map(Path::new) {
            fs::remove_file(root.join(path))?;
            let mut parents = path
                .ancestors()
                .skip(1)
                .filter(|parent| *parent != Path::new(""));
            parents.all(|parent| fs::remove_dir(root.join(parent)).is_ok());
        }
        Ok(())
    }

    /// Changes a linked copy of the folder and exchanges the two, or goes file by file where the system cannot.
    fn apply_at_once(&self, folder: &Path) -> Result<()> {
        let folder = &folder.canonicalize().unwrap_or(folder.into());
        let parent = folder.parent().context("the folder has no parent")?;
        fs::create_dir_all(parent)?;
        let staging = tempfile::Builder::new()
            .prefix(".cargo-ansible")
            .tempdir_in(parent)?;
        let copy = staging.path().join("new");
        if !folder.exists() {
            self.apply(&copy)?;
            return Ok(fs::rename(copy, folder)?);
        }
        // A shell whose directory is inside would be left in a deleted one.
        let in_use = std::env::current_dir().is_ok_and(|current| current.starts_with(folder));
        if !in_use && link_all(folder, &copy).is_ok() {
            self.apply(&copy)?;
            if rustix::fs::renameat_with(CWD, &copy, CWD, folder, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        self.apply(folder)
    }
}

fn link_all(source: &Path, copy: &Path) -> Result<()> {
    for entry in WalkDir::new(source) {
        let entry = entry?;
        let twin = copy.join(entry.path().strip_prefix(source)?);
        if entry.file_type().is_dir() {
            fs::create_dir(&twin)?;
            fs::set_permissions(&twin, entry.metadata()?.permissions())?;
        } else {
            fs::hard_link(entry.path(), twin)?;
        }
    }
    Ok(())
}

pub fn write(path: &Path, file: &File) -> Result<()> {
    let replace = || -> Result<()> {
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
        temporary.write_all(&file.content)?;
        temporary
            .as_file()
            .set_permissions(Permissions::from_mode(file.mode()))?;
        Ok(temporary.persist(path).map(drop)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
