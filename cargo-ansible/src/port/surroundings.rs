//! What the original needs from outside its own file, and a port cannot bring along.

use ansible_module_core::Value;

use super::prose::texts;

pub fn notes(captured: &Value) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(plugin) = captured["action_plugin"].as_str() {
        notes.push(format!(
            "the action plugin `{plugin}` runs before the original on the controller, and is not \
             ported; redo its work with `ControllerFile`, `ControllerTemplate` or an `Action`"
        ));
    }
    if captured["uses_connection"] == Value::Bool(true) {
        notes.push(
            "the original uses a persistent connection, such as network_cli, netconf or httpapi, \
             which a Rust module cannot; the port must connect by itself"
                .into(),
        );
    }
    for group in texts(&captured["action_groups"]) {
        notes.push(format!(
            "the original is in the action group `{group}`, whose `module_defaults` do not reach the port"
        ));
    }
    notes
}
