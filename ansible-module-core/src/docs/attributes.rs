//! The `attributes` of `DOCUMENTATION`: what a task supports.

use super::markup;
use super::scope::Scope;
use crate::Dict;
use crate::declaration::{Package, PluginDecl, StructDecl, Support};

pub fn attributes(plugin: &PluginDecl, package: &Package, scope: Scope<'_>) -> Dict {
    let platform = attribute("The systems that it can manage.", "N/A").with("platforms", "posix");
    let mut attributes = Dict::new()
        .with("check_mode", check_mode(plugin, scope))
        .with("diff_mode", diff_mode(plugin.declared, scope))
        .with("platform", platform);

    let reads_controller_files = scope.root.any(|option| option.content.is_some());
    if plugin.kind.runs_on_controller() || reads_controller_files {
        let action = attribute("Does part of its work on the controller.", "full");
        attributes.insert("action", action);
    }
    if let Some(collection) = package.collection
        && !plugin.declared.groups.is_empty()
    {
        let mut groups = Vec::new();
        for group in plugin.declared.groups {
            groups.push(format!("{collection}.{group}"));
        }
        let entry = attribute("Takes the C(module_defaults) of these groups.", "full");
        attributes.insert("action_group", entry.with("membership", groups));
    }
    attributes
}

fn check_mode(plugin: &PluginDecl, scope: Scope<'_>) -> Dict {
    let declared = plugin.declared;
    let mut details = Vec::new();
    let mut support = if declared.check_mode { "full" } else { "none" };
    if let Some(limits) = declared.partial_check_mode {
        support = "partial";
        details.push(markup::inline(limits, scope));
    }
    // An action is never put in the sandbox.
    if let Some(writable) = declared.sandbox
        && !plugin.kind.runs_on_controller()
    {
        details.push(sandbox_remark(writable));
    }
    let mut entry = attribute("Can predict its changes without making them.", support);
    entry.insert_some("details", details);
    entry
}

fn sandbox_remark(writable: &[&str]) -> String {
    let mut remark = String::from(
        "Check mode is enforced: where the host's kernel supports it, a sandbox keeps the module \
         and the programs that it starts from changing files.",
    );
    if !writable.is_empty() {
        let paths: Vec<String> = writable
            .iter()
            .map(|path| format!("V({})", markup::with_escapes(path)))
            .collect();
        remark += &format!(" They may still write under {}.", paths.join(", "));
    }
    remark
}

fn diff_mode(declared: &StructDecl, scope: Scope<'_>) -> Dict {
    let description = "Can show what it changes, or would change.";
    match declared.diff_mode {
        Support::Full if declared.read_only => attribute(description, "N/A"),
        Support::Full => attribute(description, "full"),
        Support::Partial(limits) => {
            attribute(description, "partial").with("details", vec![markup::inline(limits, scope)])
        }
        Support::None => attribute(description, "none"),
    }
}

fn attribute(description: &str, support: &str) -> Dict {
    Dict::new()
        .with("description", description)
        .with("support", support)
}
