use ansible_module_core::__private::tool::to_yaml;
use ansible_module_core::Result;

use crate::cli::{Doc, DocFormat};
use crate::description::Description;
use crate::project::Project;
use crate::{compile, terminal};

pub fn doc(options: &Doc) -> Result<()> {
    let description = Description::of(&compile::debug(&Project::load(&options.manifest)?)?)?;
    let plugin = description.find(&options.name, options.kind.as_deref())?;
    terminal::print(&match options.format {
        DocFormat::Yaml => to_yaml(&plugin.docs),
        DocFormat::Spec => format!("{}\n", plugin.spec),
    })
}
