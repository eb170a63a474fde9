//! What in an existing collection would keep a Rust module from working, and so stops the build.

use std::fs;
use std::path::Path;

use ansible_module_core::__private::tool::PluginKind;
use ansible_module_core::{Error, Result, Value};
use glob::Pattern;
use walkdir::WalkDir;

use super::SOURCES;
use crate::describe::Plugin;
use crate::layout::{is_authors_file, is_twin};
use crate::project::{Existing, GALAXY_FILE, Project};
use crate::tree::{Tree, edited_leftovers};

/// Ansible's own actions that start a collection's module directly, each with those modules.
const RUN_BY_ANSIBLE: [(&str, &str, &str); 2] = [
    (
        "package",
        "community.general",
        "apk apt_rpm homebrew installp macports openbsd_pkg opkg pacman pkg5 pkgin pkgng portage portinstall \
         sorcery svr4pkg swdepot swupd urpmi xbps zypper",
    ),
    (
        "service",
        "community.general",
        "nosh openwrt_init runit svc",
    ),
];
/// `gather_facts` starts these on a network device.
const FACTS_MODULES: &str = "arista.eos.eos_facts cisco.asa.asa_facts cisco.ios.ios_facts cisco.iosxr.iosxr_facts \
    cisco.nxos.nxos_facts community.network.ironware_facts extreme.exos.exos_facts extreme.slxos.slxos_facts \
    extreme.voss.voss_facts frr.frr.frr_facts junipernetworks.junos.junos_facts vyos.vyos.vyos_facts";

pub fn check_plugin(project: &Project, existing: &Existing, plugin: &Plugin) -> Result<()> {
    let name = &plugin.name;
    let action = format!("plugins/action/{name}.py");
    if plugin.kind == PluginKind::Action && is_authors_file(&existing.root.join(&action)) {
        return Err(Error::msg(format!(
            "the collection has {action}, and the Rust action `{name}` needs that place; rename one, or delete that file"
        )));
    }
    if plugin.kind.is_task()
        && !is_twin(project, plugin)
        && let Some(caller) = direct_caller(existing, &project.collection(), name)
    {
        return Err(Error::msg(format!(
            "{caller} starts `{name}` without its action plugin, which only a Python module allows; \
             keep or restore plugins/modules/{name}.py"
        )));
    }
    Ok(())
}

/// What runs the module by `_execute_module`, other than its own action plugin, whose call reaches Rust.
fn direct_caller(existing: &Existing, collection: &str, name: &str) -> Option<String> {
    let full_name = format!("{collection}.{name}");
    for (action, owner, modules) in RUN_BY_ANSIBLE {
        if owner == collection && modules.split(' ').any(|module| module == name) {
            return Some(format!("ansible.builtin.{action}"));
        }
    }
    if FACTS_MODULES.split(' ').any(|module| module == full_name) {
        return Some("ansible.builtin.gather_facts".into());
    }

    let actions = existing.root.join("plugins/action");
    let own_action = actions.join(format!("{name}.py")).canonicalize().ok();
    let utilities = existing.root.join("plugins/plugin_utils");
    let files = WalkDir::new(actions)
        .into_iter()
        .chain(WalkDir::new(utilities));
    for path in files.flatten().map(|entry| entry.into_path()) {
        let is_python = path.extension().is_some_and(|suffix| suffix == "py");
        if is_python
            && path.canonicalize().ok() != own_action
            && is_authors_file(&path)
            && calls_module(&path, &full_name, name)
        {
            let shown = path.strip_prefix(&existing.root).unwrap_or(&path);
            return Some(shown.display().to_string());
        }
    }
    None
}

fn calls_module(path: &Path, full_name: &str, name: &str) -> bool {
    let text = fs::read_to_string(path)
        .unwrap_or_default()
        .replace('\'', "\"");
    let code: String = text.split_whitespace().collect();
    let signs = [
        format!("\"{full_name}\""),
        format!("_execute_module(\"{name}\""),
        format!("module_name=\"{name}\""),
    ];
    code.contains("_execute_module(") && signs.iter().any(|sign| code.contains(sign))
}

/// Fails if an edited plugin would stay behind. Ansible would still load it, without the launcher that it imports.
pub fn check_no_leftovers(existing: &Existing, sources: &Tree) -> Result<()> {
    let mut paths = edited_leftovers(&existing.root, SOURCES, sources)?;
    // A restored Python module has the place of a generated file, but not its notice.
    paths.retain(|path| path.ends_with(".py") && !is_authors_file(&existing.root.join(path)));
    if paths.is_empty() {
        return Ok(());
    }
    let paths = paths.join("\n  ");
    Err(Error::msg(format!(
        "these generated files are no longer needed, but have been edited; move them:\n  {paths}"
    )))
}

/// Fails if a pattern of the author's would keep one of these files out of the tarball.
pub fn check_is_shipped(existing: &Existing, paths: &[String]) -> Result<()> {
    let patterns = existing.galaxy["build_ignore"]
        .as_list()
        .unwrap_or_default();
    for text in patterns.iter().filter_map(Value::as_str) {
        // To Python's `fnmatch`, two stars are one.
        let mut simple = text.to_owned();
        while simple.contains("**") {
            simple = simple.replace("**", "*");
        }
        let Ok(pattern) = Pattern::new(&simple) else {
            continue;
        };
        let is_ignored = |path: &&String| {
            let mut with_folders = Path::new(path).ancestors();
            with_folders.any(|part| pattern.matches_path(part))
        };
        if let Some(path) = paths.iter().find(is_ignored) {
            return Err(Error::msg(format!(
                "`{text}` under `build_ignore` in {GALAXY_FILE} would keep {path} out of the tarball; narrow that pattern"
            )));
        }
    }
    Ok(())
}
