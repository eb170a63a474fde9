//! What Ansible is told about a plugin that is deprecated or has been renamed.

use super::markup;
use super::scope::Scope;
use crate::Dict;
use crate::declaration::{DeprecationDecl, RemovalDecl, StructDecl};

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
