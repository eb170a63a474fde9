//! The Python package that the plugins' files call, with `build.json` and the executables.

use ansible_module_core::__private::tool::PluginKind;
use ansible_module_core::{Dict, Result};

use super::{Built, NOTICE, is_twin};
use crate::tree::checksum::{cksum, sha256};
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
    "controller_files.py",
    "exchange.py",
    "hiding.py",
    "host.py",
    "interfaces.py",
    "keeper.py",
    "launch.sh",
    "launcher.py",
    "lease.py",
    "marks.py",
    "platform.sh",
    "relay.py",
    "sessions.py",
    "shell.py",
    "store.sh",
    "twins.py"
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
    let list = Dict::new()
        .with("executables", executables)
        .with("plugins", names);
    tree.add(EXECUTABLES_FILE, format!("{list}\n"))?;
    Ok(tree)
}

/// All else that the Python knows about this build.
fn build_json(built: &Built<'_>) -> Dict {
    let mut twins = Vec::new();
    let mut modules = Dict::new();
    let mut deprecated_returns = Dict::new();
    let mut lookups = Dict::new();
    let mut inventories = Dict::new();
    let mut actions = Vec::new();
    let mut filters = Vec::new();
    let mut tests = Vec::new();
    for plugin in &built.description.plugins {
        let name = &plugin.name;
        if is_twin(built.project, plugin) {
            twins.push(name);
        }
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
            PluginKind::Action => actions.push(name),
            PluginKind::Filter => filters.push(name),
            PluginKind::Test => tests.push(name),
        }
    }
    Dict::new()
        .with("collection", built.project.collection())
        .with("has_sessions", built.description.has_sessions)
        .with("modules", modules)
        .with("deprecated_returns", deprecated_returns)
        .with("twins", twins)
        .with("lookups", lookups)
        .with("inventories", inventories)
        .with(
            "ansible_inventory_keys",
            PluginKind::ANSIBLE_INVENTORY_KEYS.to_vec(),
        )
        .with("actions", actions)
        .with("filters", filters)
        .with("tests", tests)
}
