//! What a build adds to an existing collection: files of its own, and single lines in the author's.

mod edits;
mod lines;

use std::path::PathBuf;

use ansible_module_core::{Error, Result};

pub use edits::Edit;
pub use lines::galaxy_yml;

use super::plugins::{Home, package_folder, sources};
use super::runtime::{EXECUTABLES_FILE, executables};
use super::{Built, NOTICE, is_authors_file};
use crate::project::{Existing, Project};
use crate::tree::Tree;

/// Ansible gives a module such as `ios_config` the action plugin of its platform, if it has none of its own.
const NETWORK_PLATFORMS: &str = "aireos aruba asa bigip ce dellos10 dellos6 dellos9 enos eos exos ios iosxr ironware junos \
                                 netconf nxos onyx slxos sros voss vyos";

pub struct InPlace {
    /// The files that belong in version control, below the collection's root.
    pub sources: Tree,
    /// The files that do not, below [`executables_folder`].
    pub executables: Tree,
    pub edits: Vec<Edit>,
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

/// A crate without plugins leaves nothing in the collection.
pub fn in_place(built: &Built<'_>, existing: &Existing) -> Result<InPlace> {
    let project = built.project;
    for plugin in &built.description.plugins {
        if plugin.kind.is_task() {
            check_has_no_own_action(existing, &plugin.name)?;
        }
    }

    let mut output = InPlace {
        sources: Tree::default(),
        executables: Tree::default(),
        edits: Vec::new(),
    };
    if !built.description.plugins.is_empty() {
        output.sources = sources(built, Home::Collection)?;
        output.executables = executables(built)?;
        let ignored = format!("{NOTICE}/bin/\n/{EXECUTABLES_FILE}\n/.cargo-ansible.*\n");
        let folder = package_folder(project, Home::Collection);
        output
            .sources
            .add(format!("{folder}/.gitignore"), ignored)?;
    }
    output.edits = lines::all(built, existing, &output.sources)?;
    Ok(output)
}

fn check_has_no_own_action(existing: &Existing, name: &str) -> Result<()> {
    let mut actions = vec![name];
    if let Some((platform, _)) = name.split_once('_')
        && NETWORK_PLATFORMS.split(' ').any(|known| known == platform)
    {
        actions.push(platform);
    }
    for action in actions {
        let path = format!("plugins/action/{action}.py");
        if is_authors_file(&existing.root.join(&path)) {
            return Err(Error::msg(format!(
                "the collection has {path}, and a Rust module needs its launcher in that one's place; \
                 leave `{name}` in Python, or redo that plugin's work in Rust and delete it"
            )));
        }
    }
    Ok(())
}
