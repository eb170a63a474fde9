//! Writing a layout into its folder or, under `--check`, saying what is stale.

use std::path::{Path, PathBuf};

use ansible_module_core::{Error, ErrorContext, Result};

use crate::cli::{Build, Layout};
use crate::layout::plain::plain;
use crate::layout::plugins::{Home, plugins};
use crate::layout::{Built, collection};
use crate::terminal::{megabytes, status};
use crate::tree::{has_record, install, stale_files};

pub fn into_folder(options: &Build, built: &Built<'_>) -> Result<()> {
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
    let owner = format!("{}.{name}", project.collection());
    if options.layout == Layout::Collection {
        collection::check_is_ours(&out, project, has_record(&out, &owner))?;
    }
    if options.check {
        return require_fresh(&out, stale_files(&out, &owner, &tree)?);
    }

    let whole_folder = whole_folder.as_deref();
    let has_written = install(&out, &owner, &tree, whole_folder)
        .with_context(|| format!("cannot write to {}", out.display()))?;
    let verb = verb(has_written);
    status(verb, out.join(whole_folder.unwrap_or(name)).display());
    let tarball = collection::tarball_name(project);
    if let Some(file) = tree.files.get(&tarball) {
        let size = megabytes(file.content.len());
        status(verb, format!("{} ({size})", out.join(tarball).display()));
    }
    Ok(())
}

pub fn verb(has_written: bool) -> &'static str {
    if has_written { "Wrote" } else { "Fresh" }
}

pub fn require_fresh(root: &Path, stale: Vec<PathBuf>) -> Result<()> {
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
