//! The lines that `galaxy.yml`, `meta/runtime.yml` and the ignore files need.

use std::path::Path;

use ansible_module_core::__private::tool::PluginKind;
use ansible_module_core::{Error, Result, Value};

use super::edits::Edit;
use crate::describe::Plugin;
use crate::layout::plugins::{Home, package_folder};
use crate::layout::{Built, is_twin, routing, sanity};
use crate::project::{Existing, GALAXY_FILE, Project};
use crate::terminal::warning;
use crate::tree::Tree;
use crate::yaml::edit::Entry;

const RECORDS: &str = "*.cargo-ansible.*.json";

pub fn all(built: &Built<'_>, existing: &Existing, generated: &Tree) -> Result<Vec<Edit>> {
    let project = built.project;
    let package = package_folder(project, Home::Collection);
    let package = (!generated.files.is_empty()).then_some(package.as_str());
    let galaxy = galaxy_yml(existing, &project.folder, package)?;
    let runtime = runtime_yml(built, existing)?;
    let routing = runtime.document()?;
    let paths: Vec<&str> = generated.files.keys().map(String::as_str).collect();

    let mut edits = vec![galaxy, runtime];
    for minor in sanity::MINOR_VERSIONS {
        let mut ignores = Edit::start(existing.root.join(sanity::ignore_file(minor)))?;
        let needed = sanity::ignores(project, &routing, generated, minor);
        for line in ignores.entries() {
            let path = line.split(' ').next().unwrap_or_default();
            if paths.contains(&path) && !needed.contains(&line) {
                warning(format!(
                    "{} has `{line}` for a file that is now generated; remove it",
                    sanity::ignore_file(minor)
                ));
            }
        }
        ignores.add_lines(&needed);
        edits.push(ignores);
    }
    Ok(edits)
}

/// Keeps Cargo's output and the build's records out of the tarball. `package` is the launcher's folder, if there is one.
pub fn galaxy_yml(existing: &Existing, crate_folder: &Path, package: Option<&str>) -> Result<Edit> {
    let mut edit = Edit::start(existing.root.join(GALAXY_FILE))?;
    let own = edit.document()?;
    // With `manifest`, only what it names goes in, and `build_ignore` is an error.
    if let Some(manifest) = own.get("manifest") {
        if let Some(package) = package {
            require_directives(&mut edit, manifest, package);
        }
        return Ok(edit);
    }
    let has = |pattern: &str| {
        own["build_ignore"]
            .as_list()
            .unwrap_or_default()
            .contains(&pattern.into())
    };

    let mut entries = Vec::new();
    if !has(RECORDS) {
        entries.push(Entry::item(&["build_ignore"], RECORDS));
    }
    if let Ok(folder) = crate_folder.strip_prefix(&existing.root) {
        let folder = folder.display().to_string();
        let target = format!("{folder}/target");
        if !has(&folder) && !has(&format!("{folder}/*")) && !has(&target) {
            entries.push(Entry::item(&["build_ignore"], &target));
        }
    }
    // In a project that commits its installed collections, it would hide the executables.
    if let Some(gitignore) = package.map(|package| format!("{package}/.gitignore"))
        && !has(&gitignore)
    {
        entries.push(Entry::item(&["build_ignore"], &gitignore));
    }
    edit.add_entries(&entries);
    Ok(edit)
}

/// A `manifest` leaves the scripts and the executables out, unless a directive names them. Their order matters, so
/// the author adds it.
fn require_directives(edit: &mut Edit, manifest: &Value, package: &str) {
    let text = manifest.to_string();
    let gitignore = format!("{package}/.gitignore");
    // Each goes to the top of the list.
    for (sign, directive) in [
        (gitignore.as_str(), format!("exclude {gitignore}")),
        (package, format!("recursive-include {package} **")),
    ] {
        if !text.contains(sign) {
            edit.leave_to_author(&Entry::item(&["manifest", "directives"], &directive));
        }
    }
}

fn runtime_yml(built: &Built<'_>, existing: &Existing) -> Result<Edit> {
    let mut edit = Edit::start(existing.root.join(routing::PATH))?;
    let own = edit.document()?;
    let plugins = &built.description.plugins;

    let mut entries = Vec::new();
    if !plugins.is_empty() && own["requires_ansible"].is_null() {
        // The author may have raised it in our line.
        let saved = edit.saved_document()?;
        let range = saved["requires_ansible"]
            .as_str()
            .unwrap_or(routing::REQUIRES_ANSIBLE);
        entries.push(Entry::value(&["requires_ansible"], range));
    }
    if !plugins.is_empty()
        && sanity::oldest_minor(&own).is_some_and(|oldest| oldest < *sanity::MINOR_VERSIONS.start())
    {
        warning(format!(
            "{} admits older releases of ansible-core than Rust modules support; set `requires_ansible` to \"{}\"",
            routing::PATH,
            routing::REQUIRES_ANSIBLE
        ));
    }
    // Each line goes to the top of its block.
    for plugin in plugins.iter().rev() {
        entries.extend(route_entries(built.project, plugin, &own)?);
        if !is_twin(built.project, plugin) {
            entries.extend(group_entries(built.project, plugin, &own));
        }
    }
    edit.add_entries(&entries);
    Ok(edit)
}

/// While a module has a twin, the Python one decides on its names and its life.
fn route_entries(project: &Project, plugin: &Plugin, own: &Value) -> Result<Vec<Entry>> {
    let section = routing::section(plugin);
    let mut entries = Vec::new();
    for (name, route) in routing::routes(project, plugin) {
        let existing = &own["plugin_routing"][section][name.as_str()];
        let is_own_name = name == plugin.name;
        if is_own_name {
            check_leads_here(plugin, existing, &route)?;
            // A module's launcher runs the action that a redirect leads to.
            if plugin.kind == PluginKind::Action {
                check_leads_here(
                    plugin,
                    &own["plugin_routing"]["action"][name.as_str()],
                    &route,
                )?;
            }
        }
        for (key, value) in route.as_dict().into_iter().flatten() {
            let is_needed = key == "action_plugin" || !is_twin(project, plugin);
            let is_settled = !existing[key].is_null() || (!is_own_name && !existing.is_null());
            if is_needed && !is_settled {
                add_leaves(
                    &["plugin_routing", section, &name, key],
                    value,
                    &mut entries,
                );
            }
        }
    }
    Ok(entries)
}

fn check_leads_here(plugin: &Plugin, existing: &Value, needed: &Value) -> Result<()> {
    if let Some(action) = existing["action_plugin"].as_str()
        && existing["action_plugin"] != needed["action_plugin"]
    {
        return Err(Error::msg(format!(
            "{} has an `action_plugin` for {name}, and the launcher needs that key; to keep {action}, remove the key and \
             write `redirect: {action}` under plugin_routing.action.{name}",
            routing::PATH,
            name = plugin.name
        )));
    }
    for key in ["redirect", "tombstone"] {
        if !existing[key].is_null() && existing[key] != needed[key] {
            return Err(Error::msg(format!(
                "{} has a `{key}` for {}, so no task would reach the Rust {}; remove it, or leave that one in Python",
                routing::PATH,
                plugin.name,
                plugin.kind
            )));
        }
    }
    Ok(())
}

fn add_leaves(path: &[&str], value: &Value, entries: &mut Vec<Entry>) {
    if let Some(text) = value.as_str() {
        entries.push(Entry::value(path, text));
    }
    for (key, inner) in value.as_dict().into_iter().flatten() {
        add_leaves(&[path, &[key]].concat(), inner, entries);
    }
}

/// The collection's group `all`, if it has one, is its own affair.
fn group_entries(project: &Project, plugin: &Plugin, own: &Value) -> Vec<Entry> {
    let names = [
        Value::from(&plugin.name),
        format!("{}.{}", project.collection(), plugin.name).into(),
    ];
    let mut entries = Vec::new();
    for group in &plugin.groups {
        let members = own["action_groups"][group.as_str()]
            .as_list()
            .unwrap_or_default();
        if !names.iter().any(|name| members.contains(name)) {
            entries.push(Entry::item(&["action_groups", group], &plugin.name));
        }
    }
    entries
}
