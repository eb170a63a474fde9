//! `meta/runtime.yml`: the generated routing, merged with the author's own.

use std::collections::BTreeMap;

use ansible_module_core::{Dict, ErrorContext, Result, Value};

use super::{Built, launcher_name};
use crate::describe::Plugin;
use crate::project::Project;
use crate::yaml;

pub const PATH: &str = "meta/runtime.yml";
pub const REQUIRES_ANSIBLE: &str = ">=2.16.0";

pub fn runtime(built: &Built<'_>, author_has_one: bool) -> Result<Dict> {
    let mut runtime = generated(built);
    if author_has_one {
        let text = yaml::read_text(&built.project.folder.join(PATH))?;
        for document in yaml::documents(&text).context(PATH)? {
            if !document.is_null() {
                merge(&mut runtime, document);
            }
        }
    }
    let mapping = runtime
        .as_dict()
        .with_context(|| format!("{PATH} is not a mapping"))?;
    Ok(mapping.clone())
}

fn generated(built: &Built<'_>) -> Value {
    let mut groups = BTreeMap::from([("all", Vec::new())]);
    let mut routing = Value::from(Dict::new().with("modules", Dict::new()));
    for plugin in &built.description.plugins {
        if plugin.kind.is_task() {
            groups.entry("all").or_default().push(&plugin.name);
            for group in &plugin.groups {
                groups.entry(group).or_default().push(&plugin.name);
            }
        }
        let routes = routes(built.project, plugin);
        if !routes.is_empty() {
            merge(
                &mut routing,
                Dict::new().with(section(plugin), routes).into(),
            );
        }
    }
    Dict::new()
        .with("requires_ansible", REQUIRES_ANSIBLE)
        .with("action_groups", groups)
        .with("plugin_routing", routing)
        .into()
}

/// The key under `plugin_routing`.
pub fn section(plugin: &Plugin) -> &'static str {
    if plugin.kind.is_task() {
        "modules"
    } else {
        plugin.kind.name()
    }
}

/// The entries for a plugin's name and for its former names.
pub fn routes(project: &Project, plugin: &Plugin) -> Dict {
    let collection = project.collection();
    let full_name = format!("{collection}.{}", plugin.name);
    let mut own = Dict::new();
    if plugin.kind.is_task() {
        // Ansible would find it by its name, but not through a redirect.
        let launcher = launcher_name(project, plugin);
        own.insert("action_plugin", format!("{collection}.{launcher}"));
    }
    if let Some(deprecation) = plugin.routing.get("deprecation") {
        own.insert("deprecation", deprecation.clone());
    }

    let mut routes = Dict::new();
    if !own.is_empty() {
        routes.insert(&plugin.name, own);
    }
    if let Value::Dict(former_names) = &plugin.routing["former_names"] {
        for (name, removal) in former_names.iter() {
            let mut route = Dict::new().with("redirect", &full_name);
            if let Value::Dict(removal) = removal {
                let advice = format!("Use {full_name} instead.");
                route.insert("deprecation", removal.clone().with("warning_text", advice));
            }
            routes.insert(name, route);
        }
    }
    routes
}

/// Mappings are merged, lists are joined, and otherwise the author's value wins.
fn merge(generated: &mut Value, own: Value) {
    match (generated, own) {
        (Value::Dict(generated), Value::Dict(own)) => {
            for (key, value) in own {
                match generated.get_mut(&key) {
                    Some(existing) => merge(existing, value),
                    None => {
                        generated.insert(key, value);
                    }
                }
            }
        }
        (Value::List(generated), Value::List(mut own)) => {
            own.retain(|item| !generated.contains(item));
            generated.extend(own);
        }
        (generated, own) => *generated = own,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_authors_values_join_or_replace_the_generated_ones() {
        let mut merged = r#"{"a": {"list": [1, 2]}, "b": 1}"#.parse().unwrap();
        let own = r#"{"a": {"list": [2, 3]}, "b": 2, "c": 3}"#.parse().unwrap();
        super::merge(&mut merged, own);
        assert_eq!(
            merged.to_string(),
            r#"{"a": {"list": [1, 2, 3]}, "b": 2, "c": 3}"#
        );
    }
}
