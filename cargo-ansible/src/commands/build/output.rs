//! Writing what a build has made or, under `--check`, saying what is stale.

use std::path::{Path, PathBuf};

use ansible_module_core::{Error, ErrorContext, Result};

use crate::cli::{Build, Layout};
use crate::layout::in_place::{self, Edit};
use crate::layout::plain::plain;
use crate::layout::plugins::{Home, plugins};
use crate::layout::{Built, collection};
use crate::project::Existing;
use crate::terminal::{megabytes, status, warning};
use crate::tree::{Tree, has_record, install, stale_files};

/// Files that one record lists.
struct Part<'a> {
    out: &'a Path,
    owner: String,
    tree: &'a Tree,
    /// A folder that changes in one step.
    whole: Option<&'a str>,
}

impl Part<'_> {
    fn write(&self) -> Result<bool> {
        install(self.out, &self.owner, self.tree, self.whole)
            .with_context(|| format!("cannot write to {}", self.out.display()))
    }

    fn stale_files(&self) -> Result<Vec<PathBuf>> {
        stale_files(self.out, &self.owner, self.tree)
    }
}

pub fn deliver(options: &Build, built: &Built<'_>) -> Result<()> {
    match &built.project.existing {
        Some(existing) => into_collection(options, built, existing),
        None => into_folder(options, built),
    }
}

fn into_folder(options: &Build, built: &Built<'_>) -> Result<()> {
    let project = built.project;
    let tree = match options.layout {
        Layout::Collection => collection::collection(built)?,
        Layout::Playbook => plugins(built, Home::BesidePlaybook)?,
        Layout::Plain => plain(built)?,
    };
    let (name, whole_folder) = match options.layout {
        Layout::Collection => ("collection", Some(collection::folder(project))),
        Layout::Playbook | Layout::Plain => ("library", None),
    };
    let out = match &options.out {
        Some(out) => out.clone(),
        None => project.folder.join("target/ansible"),
    };
    let part = Part {
        out: &out,
        owner: format!("{}.{name}", project.collection()),
        tree: &tree,
        whole: whole_folder.as_deref(),
    };
    if options.layout == Layout::Collection {
        collection::check_is_ours(&out, project, has_record(&out, &part.owner))?;
    }
    if options.check {
        return require_fresh(&out, part.stale_files()?);
    }

    let verb = verb(part.write()?);
    status(verb, out.join(part.whole.unwrap_or(name)).display());
    let tarball = collection::tarball_name(project);
    if let Some(file) = tree.files.get(&tarball) {
        let size = megabytes(file.content.len());
        status(verb, format!("{} ({size})", out.join(tarball).display()));
    }
    Ok(())
}

fn into_collection(options: &Build, built: &Built<'_>, existing: &Existing) -> Result<()> {
    let output = in_place::in_place(built, existing)?;
    let executables = Part {
        out: &in_place::executables_folder(built.project),
        owner: "executables".into(),
        tree: &output.executables,
        whole: None,
    };
    // Without the collection's name, so that a fork under another name cleans up too.
    let sources = Part {
        out: &existing.root,
        owner: "sources".into(),
        tree: &output.sources,
        whole: None,
    };

    if options.check {
        let mut stale = sources.stale_files()?;
        if in_place::has_executables(built.project) {
            stale.extend(executables.stale_files()?);
        } else if !output.sources.files.is_empty() {
            warning(
                "this copy has no executables; run `cargo ansible build` before you make a tarball",
            );
        }
        for edit in &output.edits {
            warn_of_missing_lines(edit);
            if edit.changes_file() || !edit.missing().is_empty() {
                stale.push(edit.path.clone());
            }
        }
        return require_fresh(&existing.root, stale);
    }

    let has_new_executables = executables.write()?;
    let has_new_sources = sources.write()?;
    status(
        verb(has_new_executables || has_new_sources),
        existing.root.join("plugins").display(),
    );
    for edit in &output.edits {
        apply(edit)?;
    }
    Ok(())
}

/// Brings our lines in one of the author's files up to date.
pub fn apply(edit: &Edit) -> Result<()> {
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

fn verb(has_written: bool) -> &'static str {
    if has_written { "Wrote" } else { "Fresh" }
}

fn require_fresh(root: &Path, stale: Vec<PathBuf>) -> Result<()> {
    if stale.is_empty() {
        status("Fresh", root.display());
        return Ok(());
    }
    let mut message = String::from("these files are stale; run `cargo ansible build`:");
    for path in &stale {
        message += &format!("\n  {}", path.strip_prefix(root).unwrap_or(path).display());
    }
    Err(Error::msg(message))
}
