//! `cargo ansible init`: adds a crate to an existing collection.

use ansible_module_core::{Error, Result};

use super::build::output::apply;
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
    let galaxy_yml = in_place::galaxy_yml(&existing, &folder)?;

    for (path, text) in [
        ("Cargo.toml", manifest.as_str()),
        (".gitignore", "/target/\n"),
        ("src/main.rs", MAIN),
    ] {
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
