//! What every build checks of the twins: their specs, and whether they are still accepted.

use std::fs;

use ansible_module_core::{Error, Result};

use crate::cli::Build;
use crate::describe::Plugin;
use crate::layout::in_place::{Accepted, Standing};
use crate::port::capture::Importer;
use crate::port::twin;
use crate::project::{Existing, Project};
use crate::terminal::{status, warning};

pub fn review(
    options: &Build,
    project: &Project,
    existing: &Existing,
    twins: &[&Plugin],
) -> Result<()> {
    if twins.is_empty() {
        return Ok(());
    }
    let accepted = Accepted::read(project)?;
    let importer = Importer::new(options.import.python.as_deref(), options.import.timeout)?;
    let mut problems = Vec::new();
    let mut waiting = Vec::new();
    for plugin in twins {
        let name = plugin.name.as_str();
        let standing = accepted.standing(&existing.root, name);
        for difference in twin::compare(&importer, existing, plugin)?.differences {
            match standing {
                Standing::Accepted => problems.push(format!("{name}: {difference}")),
                _ => warning(format!("{name}: {difference}")),
            }
        }
        match standing {
            Standing::Accepted => {}
            Standing::NotAccepted => waiting.push(name),
            Standing::Outdated(path) => {
                let problem = format!(
                    "{name}: {path} has changed since the twin was accepted, so Python runs; \
                     port the change, and run `cargo ansible compare --accept {name}`"
                );
                if options.check {
                    problems.push(problem);
                } else {
                    warning(problem);
                }
            }
        }
    }
    if !waiting.is_empty() {
        let names = waiting.join(" ");
        status(
            "Python",
            format!("runs until you accept its twin: `cargo ansible compare --accept {names}`"),
        );
    }
    if !problems.is_empty() {
        let lines = problems.join("\n  ");
        return Err(Error::msg(format!(
            "these accepted twins no longer match their Python modules:\n  {lines}"
        )));
    }
    Ok(())
}

/// Whether the record of accepted twins is missing, or names a module that is no twin.
pub fn record_is_stale(project: &Project, names: &[&str]) -> Result<bool> {
    if !Accepted::path(project).exists() {
        return Ok(!names.is_empty());
    }
    let accepted = Accepted::read(project)?;
    Ok(names.is_empty() || accepted.only(names) != accepted)
}

pub fn update_record(project: &Project, names: &[&str]) -> Result<()> {
    if !record_is_stale(project, names)? {
        return Ok(());
    }
    if names.is_empty() {
        return Ok(fs::remove_file(Accepted::path(project))?);
    }
    Accepted::read(project)?.only(names).write(project)
}
