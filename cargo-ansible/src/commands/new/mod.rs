//! `cargo ansible new`: creates a crate from the template.

pub mod source;

use std::path::Path;

use ansible_module_core::{Error, Result};

use crate::cli::New;
use crate::project::split_collection_name;
use crate::terminal::status;
use crate::tree::File;

const TEMPLATE: [(&str, &str); 10] = [
    (
        "Cargo.toml",
        include_str!("../../../template/Cargo.toml.in"),
    ),
    (".gitignore", "/target/\n"),
    (
        ".github/workflows/ci.yml",
        include_str!("../../../template/ci.yml"),
    ),
    ("README.md", include_str!("../../../template/README.md")),
    (
        "CHANGELOG.md",
        "# Changelog\n\n## 0.1.0\n\nThe first release.\n",
    ),
    ("ansible.cfg", include_str!("../../../template/ansible.cfg")),
    (
        "playbook.yml",
        include_str!("../../../template/playbook.yml"),
    ),
    ("src/main.rs", include_str!("../../../template/main.rs")),
    (
        "src/greeting.rs",
        include_str!("../../../template/greeting.rs"),
    ),
    (
        "src/greeting.yml",
        include_str!("../../../template/greeting.yml"),
    ),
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

    for (path, template) in TEMPLATE {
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
    status(
        "Next",
        "there, run `cargo test`, `cargo ansible build --debug` and `ansible-playbook playbook.yml --diff`",
    );
    Ok(())
}

pub fn is_empty_but_for_git(folder: &Path) -> bool {
    let Ok(mut entries) = folder.read_dir() else {
        return false;
    };
    entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
}
