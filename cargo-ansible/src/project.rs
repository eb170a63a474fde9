//! The author's crate, and the collection that it is to become.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ansible_module_core::{Error, ErrorContext, Result};
use cargo_metadata::{MetadataCommand, Package, Target};
use serde::Deserialize;

use crate::cli::Manifest;

/// `[package.metadata.ansible]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub namespace: String,
    pub name: String,
    #[serde(default)]
    pub targets: Vec<String>,
    #[serde(default)]
    pub include: Vec<PathBuf>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub dependencies: BTreeMap<String, String>,
}

pub struct Project {
    pub package: Package,
    pub settings: Settings,
    pub binary: Target,
    pub folder: PathBuf,
    pub workspace: PathBuf,
    pub target_dir: PathBuf,
}

impl Project {
    pub fn load(manifest: &Manifest) -> Result<Self> {
        let path = match &manifest.manifest_path {
            Some(path) => path.clone(),
            None => (std::env::current_dir()?
                .ancestors()
                .map(|folder| folder.join("Cargo.toml"))
                .find(|path| path.exists()))
            .context(
                "there is no Cargo.toml here or above; start a crate with `cargo ansible new`",
            )?,
        };
        let path = path
            .canonicalize()
            .with_context(|| format!("cannot read {}", path.display()))?;
        let metadata = MetadataCommand::new()
            .manifest_path(&path)
            .no_deps()
            .exec()?;
        let is_named = |package: &&Package| {
            package
                .manifest_path
                .canonicalize()
                .is_ok_and(|own| own == path)
        };
        let collections = Vec::from_iter(
            metadata
                .packages
                .iter()
                .filter(|package| package.metadata.get("ansible").is_some()),
        );
        let package = match (metadata.packages.iter().find(is_named), &collections[..]) {
            (Some(package), _) | (None, &[package]) => package.clone(),
            _ => {
                return Err(Error::msg(
                    "this is a workspace; choose the collection's crate with --manifest-path",
                ));
            }
        };
        let settings = package.metadata.get("ansible").with_context(|| {
            format!("{} names no collection; add\n\n[package.metadata.ansible]\nnamespace = \"..\"\nname = \"..\"", path.display())
        })?;
        let settings = Settings::deserialize(settings).context("[package.metadata.ansible]")?;
        split_collection_name(&format!("{}.{}", settings.namespace, settings.name))?;
        Ok(Self {
            binary: binary(&package)?,
            folder: package
                .manifest_path
                .parent()
                .context("the manifest has no folder")?
                .into(),
            package,
            settings,
            workspace: metadata.workspace_root.into(),
            target_dir: metadata.target_directory.into(),
        })
    }

    pub fn collection(&self) -> String {
        format!("{}.{}", self.settings.namespace, self.settings.name)
    }
}

fn binary(package: &Package) -> Result<Target> {
    let wanted = |target: &&Target| {
        target.is_bin()
            && package
                .default_run
                .as_ref()
                .is_none_or(|name| *name == target.name)
    };
    match Vec::from_iter(package.targets.iter().filter(wanted))[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::msg(
            "the crate has no executable; put `ansible_module_core::main!(..)` into src/main.rs",
        )),
        _ => Err(Error::msg(
            "the crate has several executables; name the collection's as `default-run` in [package]",
        )),
    }
}

pub fn split_collection_name(collection: &str) -> Result<(&str, &str)> {
    const PYTHON_KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
                                   global if import in is lambda nonlocal not or pass raise return try while with yield";
    let is_valid = |part: &str| {
        is_plain_name(part)
            && !part.contains("__")
            && !PYTHON_KEYWORDS.split(' ').any(|word| word == part)
    };
    collection.split_once('.').filter(|(namespace, name)| is_valid(namespace) && is_valid(name)).with_context(|| {
        format!(
            "`{collection}` is no collection name; write NAMESPACE.NAME, each of lower-case letters, digits and single \
             underscores, starting with a letter, and no Python keyword"
        )
    })
}

pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .chars()
            .all(|character| matches!(character, 'a'..='z' | '0'..='9' | '_'))
}
