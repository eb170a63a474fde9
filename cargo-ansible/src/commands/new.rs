use std::path::Path;

use ansible_module_core::{Error, ErrorContext, Result};
use toml::{Table, Value};

use crate::cli::New;
use crate::project::split_collection_name;
use crate::terminal::status;

const TEMPLATE: [(&str, &str); 9] = [
    ("Cargo.toml", include_str!("../../template/Cargo.toml.in")),
    (".gitignore", "/target/\n"),
    ("README.md", include_str!("../../template/README.md")),
    (
        "CHANGELOG.md",
        "# Changelog\n\n## 0.1.0\n\nThe first release.\n",
    ),
    ("ansible.cfg", include_str!("../../template/ansible.cfg")),
    ("playbook.yml", include_str!("../../template/playbook.yml")),
    ("src/main.rs", include_str!("../../template/main.rs")),
    (
        "src/greeting.rs",
        include_str!("../../template/greeting.rs"),
    ),
    (
        "src/greeting.yml",
        include_str!("../../template/greeting.yml"),
    ),
];

const CORE: &str = "ansible-module-core";

pub fn new(options: &New) -> Result<()> {
    let (namespace, name) = split_collection_name(&options.collection)?;
    let folder = &options.dir;
    let is_free = |mut entries: std::fs::ReadDir| {
        entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
    };
    if folder.exists() && !folder.read_dir().is_ok_and(is_free) {
        return Err(Error::msg(format!(
            "{} exists and is not an empty folder",
            folder.display()
        )));
    }
    let source = Value::Table(
        options
            .core
            .as_deref()
            .map_or_else(|| Ok(own_source()), named_source)?,
    );
    for (path, template) in TEMPLATE {
        let text = template
            .replace("my_namespace", "\0")
            .replace("my_collection", name)
            .replace('\0', namespace);
        let path = folder.join(path);
        let write = || {
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::fs::write(
                &path,
                text.replace(
                    "CORE_SOURCE",
                    source.to_string().trim_matches(['{', ' ', '}']),
                ),
            )
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    status(
        "Created",
        format!(
            "the collection {} in {}",
            options.collection,
            folder.display()
        ),
    );
    status(
        "Next",
        "there, run `cargo test`, `cargo ansible build` and `ansible-playbook playbook.yml --diff`",
    );
    Ok(())
}

fn table<const N: usize>(entries: [(&str, &str); N]) -> Table {
    entries
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value.into()))
        .collect()
}

fn named_source(source: &str) -> Result<Table> {
    if source.contains("://") {
        return Ok(table([("git", source)]));
    }
    let crate_folder = [Path::new(source).join(CORE), source.into()]
        .into_iter()
        .find(|folder| folder.join("Cargo.toml").exists());
    match crate_folder {
        Some(folder) => Ok(table([("path", &folder.canonicalize()?.to_string_lossy())])),
        None if source.starts_with(|first: char| first.is_ascii_digit()) => {
            Ok(table([("version", source)]))
        }
        None => Err(Error::msg(format!(
            "--core takes a folder that holds {CORE}, a git URL or a version; `{source}` is none of these"
        ))),
    }
}

/// Where this tool's own source came from.
fn own_source() -> Table {
    let version = env!("CARGO_PKG_VERSION");
    if let Some((url, revision)) = installed_from_git() {
        return table([("git", &url), ("rev", &revision)]);
    }
    // Beside it in a checkout, or unpacked from `cargo package`. Cargo's own copy of a registry's crate does not count.
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let siblings =
        [CORE.to_owned(), format!("{CORE}-{version}")].map(|name| own.with_file_name(name));
    match siblings
        .iter()
        .find(|folder| folder.join("Cargo.toml").exists() && !folder.join(".cargo-ok").exists())
    {
        Some(folder) => table([("path", &folder.to_string_lossy())]),
        None => table([("version", version)]),
    }
}

/// Reads the record that `cargo install` keeps above its `bin` folder.
fn installed_from_git() -> Option<(String, String)> {
    let record = std::env::current_exe()
        .ok()?
        .parent()?
        .with_file_name(".crates.toml");
    let record: Table = std::fs::read_to_string(record).ok()?.parse().ok()?;
    let package = record
        .get("v1")?
        .as_table()?
        .keys()
        .find(|package| package.starts_with("cargo-ansible "))?;
    let (url, revision) = package
        .split_once("(git+")?
        .1
        .trim_end_matches(')')
        .rsplit_once('#')?;
    Some((url.split('?').next()?.into(), revision.into()))
}
