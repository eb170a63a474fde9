//! Where a new crate gets `ansible-module-core` from, as the keys of a Cargo dependency.

use std::path::Path;

use ansible_module_core::{Error, Result};
use toml::Table;

const CORE: &str = "ansible-module-core";

fn table<const N: usize>(entries: [(&str, &str); N]) -> Table {
    entries
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value.into()))
        .collect()
}

/// The keys for the source that `--core` names, or else for this tool's own.
pub fn keys(named: Option<&str>) -> Result<String> {
    let source = match named {
        Some(named) => named_source(named)?,
        None => own_source(),
    };
    let inline_table = toml::Value::Table(source).to_string();
    Ok(inline_table.trim_matches(['{', ' ', '}']).to_owned())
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

/// The URL and the revision, from the record that `cargo install` keeps above its `bin` folder.
fn installed_from_git() -> Option<(String, String)> {
    let executable = std::env::current_exe().ok()?;
    let path = executable.parent()?.with_file_name(".crates.toml");
    let record: Table = std::fs::read_to_string(path).ok()?.parse().ok()?;
    let packages = record.get("v1")?.as_table()?;

    // A key reads `cargo-ansible VERSION (git+URL?QUERY#REVISION)`.
    let key = packages
        .keys()
        .find(|key| key.starts_with("cargo-ansible "))?;
    let (_, source) = key.split_once("(git+")?;
    let (url_and_query, revision) = source.trim_end_matches(')').rsplit_once('#')?;
    let url = url_and_query.split('?').next()?;
    Some((url.into(), revision.into()))
}
