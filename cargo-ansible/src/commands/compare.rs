//! `cargo ansible compare`: lists how each twin's options and constraints differ from the Python module's.

use std::process::ExitCode;

use ansible_module_core::{Error, ErrorContext, Result};

use crate::cargo::{self, Machine};
use crate::cli::{Compare, EXIT_TASK_FAILED};
use crate::describe::Description;
use crate::layout::is_twin;
use crate::port::capture::Importer;
use crate::port::twin;
use crate::project::Project;
use crate::terminal::{self, status};

pub fn compare(options: &Compare) -> Result<ExitCode> {
    let project = Project::load(options.manifest.manifest_path.as_deref())?;
    let Some(existing) = &project.existing else {
        return Err(Error::msg(
            "only a crate in an existing collection has twins; see `cargo ansible init`",
        ));
    };
    let executable = cargo::for_this_machine(&project, &Machine::new(&project)?)?;
    let mut plugins = Description::of(&executable)?.plugins;
    plugins.retain(|plugin| is_twin(&project, plugin));
    let importer = Importer::new(options.import.python.as_deref(), options.import.timeout)?;

    let mut differing = 0;
    for plugin in &plugins {
        let path = existing.python_module(&plugin.name);
        let doing = || format!("cannot compare {}", plugin.name);
        let captured = importer
            .capture(&path.to_string_lossy())
            .with_context(doing)?;
        let differences = twin::differences(&captured, &plugin.spec).with_context(doing)?;
        for difference in &differences {
            terminal::print(&format!("{}: {difference}\n", plugin.name))?;
        }
        differing += usize::from(!differences.is_empty());
    }
    status(
        "Compared",
        format!("twins: {}, with differences: {differing}", plugins.len()),
    );
    if differing > 0 {
        return Ok(ExitCode::from(EXIT_TASK_FAILED));
    }
    Ok(ExitCode::SUCCESS)
}
