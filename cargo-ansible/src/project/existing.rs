//! A collection that was there before the crate, and whose `galaxy.yml` rules.

use std::path::{Path, PathBuf};

use ansible_module_core::{ErrorContext, Result, Value};

use super::split_collection_name;
use crate::yaml;

pub const GALAXY_FILE: &str = "galaxy.yml";

pub struct Existing {
    /// The folder of `galaxy.yml`.
    pub root: PathBuf,
    pub namespace: String,
    pub name: String,
    pub galaxy: Value,
}

impl Existing {
    pub fn load(root: &Path) -> Result<Self> {
        let galaxy = yaml::read_document(&root.join(GALAXY_FILE))?;
        let text = |key: &str| {
            galaxy[key]
                .as_str()
                .with_context(|| format!("{GALAXY_FILE} has no `{key}`"))
        };
        let (namespace, name) = (text("namespace")?.to_owned(), text("name")?.to_owned());
        split_collection_name(&format!("{namespace}.{name}")).context(GALAXY_FILE)?;
        Ok(Self {
            root: root.canonicalize()?,
            namespace,
            name,
            galaxy,
        })
    }

    pub fn python_module(&self, name: &str) -> PathBuf {
        self.root.join(format!("plugins/modules/{name}.py"))
    }
}
