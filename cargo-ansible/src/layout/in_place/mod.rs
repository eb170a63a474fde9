//! What a build adds to an existing collection: files of its own, and single lines in the author's.

mod accepted;
mod conventions;
mod edits;
mod lines;
mod obstacles;

use std::fs;
use std::path::PathBuf;

use ansible_module_core::{Result, Value};

pub use accepted::{Accepted, Standing};
pub use edits::Edit;
pub use lines::galaxy_yml;

use super::plugins::{Home, package_folder, sources};
use super::runtime::{EXECUTABLES_FILE, executables};
use super::{Built, NOTICE, is_twin};
use crate::project::{Existing, Project};
use crate::tree::{Tree, record_name};
use accepted::ACCEPTED_FILE;

/// The owners of the two records. Neither has the collection's name, so that a fork under another name cleans up too.
pub const SOURCES: &str = "sources";
pub const EXECUTABLES: &str = "executables";

pub struct InPlace {
    /// The files that belong in version control, below the collection's root.
    pub sources: Tree,
    /// The files that do not, below [`executables_folder`].
    pub executables: Tree,
    pub edits: Vec<Edit>,
    /// What the settings of the collection's own checks lack.
    pub advice: Vec<String>,
}

pub fn executables_folder(project: &Project) -> PathBuf {
    project
        .root()
        .join(package_folder(project, Home::Collection))
}

/// A fresh checkout has none.
pub fn has_executables(project: &Project) -> bool {
    executables_folder(project).join(EXECUTABLES_FILE).exists()
}

pub fn has_debug_executables(project: &Project) -> bool {
    let text = fs::read_to_string(executables_folder(project).join(EXECUTABLES_FILE));
    let list: Value = text.unwrap_or_default().parse().unwrap_or_default();
    list["is_debug"] == Value::Bool(true)
}

/// A crate without plugins leaves nothing in the collection.
pub fn in_place(built: &Built<'_>, existing: &Existing) -> Result<InPlace> {
    let project = built.project;
    let plugins = &built.description.plugins;
    for plugin in plugins {
        obstacles::check_plugin(project, existing, plugin)?;
    }

    let mut output = InPlace {
        sources: Tree::default(),
        executables: Tree::default(),
        edits: Vec::new(),
        advice: Vec::new(),
    };
    if !plugins.is_empty() {
        let folder = package_folder(project, Home::Collection);
        let mut sources = sources(built, Home::Collection)?;
        output.executables = executables(built)?;

        let mut shipped: Vec<String> = sources.files.keys().cloned().collect();
        let executables = output.executables.files.keys();
        shipped.extend(executables.map(|path| format!("{folder}/{path}")));
        obstacles::check_is_shipped(existing, &shipped)?;

        let ignored = format!("{NOTICE}/bin/\n/{EXECUTABLES_FILE}\n/.cargo-ansible.*\n");
        sources.add(format!("{folder}/.gitignore"), ignored)?;
        let mut records = vec![record_name(SOURCES)];
        if plugins.iter().any(|plugin| is_twin(project, plugin)) {
            records.push(format!("{folder}/{ACCEPTED_FILE}"));
        }
        conventions::adapt(&mut sources, &records, existing)?;
        sources.is_committed = true;
        output.advice = conventions::advice(&sources, &folder, existing);
        output.sources = sources;
    }
    obstacles::check_no_leftovers(existing, &output.sources)?;
    output.edits = lines::all(built, existing, &output.sources)?;
    conventions::add_licence_files(&mut output.sources, &output.edits, existing)?;
    Ok(output)
}
