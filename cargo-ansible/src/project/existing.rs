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
    /// The comment at the top of `galaxy.yml`, if that names a licence as SPDX does. Then every file needs one.
    pub legal_header: String,
    /// `meta/runtime.yml`, or null if that cannot be read.
    pub runtime: Value,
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
            legal_header: legal_header(&yaml::read_text(&root.join(GALAXY_FILE))?),
            runtime: yaml::read_document(&root.join("meta/runtime.yml")).unwrap_or_default(),
        })
    }

    pub fn python_module(&self, name: &str) -> PathBuf {
        self.root.join(format!("plugins/modules/{name}.py"))
    }
}

fn legal_header(text: &str) -> String {
    let lines = text.lines().skip_while(|line| line.trim() == "---");
    let mut header = String::new();
    for line in lines.take_while(|line| line.starts_with('#')) {
        header += &format!("{}\n", line.trim_end());
    }
    if !header.contains("SPDX-License-Identifier") {
        header.clear();
    }
    header
}
