//! `cargo ansible new`: creates a crate from the template.

pub mod source;

use std::path::Path;

use ansible_module_core::{Error, Result};

use crate::cli::New;
use crate::project::split_collection_name;
use crate::terminal::status;
use crate::tree::File;

/// A file of the folder `template`.
macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../template/", $name))
    };
}

const COMMON_FILES: &[(&str, &str)] = &[
    (".gitignore", "/target/\n"),
    (".github/workflows/ci.yml", template!("ci.yml")),
    (
        "CHANGELOG.md",
        "# Changelog\n\n## 0.1.0\n\nThe first release.\n",
    ),
    ("ansible.cfg", template!("ansible.cfg")),
];

const MODULE_FILES: &[(&str, &str)] = &[
    ("Cargo.toml", template!("Cargo.toml.in")),
    ("README.md", template!("README.md")),
    ("playbook.yml", template!("playbook.yml")),
    ("src/main.rs", template!("main.rs")),
    ("src/greeting.rs", template!("greeting.rs")),
    ("src/greeting.yml", template!("greeting.yml")),
];

const RESOURCE_FILES: &[(&str, &str)] = &[
    ("Cargo.toml", template!("resource/Cargo.toml.in")),
    ("README.md", template!("resource/README.md")),
    ("playbook.yml", template!("resource/playbook.yml")),
    ("src/main.rs", template!("resource/main.rs")),
    ("src/api.rs", template!("resource/api.rs")),
    ("src/team.rs", template!("resource/team.rs")),
    ("src/team.yml", template!("resource/team.yml")),
];

pub fn new(options: &New) -> Result<()> {
    let collection = &options.collection;
    let (namespace, name) = split_collection_name(collection)?;
    let folder = &options.dir;
    if folder.exists() && !is_empty_but_for_git(folder) {
        return Err(Error::msg(format!(
            "{} exists and is not an empty folder",
            folder.display()
        )));
    }
    let source_keys = source::keys(options.core.as_deref())?;

    let own_files = if options.resource {
        RESOURCE_FILES
    } else {
        MODULE_FILES
    };
    for (path, template) in COMMON_FILES.iter().chain(own_files) {
        // By way of a NUL, since either name may contain the other's placeholder.
        let text = template
            .replace("my_namespace", "\0")
            .replace("my_collection", name)
            .replace('\0', namespace)
            .replace("CORE_SOURCE", &source_keys);
        let path = folder.join(path);
        File::plain(text).write(&path)?;
    }
    status(
        "Created",
        format!("the collection {collection} in {}", folder.display()),
    );
    let next = if options.resource {
        "there, describe your API in src/team.rs, and then follow README.md"
    } else {
        "there, run `cargo test`, `cargo ansible build --debug` and `ansible-playbook playbook.yml --diff`"
    };
    status("Next", next);
    Ok(())
}

pub fn is_empty_but_for_git(folder: &Path) -> bool {
    let Ok(mut entries) = folder.read_dir() else {
        return false;
    };
    entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
}
