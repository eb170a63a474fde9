//! The thin file through which Ansible finds each plugin.

use ansible_module_core::__private::tool::PluginKind;
use ansible_module_core::Result;

use super::python_docs::python_docs;
use super::runtime::runtime;
use super::{Built, NOTICE, yaml_file};
use crate::tree::{File, Tree};

const PLUGIN_SHIM: &str = include_str!("../../python/shims/plugin.py");
const MODULE_SHIM: &str = include_str!("../../python/shims/module.py");
/// Python 2 must be told the encoding of the documentation.
const MODULE_HEADER: &str = "#!/usr/bin/python\n# -*- coding: utf-8 -*-\n";

/// Where the plugins go.
#[derive(Clone, Copy)]
pub enum Home {
    Collection,
    BesidePlaybook,
}

impl Home {
    fn folder(self, kind: PluginKind) -> &'static str {
        let (in_collection, beside_playbook) = match kind {
            PluginKind::Module => ("plugins/modules", "library"),
            PluginKind::Action => ("plugins/action", "action_plugins"),
            PluginKind::Filter => ("plugins/filter", "filter_plugins"),
            PluginKind::Test => ("plugins/test", "test_plugins"),
            PluginKind::Lookup => ("plugins/lookup", "lookup_plugins"),
            PluginKind::Inventory => ("plugins/inventory", "inventory_plugins"),
        };
        match self {
            Self::Collection => in_collection,
            Self::BesidePlaybook => beside_playbook,
        }
    }

    fn utilities_folder(self) -> &'static str {
        match self {
            Self::Collection => "plugins/plugin_utils",
            Self::BesidePlaybook => "plugin_utils",
        }
    }
}

/// The files of all plugins, and the runtime package that they call.
pub fn plugins(built: &Built<'_>, home: Home) -> Result<Tree> {
    // Several crates may build beside one playbook.
    let package = format!("rust_{}", built.project.collection().replace('.', "_"));
    let mut tree = runtime(built, &format!("{}/{package}", home.utilities_folder()))?;

    for plugin in &built.description.plugins {
        let name = &plugin.name;
        let folder = home.folder(plugin.kind);
        let shim = shim(plugin.kind, &package, name);
        match plugin.kind {
            PluginKind::Module | PluginKind::Action => {
                let modules = home.folder(PluginKind::Module);
                let docs = python_docs(plugin);
                let module = format!("{MODULE_HEADER}{NOTICE}\n{docs}{MODULE_SHIM}");
                tree.add(format!("{modules}/{name}.py"), module)?;

                // Under the module's own name, Ansible's main process loads the launcher, so that
                // no worker has to.
                let actions = home.folder(PluginKind::Action);
                tree.add(format!("{actions}/{name}.py"), format!("{NOTICE}{shim}"))?;
            }
            PluginKind::Lookup | PluginKind::Inventory => {
                let docs = python_docs(plugin);
                tree.add(
                    format!("{folder}/{name}.py"),
                    format!("{NOTICE}{docs}{shim}"),
                )?;
            }
            PluginKind::Filter | PluginKind::Test => {
                tree.add(format!("{folder}/{name}.yml"), yaml_file(&plugin.docs))?;

                // All functions of a kind share one file.
                let shared = File::plain(format!("{NOTICE}{shim}"));
                tree.files.insert(format!("{folder}/{package}.py"), shared);
            }
        }
    }
    Ok(tree)
}

/// Python that defines the class which Ansible looks for, as a subclass of one in the runtime.
fn shim(kind: PluginKind, package: &str, name: &str) -> String {
    let named = format!("rust_name = \"{name}\"");
    let (class, runtime_file, base, body) = match kind {
        PluginKind::Module | PluginKind::Action => {
            ("ActionModule", "launcher", "Launcher", named.as_str())
        }
        PluginKind::Lookup => ("LookupModule", "lookup", "Lookup", named.as_str()),
        PluginKind::Inventory => ("InventoryModule", "inventory", "Inventory", named.as_str()),
        PluginKind::Filter => ("FilterModule", "functions", "Filters", "pass"),
        PluginKind::Test => ("TestModule", "functions", "Tests", "pass"),
    };
    let base = format!("_runtime(\"{package}\", \"{runtime_file}\").{base}");
    format!("{PLUGIN_SHIM}\n\nclass {class}({base}):\n    {body}\n")
}
