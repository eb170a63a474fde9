//! `accepted.json`: the state of the Python that each twin was accepted against. The launcher reads it too.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ansible_module_core::{Error, ErrorContext, Result, files};
use serde::{Deserialize, Serialize};

use crate::layout::plugins::{Home, package_folder};
use crate::project::Project;
use crate::tree::File;
use crate::tree::checksum::text_sha256;

pub const ACCEPTED_FILE: &str = "accepted.json";
const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Accepted {
    format: u32,
    /// For each twin, the checksum of each Python file, by its path in the collection.
    twins: BTreeMap<String, BTreeMap<String, String>>,
}

pub enum Standing {
    Accepted,
    NotAccepted,
    /// It was accepted, and this file has changed since.
    Outdated(String),
}

impl Accepted {
    pub fn path(project: &Project) -> PathBuf {
        let folder = package_folder(project, Home::Collection);
        project.root().join(folder).join(ACCEPTED_FILE)
    }

    pub fn read(project: &Project) -> Result<Self> {
        let path = Self::path(project);
        let Some(bytes) = files::read(&path)? else {
            return Ok(Self {
                format: FORMAT,
                twins: BTreeMap::new(),
            });
        };
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(accepted) if accepted.format == FORMAT => Ok(accepted),
            _ => Err(Error::msg(format!(
                "{} is damaged, or is from a newer cargo-ansible; restore it, or delete it and accept each twin again",
                path.display()
            ))),
        }
    }

    pub fn write(&self, project: &Project) -> Result<()> {
        File::plain(serde_json::to_string_pretty(self)? + "\n").write(&Self::path(project))
    }

    pub fn accept(&mut self, root: &Path, name: &str, python_files: Vec<String>) -> Result<()> {
        let mut checksums = BTreeMap::new();
        for path in python_files {
            let content =
                fs::read(root.join(&path)).with_context(|| format!("cannot read {path}"))?;
            checksums.insert(path, text_sha256(&content));
        }
        self.twins.insert(name.to_owned(), checksums);
        Ok(())
    }

    /// Forgets all other modules, so that one which is ported anew starts as not accepted.
    pub fn only(&self, names: &[&str]) -> Self {
        let mut kept = self.clone();
        kept.twins.retain(|name, _| names.contains(&name.as_str()));
        kept
    }

    pub fn standing(&self, root: &Path, name: &str) -> Standing {
        let Some(checksums) = self.twins.get(name) else {
            return Standing::NotAccepted;
        };
        for (path, checksum) in checksums {
            if !fs::read(root.join(path)).is_ok_and(|content| text_sha256(&content) == *checksum) {
                return Standing::Outdated(path.clone());
            }
        }
        Standing::Accepted
    }
}
