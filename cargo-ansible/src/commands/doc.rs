//! `cargo ansible doc`: prints a plugin's documentation or its spec.

use ansible_module_core::__private::tool::to_yaml;
use ansible_module_core::Result;

use crate::cargo::{self, Machine};
use crate::cli::{Doc, DocFormat};
use crate::describe::Description;
use crate::project::Project;
use crate::terminal;

pub fn doc(options: &Doc) -> Result<()> {
    let project = Project::load(options.manifest.manifest_path.as_deref())?;
    let executable = cargo::for_this_machine(&project, &Machine::new(&project)?)?;
    let description = Description::of(&executable)?;
    let plugin = description.find(&options.name, options.kind)?;
    let text = match options.format {
        DocFormat::Yaml => to_yaml(&plugin.docs),
        DocFormat::Spec => format!("{}\n", plugin.spec),
    };
    terminal::print(&text)
}
