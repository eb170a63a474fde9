//! The author's crate, and the collection that it is to become.

mod existing;
mod names;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ansible_module_core::{Error, ErrorContext, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use serde::Deserialize;

pub use existing::{Existing, GALAXY_FILE};
pub use names::{is_galaxy_name, is_plain_name, split_collection_name};

/// Keys of `galaxy.yml` that come from Cargo's own `[package]`.
const PACKAGE_KEYS: [&str; 7] = [
    "authors",
    "description",
    "documentation",
    "homepage",
    "license",
    "repository",
    "version",
];

/// Where `init` puts the crate in an existing collection.
pub const CRATE_FOLDER: &str = "rust";

/// `[package.metadata.ansible]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The folder of the existing collection that the crate is part of.
    collection: Option<PathBuf>,
    #[serde(default)]
    pub namespace: String,
    #[serde(default)]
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
    pub existing: Option<Existing>,
    pub binary: Target,
    pub folder: PathBuf,
    pub workspace: PathBuf,
    pub target_dir: PathBuf,
}

impl Project {
    /// Without a `manifest_path`, the crate is that of the current directory.
    pub fn load(manifest_path: Option<&Path>) -> Result<Self> {
        let path = match manifest_path {
            Some(path) => path.to_owned(),
            None => nearest_manifest()?,
        };
        let path = path
            .canonicalize()
            .with_context(|| format!("cannot read {}", path.display()))?;
        let metadata = MetadataCommand::new()
            .manifest_path(&path)
            .no_deps()
            .exec()?;
        let package = choose_package(&metadata, &path)?.clone();
        let mut settings = read_settings(&package, &path)?;
        let folder = package
            .manifest_path
            .parent()
            .context("the manifest has no folder")?;
        let existing = match &settings.collection {
            Some(root) => Some(existing_collection(folder.as_std_path(), root)?),
            None => None,
        };
        if let Some(existing) = &existing {
            settings.namespace = existing.namespace.clone();
            settings.name = existing.name.clone();
        }

        Ok(Self {
            existing,
            binary: binary(&package)?,
            folder: folder.into(),
            package,
            settings,
            workspace: metadata.workspace_root.into(),
            target_dir: metadata.target_directory.into(),
        })
    }

    /// The folder that has the author's `plugins` and `meta`.
    pub fn root(&self) -> &Path {
        match &self.existing {
            Some(existing) => &existing.root,
            None => &self.folder,
        }
    }

    pub fn collection(&self) -> String {
        format!("{}.{}", self.settings.namespace, self.settings.name)
    }
}

fn nearest_manifest() -> Result<PathBuf> {
    for folder in std::env::current_dir()?.ancestors() {
        let own = folder.join("Cargo.toml");
        if own.exists() {
            return Ok(own);
        }
        let of_collection = folder.join(CRATE_FOLDER).join("Cargo.toml");
        if folder.join(GALAXY_FILE).exists() && of_collection.exists() {
            return Ok(of_collection);
        }
    }
    Err(Error::msg(
        "there is no Cargo.toml here or above; start a crate with `cargo ansible new`, \
         or with `cargo ansible init` in a collection that you have",
    ))
}

fn existing_collection(crate_folder: &Path, root: &Path) -> Result<Existing> {
    let existing = Existing::load(&crate_folder.join(root))?;
    if existing.root == crate_folder.canonicalize()? {
        return Err(Error::msg(format!(
            "the crate needs a folder of its own; move it to {CRATE_FOLDER}/, and set `collection = \"..\"`"
        )));
    }
    Ok(existing)
}

/// The manifest's own package, or else the only collection in its workspace.
fn choose_package<'a>(metadata: &'a Metadata, manifest: &Path) -> Result<&'a Package> {
    let mut collections = Vec::new();
    for package in &metadata.packages {
        let own_manifest = package.manifest_path.canonicalize();
        if own_manifest.is_ok_and(|path| path == manifest) {
            return Ok(package);
        }
        if package.metadata.get("ansible").is_some() {
            collections.push(package);
        }
    }
    match collections[..] {
        [only] => Ok(only),
        _ => Err(Error::msg(
            "this is a workspace; choose the collection's crate with --manifest-path",
        )),
    }
}

fn read_settings(package: &Package, manifest: &Path) -> Result<Settings> {
    let Some(table) = package.metadata.get("ansible") else {
        return Err(Error::msg(format!(
            "{} names no collection; add\n\n[package.metadata.ansible]\nnamespace = \"..\"\nname = \"..\"",
            manifest.display()
        )));
    };
    for key in PACKAGE_KEYS {
        if table.get(key).is_some() {
            return Err(Error::msg(format!(
                "move `{key}` from [package.metadata.ansible] to [package]"
            )));
        }
    }
    let settings = Settings::deserialize(table).context("[package.metadata.ansible]")?;
    if settings.collection.is_none() {
        for key in ["namespace", "name"] {
            table
                .get(key)
                .with_context(|| format!("[package.metadata.ansible] has no `{key}`"))?;
        }
        split_collection_name(&format!("{}.{}", settings.namespace, settings.name))?;
        return Ok(settings);
    }
    for key in ["namespace", "name", "include", "tags", "dependencies"] {
        if table.get(key).is_some() {
            return Err(Error::msg(format!(
                "the collection's {GALAXY_FILE} rules; remove `{key}` from [package.metadata.ansible]"
            )));
        }
    }
    Ok(settings)
}

fn binary(package: &Package) -> Result<Target> {
    let mut binaries: Vec<&Target> = package
        .targets
        .iter()
        .filter(|target| target.is_bin())
        .collect();
    if let Some(name) = &package.default_run {
        binaries.retain(|target| target.name == *name);
    }
    match binaries[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::msg(
            "the crate has no executable; put `ansible_module_core::main!(..)` into src/main.rs",
        )),
        _ => Err(Error::msg(
            "the crate has several executables; name the collection's as `default-run` in [package]",
        )),
    }
}
