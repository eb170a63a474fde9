//! What Ansible is told about a plugin, an option or a return value that is deprecated or has been renamed.

use super::markup;
use super::scope::Scope;
use crate::declaration::{
    DeprecationDecl, Package, Placement, PluginDecl, RemovalDecl, ReturnDecl, StructDecl,
};
use crate::spec::{Removal, Spec};
use crate::{Dict, Value};

/// What follows "This option is".
pub fn in_words(removal: &Removal) -> String {
    if let Some(version) = &removal.version {
        return format!("deprecated, and will be removed in version {version}");
    }
    let date = removal.date.as_deref().unwrap_or_default();
    format!("deprecated, and will be removed after {date}")
}

/// Gives the documented options their key `deprecated`. Ansible's schema has none for those of a module.
pub fn mark_options(level: &Spec, entries: &mut Dict) {
    // The schema demands a reason and an alternative.
    const ELSEWHERE: &str = "See the option's description.";
    for option in &level.options {
        let Some(Value::Dict(entry)) = entries.get_mut(&option.name) else {
            continue;
        };
        if let Some(removal) = &option.removal {
            let mut section = Dict::new().with("why", ELSEWHERE);
            section.insert("alternatives", ELSEWHERE);
            section.insert_some("version", removal.version.as_ref());
            section.insert_some("removed_at_date", removal.date.as_ref());
            section.insert_some("collection_name", removal.collection.as_ref());
            entry.insert("deprecated", section);
        }
        if let Some(inner) = option.documented_options()
            && let Some(Value::Dict(suboptions)) = entry.get_mut("suboptions")
        {
            mark_options(inner, suboptions);
        }
    }
}

/// For the launcher: the keys that lead to each deprecated return value, and what to say when a playbook uses it.
pub fn deprecated_returns(plugin: &PluginDecl, package: &Package) -> Vec<Dict> {
    let mut entries = Vec::new();
    for (path, mut removal) in removals(&plugin.returns, &[]) {
        removal.collection = removal.collection.or(package.collection);
        let message = format!(
            "The return value '{}' of {} is deprecated.",
            path.join("."),
            plugin.name()
        );
        let notice = Removal::from(removal).describe(Dict::new().with("msg", message));
        entries.push(Dict::new().with("path", path).with("notice", notice));
    }
    entries
}

/// Those of a struct's fields, and of the structs directly inside it.
fn removals(ty: &ReturnDecl, outer: &[&'static str]) -> Vec<(Vec<&'static str>, RemovalDecl)> {
    let mut found = Vec::new();
    for field in ty.fields {
        let mut path = outer.to_vec();
        if field.placement != Placement::Flattened {
            path.push(field.name);
        }
        found.extend(removals(&field.ty, &path));
        if let Some(removal) = field.removal {
            found.push((path, removal));
        }
    }
    found
}

/// The `deprecated` section of `DOCUMENTATION`.
pub fn section(deprecation: &DeprecationDecl, scope: Scope<'_>) -> Dict {
    // `ansible-doc` 2.16 fails without an alternative.
    let alternative = deprecation.alternative.unwrap_or("There is none.");
    let mut section = Dict::new();
    section.insert_some("removed_in", deprecation.removal.version);
    section.insert_some("removed_at_date", deprecation.removal.date);
    section.insert("why", markup::inline(deprecation.why, scope));
    section.insert("alternative", markup::inline(alternative, scope));
    section
}

/// The plugin's `deprecation`, and that of each of its `former_names`, as `meta/runtime.yml` has them.
pub fn routing(declared: &StructDecl) -> Dict {
    let mut routing = Dict::new();
    if let Some(deprecation) = &declared.deprecation {
        let mut text = markup::plain(deprecation.why);
        if let Some(alternative) = deprecation.alternative {
            text = format!("{text} {}", markup::plain(alternative));
        }
        let entry = removal_entry(deprecation.removal).with("warning_text", text);
        routing.insert("deprecation", entry);
    }

    let mut former_names = Dict::new();
    for (name, removal) in declared.former_names {
        former_names.insert(*name, removal.map(removal_entry));
    }
    routing.insert_some("former_names", former_names);
    routing
}

fn removal_entry(removal: RemovalDecl) -> Dict {
    let mut entry = Dict::new();
    entry.insert_some("removal_version", removal.version);
    entry.insert_some("removal_date", removal.date);
    entry
}
