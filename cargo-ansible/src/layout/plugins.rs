//! The thin file through which Ansible finds each plugin.

use ansible_module_core::__private::tool::PluginKind;
use ansible_module_core::Result;

use super::python_docs::python_docs;
use super::runtime::{executables, runtime};
use super::{Built, NOTICE, is_twin, launcher_name, sanity, stub, yaml_file};
use crate::describe::Plugin;
use crate::project::Project;
use crate::tree::{File, Tree};

const FUTURE_IMPORT: &str = "\nfrom __future__ import annotations\n";
const PLUGIN_SHIM: &str = include_str!("../../python/shims/plugin.py");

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

/// Several crates may build beside one playbook, so each has its own.
fn package_name(project: &Project) -> String {
    format!("rust_{}", project.collection().replace('.', "_"))
}

/// The folder of the runtime package.
pub fn package_folder(project: &Project, home: Home) -> String {
    format!("{}/{}", home.utilities_folder(), package_name(project))
}

/// The files of all plugins, the runtime package that they call, and the executables.
pub fn plugins(built: &Built<'_>, home: Home) -> Result<Tree> {
    let mut tree = sources(built, home)?;
    let folder = package_folder(built.project, home);
    for (path, file) in executables(built)?.files {
        tree.add_file(format!("{folder}/{path}"), file)?;
    }
    Ok(tree)
}

/// The same without the executables.
pub fn sources(built: &Built<'_>, home: Home) -> Result<Tree> {
    let package = package_name(built.project);
    let mut tree = runtime(built, &package_folder(built.project, home))?;
    let licence = sanity::licence_header(built.project);

    for plugin in &built.description.plugins {
        let name = &plugin.name;
        let folder = home.folder(plugin.kind);
        let shim = shim(built.project, plugin);
        match plugin.kind {
            PluginKind::Module | PluginKind::Action => {
                if !is_twin(built.project, plugin) {
                    let modules = home.folder(PluginKind::Module);
                    tree.add(
                        format!("{modules}/{name}.py"),
                        stub::module(built.project, plugin),
                    )?;
                }

                // Under the module's own name, Ansible's main process loads the launcher, so that
                // no worker has to.
                let actions = home.folder(PluginKind::Action);
                let launcher = launcher_name(built.project, plugin);
                tree.add(
                    format!("{actions}/{launcher}.py"),
                    format!("{NOTICE}{shim}"),
                )?;
            }
            PluginKind::Lookup | PluginKind::Inventory => {
                let docs = python_docs(plugin);
                tree.add(
                    format!("{folder}/{name}.py"),
                    format!("{NOTICE}{licence}{FUTURE_IMPORT}\n{docs}{shim}"),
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
fn shim(project: &Project, plugin: &Plugin) -> String {
    let package = package_name(project);
    let named = format!("rust_name = \"{}\"", plugin.name);
    let (class, runtime_file, base, body) = match plugin.kind {
        PluginKind::Module if is_twin(project, plugin) => {
            ("ActionModule", "twins", "Twin", named.as_str())
        }
        PluginKind::Module if project.existing.is_some() => {
            ("ActionModule", "existing", "Module", named.as_str())
        }
        PluginKind::Module => ("ActionModule", "launcher", "Launcher", named.as_str()),
        PluginKind::Action => ("ActionModule", "action", "Action", named.as_str()),
        PluginKind::Lookup => ("LookupModule", "lookup", "Lookup", named.as_str()),
        PluginKind::Inventory => ("InventoryModule", "inventory", "Inventory", named.as_str()),
        PluginKind::Filter => ("FilterModule", "functions", "Filters", "pass"),
        PluginKind::Test => ("TestModule", "functions", "Tests", "pass"),
    };
    let base = format!("_runtime(\"{package}\", \"{runtime_file}\").{base}");
    format!("{PLUGIN_SHIM}\n\nclass {class}({base}):\n    {body}\n")
}
