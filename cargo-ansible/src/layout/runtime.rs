//! The Python package that the plugins' files call, with `build.json` and the executables.

use ansible_module_core::__private::tool::PluginKind;
use ansible_module_core::{Dict, Result};
use walkdir::WalkDir;

use super::{Built, NOTICE};
use crate::cargo::Profile;
use crate::project::Project;
use crate::tree::checksum::{cksum, sha256, text_sha256};
use crate::tree::{File, Tree};

/// The name and the text of each file.
macro_rules! runtime_files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../python/runtime/", $name)))),*]
    };
}

const FOR_MODULES: &[(&str, &str)] = runtime_files!(
    "__init__.py",
    "answer.py",
    "build.py",
    "channel.py",
    "channel.sh",
    "compat.py",
    "connections.py",
    "controller_files.py",
    "delivery.py",
    "exchange.py",
    "hiding.py",
    "host.py",
    "host_variables.py",
    "interfaces.py",
    "keeper.py",
    "launch.sh",
    "launcher.py",
    "lease.py",
    "marks.py",
    "memory.py",
    "platform.sh",
    "relay.py",
    "sealed.py",
    "sessions.py",
    "shell.py",
    "store.sh"
);
const FOR_EXISTING: &[(&str, &str)] = runtime_files!(
    "existing.py",
    "findings.py",
    "freshness.py",
    "twins.py",
    "verdict.py"
);
const FOR_CONTROLLER: &[(&str, &str)] = runtime_files!(
    "action.py",
    "configuration.py",
    "coprocess.py",
    "functions.py",
    "inventory.py",
    "inventory_cache.py",
    "lookup.py",
    "services.py",
    "values.py"
);

pub const EXECUTABLES_FILE: &str = "executables.json";

/// The files that are the same wherever the crate is built.
pub fn runtime(built: &Built<'_>, folder: &str) -> Result<Tree> {
    let mut tree = Tree::default();
    let mut sources = FOR_MODULES.to_vec();
    if built.description.has_controller_plugins() {
        sources.extend(FOR_CONTROLLER);
    }
    if built.project.existing.is_some() {
        sources.extend(FOR_EXISTING);
    }
    for (name, text) in sources {
        tree.add(format!("{folder}/{name}"), format!("{NOTICE}{text}"))?;
    }
    tree.add(
        format!("{folder}/build.json"),
        format!("{}\n", build_json(built)),
    )?;
    Ok(tree)
}

/// The executables with their list, by their paths within the package.
pub fn executables(built: &Built<'_>) -> Result<Tree> {
    let mut tree = Tree::default();
    let mut executables = Vec::new();
    for executable in built.executables {
        let platforms = &executable.target.platforms;
        let content = &executable.content;
        let platform = platforms[0].to_lowercase().replace(' ', "-");
        let hash = &sha256(content)[..24];
        let name = format!("{}-{platform}-{hash}", built.project.collection());
        tree.add_file(format!("bin/{name}"), File::executable(content.clone()))?;
        let entry = Dict::new()
            .with("platforms", platforms.clone())
            .with("file", name)
            .with("cksum", cksum(content));
        executables.push(entry);
    }

    let plugins = &built.description.plugins;
    let names: Vec<&String> = plugins.iter().map(|plugin| &plugin.name).collect();
    let mut list = Dict::new()
        .with("executables", executables)
        .with("plugins", names);
    // There, a tarball takes whatever executables the last build has left.
    if built.project.existing.is_some() {
        list.insert("is_debug", built.profile == Profile::Debug);
        list.insert("sources", source_checksums(built.project)?);
    }
    tree.add(EXECUTABLES_FILE, format!("{list}\n"))?;
    Ok(tree)
}

/// The crate's files, by their paths in the collection.
fn source_checksums(project: &Project) -> Result<Dict> {
    let mut checksums = Dict::new();
    for name in ["Cargo.lock", "Cargo.toml", "build.rs", "src"] {
        let files = WalkDir::new(project.folder.join(name)).sort_by_file_name();
        for entry in files.into_iter().flatten() {
            // An editor's swap files and backups come and go.
            let file_name = entry.file_name().to_string_lossy();
            let is_litter = file_name.starts_with(['.', '#']) || file_name.ends_with('~');
            if let Ok(path) = entry.path().strip_prefix(project.root())
                && entry.file_type().is_file()
                && !is_litter
            {
                let checksum = text_sha256(&std::fs::read(entry.path())?);
                checksums.insert(path.to_string_lossy(), checksum);
            }
        }
    }
    Ok(checksums)
}

/// All else that the Python knows about this build.
fn build_json(built: &Built<'_>) -> Dict {
    let mut modules = Dict::new();
    let mut deprecated_returns = Dict::new();
    let mut lookups = Dict::new();
    let mut inventories = Dict::new();
    let mut filters = Vec::new();
    let mut tests = Vec::new();
    for plugin in &built.description.plugins {
        let name = &plugin.name;
        if let Some([_, ..]) = plugin.deprecated_returns.as_list() {
            deprecated_returns.insert(name, plugin.deprecated_returns.clone());
        }
        match plugin.kind {
            PluginKind::Module => {
                modules.insert(name, plugin.controller_files.clone());
            }
            PluginKind::Lookup => {
                lookups.insert(name, plugin.configuration.clone());
            }
            PluginKind::Inventory => {
                inventories.insert(name, plugin.configuration.clone());
            }
            PluginKind::Action => {}
            PluginKind::Filter => filters.push(name),
            PluginKind::Test => tests.push(name),
        }
    }
    Dict::new()
        .with("collection", built.project.collection())
        .with("has_sessions", built.description.has_sessions)
        .with("modules", modules)
        .with("deprecated_returns", deprecated_returns)
        .with("lookups", lookups)
        .with("inventories", inventories)
        .with(
            "ansible_inventory_keys",
            PluginKind::ANSIBLE_INVENTORY_KEYS.to_vec(),
        )
        .with("filters", filters)
        .with("tests", tests)
}
