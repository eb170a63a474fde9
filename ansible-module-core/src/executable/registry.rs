//! The plugins that `main!` lists.

use crate::Result;
use crate::declaration::checks::{mentions, top_level_output};
use crate::declaration::{CheckResult, Package, PluginDecl, PluginKind, same};
use crate::plugin::{Plugin, Run, RunModule};
use crate::sys::stdio::Diverted;

type Serve = fn(&Registry, &mut Diverted) -> Result<()>;

/// What an executable holds.
pub struct Registry {
    pub(super) package: Package,
    pub(super) plugins: &'static [Plugin],
    /// Absent without controller plugins, so that the linker drops the code.
    pub(super) serve: Option<Serve>,
}

impl Registry {
    /// An executable with these plugins.
    pub const fn new(package: Package, plugins: &'static [Plugin]) -> Self {
        Self {
            package,
            plugins,
            serve: server_for(plugins),
        }
    }

    pub(super) fn module_names(&self) -> Vec<&'static str> {
        self.plugins
            .iter()
            .filter(|plugin| matches!(plugin.run, Run::OnHost(_)))
            .map(|plugin| plugin.decl.name())
            .collect()
    }

    /// `name` may be fully qualified.
    pub(super) fn module(&self, name: &str) -> Option<RunModule> {
        let short_name = name.rsplit('.').next()?;
        self.plugins.iter().find_map(|plugin| match plugin.run {
            Run::OnHost(run) if plugin.decl.name() == short_name => Some(run),
            _ => None,
        })
    }
}

#[cfg(feature = "controller")]
const fn server_for(plugins: &[Plugin]) -> Option<Serve> {
    each!(plugin in plugins => {
        if plugin.decl.kind.runs_on_controller() {
            return Some(super::serve::serve);
        }
    });
    None
}

#[cfg(not(feature = "controller"))]
const fn server_for(_: &[Plugin]) -> Option<Serve> {
    None
}

/// The checks that only `main!` can make: a missing or shared name, a reserved option, and markup in an output.
///
/// `entries` has the plugins of each listed type, and `type_names` its Rust name, for the messages.
pub const fn check_plugins(
    entries: &[&[Plugin]],
    type_names: &[&str],
    all: &[Plugin],
) -> CheckResult {
    let mut index = 0;
    each!(entry in entries => {
        each!(plugin in *entry => {
            return_if_error!(check_plugin(&plugin.decl, type_names[index], all));
        });
        index += 1;
    });
    CheckResult::OK
}

/// How many plugins the listed types have together.
pub const fn count_plugins(entries: &[&[Plugin]]) -> usize {
    let mut count = 0;
    each!(entry in entries => {
        count += entry.len();
    });
    count
}

/// The plugins of all listed types, which number `COUNT`.
pub const fn join_plugins<const COUNT: usize>(entries: &[&[Plugin]]) -> [Plugin; COUNT] {
    let mut joined = [Plugin::PLACEHOLDER; COUNT];
    let mut index = 0;
    each!(entry in entries => {
        each!(plugin in *entry => {
            joined[index] = *plugin;
            index += 1;
        });
    });
    joined
}

const fn check_plugin(plugin: &PluginDecl, type_name: &str, all: &[Plugin]) -> CheckResult {
    let Some(name) = plugin.declared.name else {
        return CheckResult::error(&["`", type_name, "` has no name; "])
            .and(&["add `#[module(name = \"..\")]` to it"]);
    };
    if count_namesakes(plugin, name, all) > 1 {
        return CheckResult::error(&["`", type_name, "` is not the only one "]).and(&[
            "named `",
            name,
            "`; rename one",
        ]);
    }
    if plugin.declared.sandbox.is_some() && plugin.kind.runs_on_controller() {
        return CheckResult::error(&["`", type_name, "` runs on the controller, "])
            .and(&["where there is no sandbox; remove `sandbox`, which is for modules"]);
    }
    if matches!(plugin.kind, PluginKind::Inventory) {
        return_if_error!(check_inventory_options(plugin, type_name));
    }
    // A struct that derives `ModuleOutput` has checked its own keys.
    if plugin.kind.is_task() && plugin.returns.properties.is_some() {
        return_if_error!(top_level_output(&plugin.returns));
    }
    let markup = mentions::returned_mentions(plugin.declared, &plugin.returns);
    if markup.is_error() {
        return markup.and(&[" (in the output of `", type_name, "`)"]);
    }
    CheckResult::OK
}

const fn check_inventory_options(plugin: &PluginDecl, type_name: &str) -> CheckResult {
    each!(key in PluginKind::ANSIBLE_INVENTORY_KEYS => {
        if plugin.declared.option(key).is_some() {
            return CheckResult::error(&["`", type_name, "` has an option or alias `", key, "`, "])
                .and(&["which Ansible reads itself in an inventory file; rename it"]);
        }
    });
    CheckResult::OK
}

/// How many plugins a playbook could mean by this one's name, itself included.
const fn count_namesakes(plugin: &PluginDecl, name: &str, all: &[Plugin]) -> usize {
    let mut count = 0;
    each!(other in all => {
        let same_kind = same(plugin.kind.name(), other.decl.kind.name());
        let both_tasks = plugin.kind.is_task() && other.decl.kind.is_task();
        if (same_kind || both_tasks)
            && let Some(other_name) = other.decl.declared.name
            && same(name, other_name)
        {
            count += 1;
        }
    });
    count
}
