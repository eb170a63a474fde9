//! The build record, `.cargo-ansible.*.json`, which tells generated files from all others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use ansible_module_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::checksum::{sha256, text_sha256};
use super::{File, Tree, stays_inside};

const FORMAT: u32 = 1;
const PREFIX: &str = ".cargo-ansible.";

#[derive(Deserialize, Serialize)]
pub struct Record {
    format: u32,
    /// Each generated file, with the hashes that it may have.
    files: BTreeMap<String, BTreeSet<String>>,
}

pub fn record_name(owner: &str) -> String {
    format!("{PREFIX}{owner}.json")
}

impl Record {
    pub fn path(out: &Path, owner: &str) -> PathBuf {
        out.join(record_name(owner))
    }

    pub fn of(tree: &Tree) -> Self {
        let mut record = Self::empty();
        for (path, file) in &tree.files {
            let hashes = BTreeSet::from([sha256(&file.content)]);
            record.files.insert(path.clone(), hashes);
        }
        record
    }

    fn empty() -> Self {
        Self {
            format: FORMAT,
            files: BTreeMap::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let Some(bytes) = ansible_module_core::files::read(path)? else {
            return Ok(Self::empty());
        };
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(record) if record.format == FORMAT && record.paths().all(stays_inside) => Ok(record),
            _ => Err(Error::msg(format!(
                "{} is damaged, or is from a newer cargo-ansible",
                path.display()
            ))),
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        File::plain(serde_json::to_vec_pretty(self)?).write(path)
    }

    pub fn add(&mut self, other: &Self) {
        for (path, hashes) in &other.files {
            let known = self.files.entry(path.clone()).or_default();
            known.extend(hashes.iter().cloned());
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Whether the file at `path` under `out` was generated, and has not been edited since.
    pub fn owns(&self, out: &Path, path: &str) -> bool {
        let Some(hashes) = self.files.get(path) else {
            return false;
        };
        let path = out.join(path);
        let is_regular = path.symlink_metadata().is_ok_and(|found| found.is_file());
        let is_known = |content: Vec<u8>| {
            hashes.contains(&sha256(&content)) || hashes.contains(&text_sha256(&content))
        };
        is_regular && fs::read(path).is_ok_and(is_known)
    }
}

/// The name of another build's record in `out` that lists `file`.
pub fn other_record_of(file: &str, out: &Path, own_record: &Path) -> Option<String> {
    for entry in out.read_dir().ok()?.flatten() {
        if let Some(name) = entry.file_name().to_str()
            && name.starts_with(PREFIX)
            && entry.path() != own_record
            && let Ok(record) = Record::read(&entry.path())
            && record.files.contains_key(file)
        {
            return Some(name.into());
        }
    }
    None
}
