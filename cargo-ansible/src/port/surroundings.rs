//! What the original needs from outside its own file, which a port can bring along only within the same collection.

use ansible_module_core::Value;

use super::prose::texts;
use super::syntax::attribute;
use crate::project::is_plain_name;

/// A twin keeps its action plugin.
pub fn notes(captured: &Value, is_same_collection: bool, is_twin: bool) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(plugin) = captured["action_plugin"].as_str() {
        let fate = if is_twin {
            "and stays: the twin gets the options that it passes on"
        } else {
            "and is not ported; redo its work with `ControllerFile`, `ControllerTemplate` or an `Action`"
        };
        notes.push(format!(
            "the action plugin `{plugin}` runs before the original on the controller, {fate}"
        ));
    }
    if captured["uses_connection"] == Value::Bool(true) {
        notes.push(
            "the original uses a persistent connection, such as network_cli, netconf or httpapi; \
             reach it with `ctx.connection()`, from the feature `connection`"
                .into(),
        );
    }
    if is_same_collection {
        return notes;
    }
    for group in texts(&captured["action_groups"]) {
        notes.push(format!(
            "the original is in the action group `{group}`, whose `module_defaults` do not reach the port"
        ));
    }
    notes
}

/// The short names of the action groups that the port stays in.
pub fn groups(captured: &Value, is_same_collection: bool) -> Vec<String> {
    let mut groups = Vec::new();
    if is_same_collection {
        for group in texts(&captured["action_groups"]) {
            groups.push(group.rsplit('.').next().unwrap_or_default().to_owned());
        }
    }
    groups
}

/// The `#[module(..)]` for its groups, and for the fragments that `doc` still names.
pub fn attributes(groups: &[String], doc: &Value) -> String {
    let mut settings = Vec::new();
    for group in groups {
        if group != "all" && is_plain_name(group) {
            settings.push(format!("group = {group:?}"));
        }
    }
    for fragment in texts(&doc["extends_documentation_fragment"]) {
        settings.push(format!("doc_fragment = {fragment:?}"));
    }
    attribute("module", settings)
}
