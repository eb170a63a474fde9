//! `cargo ansible init`: adds a crate to an existing collection.

use ansible_module_core::{Error, Result};

use super::build::in_place::apply;
use super::new::{is_empty_but_for_git, source};
use crate::cli::Init;
use crate::layout::in_place;
use crate::project::{CRATE_FOLDER, Existing, GALAXY_FILE};
use crate::terminal::status;
use crate::tree::File;

const MANIFEST: &str = include_str!("../../template/in_place.toml.in");
const MAIN: &str =
    "//! The collection's modules in Rust.\n\nansible_module_core::main!(modules: []);\n";

pub fn init(options: &Init) -> Result<()> {
    let here = std::env::current_dir()?;
    if !here.join(GALAXY_FILE).exists() {
        return Err(Error::msg(format!(
            "there is no {GALAXY_FILE} here; run this at the top of a collection's source, or start one with `cargo ansible new`"
        )));
    }
    let existing = Existing::load(&here)?;
    let folder = existing.root.join(CRATE_FOLDER);
    if folder.exists() && !is_empty_but_for_git(&folder) {
        return Err(Error::msg(format!(
            "{} exists and is not an empty folder",
            folder.display()
        )));
    }
    let manifest = MANIFEST
        .replace(
            "PACKAGE_NAME",
            &format!("{}-{}", existing.namespace, existing.name),
        )
        .replace("CORE_SOURCE", &source::keys(options.core.as_deref())?);
    let galaxy_yml = in_place::galaxy_yml(&existing, &folder, None)?;

    let header = &existing.legal_header;
    let mut files = vec![
        ("Cargo.toml", format!("{header}{manifest}")),
        (".gitignore", format!("{header}/target/\n")),
        ("src/main.rs", format!("{}{MAIN}", as_rust_comment(header))),
    ];
    if !header.is_empty() {
        files.push(("Cargo.lock.license", header.clone()));
    }
    for (path, text) in files {
        File::plain(text).write(&folder.join(path))?;
    }
    status("Created", format!("a crate in {}", folder.display()));
    apply(&galaxy_yml)?;
    status(
        "Next",
        "run `cargo ansible port MODULE`, write its `run`, and then `cargo ansible build --debug`",
    );
    Ok(())
}

fn as_rust_comment(header: &str) -> String {
    let mut comment = String::new();
    for line in header.lines() {
        comment += &format!("// {}\n", line.trim_start_matches(['#', ' ']));
    }
    if !comment.is_empty() {
        comment.push('\n');
    }
    comment
}
