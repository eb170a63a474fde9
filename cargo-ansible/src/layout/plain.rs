//! Bare binary modules, with no Python.

use ansible_module_core::{Error, Result};

use super::{Built, yaml_file};
use crate::describe::Plugin;
use crate::terminal;
use crate::tree::{File, Tree};

/// Each module is a copy of the executable, which tells them apart by name.
pub fn plain(built: &Built<'_>) -> Result<Tree> {
    let mut tree = Tree::default();
    for plugin in &built.description.plugins {
        let Plugin { kind, name, .. } = plugin;
        if kind.runs_on_controller() || plugin.reads_controller_files() {
            terminal::warning(format!(
                "left out the {kind} {name}: the plain layout has nothing on the controller"
            ));
            continue;
        }
        let executable = File::executable(built.executables[0].content.clone());
        tree.add_file(format!("library/{name}"), executable)?;
        tree.add(format!("library/{name}.yml"), yaml_file(&plugin.docs))?;
    }
    if tree.files.is_empty() {
        return Err(Error::msg(
            "the crate has no module that the plain layout can hold",
        ));
    }
    Ok(tree)
}
