//! `cargo ansible compare`: lists how each twin's spec differs from the Python module's, and accepts twins.

mod report;

use std::process::ExitCode;

use ansible_module_core::{Error, Result};

use crate::cargo::{self, Machine};
use crate::cli::{Compare, EXIT_TASK_FAILED};
use crate::describe::{Description, Plugin};
use crate::layout::in_place::Accepted;
use crate::layout::is_twin;
use crate::port::capture::Importer;
use crate::port::twin;
use crate::project::Project;
use crate::terminal::{self, status};

pub fn compare(options: &Compare) -> Result<ExitCode> {
    let agree = match &options.report {
        Some(path) => report::judge(path)?,
        None => compare_specs(options)?,
    };
    Ok(ExitCode::from(if agree { 0 } else { EXIT_TASK_FAILED }))
}

/// Returns whether they all agree. Only then is any twin accepted.
fn compare_specs(options: &Compare) -> Result<bool> {
    let project = Project::load(options.manifest.manifest_path.as_deref())?;
    let Some(existing) = &project.existing else {
        return Err(Error::msg(
            "only a crate in an existing collection has twins; see `cargo ansible init`",
        ));
    };
    let executable = cargo::for_this_machine(&project, &Machine::new(&project)?)?;
    let twins = chosen(&project, Description::of(&executable)?, &options.accept)?;
    let importer = Importer::new(options.import.python.as_deref(), options.import.timeout)?;

    let mut accepted = Accepted::read(&project)?;
    let mut differing = 0;
    for plugin in &twins {
        let comparison = twin::compare(&importer, existing, plugin)?;
        for difference in &comparison.differences {
            terminal::print(&format!("{}: {difference}\n", plugin.name))?;
        }
        differing += usize::from(!comparison.differences.is_empty());
        accepted.accept(&existing.root, &plugin.name, comparison.python_files)?;
    }
    status(
        "Compared",
        format!("twins: {}, with differences: {differing}", twins.len()),
    );
    if differing == 0 && !options.accept.is_empty() {
        accepted.write(&project)?;
        status("Accepted", options.accept.join(", "));
        status(
            "Next",
            format!("build, and commit {}", Accepted::path(&project).display()),
        );
    }
    Ok(differing == 0)
}

/// The twins with these names, or else all.
fn chosen(project: &Project, description: Description, names: &[String]) -> Result<Vec<Plugin>> {
    let mut twins = description.plugins;
    twins.retain(|plugin| is_twin(project, plugin));
    if names.is_empty() {
        return Ok(twins);
    }
    let prefix = format!("{}.", project.collection());
    let short = |name: &String| name.strip_prefix(&prefix).unwrap_or(name).to_owned();
    let names: Vec<String> = names.iter().map(short).collect();
    let known: Vec<&str> = twins.iter().map(|plugin| plugin.name.as_str()).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(Error::msg(format!(
            "`{unknown}` is no twin; these are both in `main!` and in Python: {}",
            known.join(", ")
        )));
    }
    twins.retain(|plugin| names.contains(&plugin.name));
    Ok(twins)
}
