//! Writing a build into an existing collection, so that the collection works at every moment.

use std::fs;
use std::path::Path;

use ansible_module_core::{ErrorContext, Result};

use super::output::{require_fresh, verb};
use super::twins;
use crate::cli::Build;
use crate::describe::Plugin;
use crate::layout::in_place::{self, Accepted, EXECUTABLES, Edit, InPlace, SOURCES};
use crate::layout::{Built, is_twin};
use crate::project::{Existing, Project};
use crate::terminal::{status, warning};
use crate::tree::{Installation, stale_files};

pub fn deliver(options: &Build, built: &Built<'_>, existing: &Existing) -> Result<()> {
    let project = built.project;
    let output = in_place::in_place(built, existing)?;
    let mut twins: Vec<&Plugin> = built.description.plugins.iter().collect();
    twins.retain(|plugin| is_twin(project, plugin));
    twins::review(options, project, existing, &twins)?;
    for advice in &output.advice {
        warning(advice);
    }

    let names: Vec<&str> = twins.iter().map(|plugin| plugin.name.as_str()).collect();
    if options.check {
        return check(project, &output, &names);
    }
    write(project, &output, &names)
        .with_context(|| format!("cannot write to {}", existing.root.display()))?;
    if options.debug && !output.sources.files.is_empty() {
        status(
            "Debug",
            "executables: build without --debug before you make a tarball",
        );
    }
    Ok(())
}

fn check(project: &Project, output: &InPlace, twins: &[&str]) -> Result<()> {
    let mut stale = stale_files(project.root(), SOURCES, &output.sources)?;
    if in_place::has_executables(project) {
        let folder = in_place::executables_folder(project);
        stale.extend(stale_files(&folder, EXECUTABLES, &output.executables)?);
    } else if !output.sources.files.is_empty() {
        warning(
            "this copy has no executables; run `cargo ansible build` before you make a tarball",
        );
    }
    if twins::record_is_stale(project, twins)? {
        stale.push(Accepted::path(project));
    }
    for edit in &output.edits {
        warn_of_missing_lines(edit);
        if edit.changes_file() || !edit.missing().is_empty() {
            stale.push(edit.path.clone());
        }
    }
    require_fresh(project.root(), stale)
}

/// New files come before the lines that lead to them, and old files go after theirs.
fn write(project: &Project, output: &InPlace, twins: &[&str]) -> Result<()> {
    let package = in_place::executables_folder(project);
    let executables = Installation::start(&package, EXECUTABLES, &output.executables, None)?;
    let sources = Installation::start(project.root(), SOURCES, &output.sources, None)?;
    for edit in &output.edits {
        apply(edit)?;
    }
    twins::update_record(project, twins)?;
    let has_new_sources = sources.finish()?;
    let has_new_executables = executables.finish()?;
    if output.sources.files.is_empty() {
        remove_if_empty(&package);
    }
    status(
        verb(has_new_executables || has_new_sources),
        project.root().join("plugins").display(),
    );
    Ok(())
}

/// A folder that holds anything of the author's stays.
fn remove_if_empty(package: &Path) {
    let _ = fs::remove_dir_all(package.join("__pycache__"));
    for folder in package.ancestors().take(2) {
        let _ = fs::remove_dir(folder);
    }
}

/// Brings our lines in one of the author's files up to date.
pub fn apply(edit: &Edit) -> Result<()> {
    edit.sweep()?;
    if edit.changes_file() {
        edit.write()?;
        status("Edited", edit.path.display());
    }
    warn_of_missing_lines(edit);
    Ok(())
}

fn warn_of_missing_lines(edit: &Edit) {
    let missing = edit.missing();
    if !missing.is_empty() {
        let lines = missing.trim_end().replace('\n', "\n  ");
        warning(format!(
            "cannot be sure where this goes in {}; add it yourself, under any of these keys that are there:\n  {lines}",
            edit.path.display()
        ));
    }
}
