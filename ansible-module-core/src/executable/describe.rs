//! What the executable says about itself, to a person and to `cargo ansible`.

use std::path::Path;

use super::registry::Registry;
use crate::declaration::{FieldDecl, FileUse, Kind, Package, PluginDecl, StructDecl};
use crate::spec::{OptionSpec, Spec};
use crate::validate::{Rules, validate};
use crate::{Dict, Value, docs};

/// `cargo ansible` refuses a library with another number. It goes up in each release whose tool or
/// library relies on something that the other lacked in the release before.
pub const PROTOCOL: i64 = 2;

/// The text of `--help`.
pub fn usage(registry: &Registry, program: &Path) -> String {
    let Package { name, version, .. } = registry.package;
    let program = program.display();
    let mut plugins = String::new();
    for plugin in registry.plugins {
        let summary = docs::summary(plugin.decl.declared.doc);
        plugins += &format!(
            "  {:10}{:24} {summary}\n",
            plugin.decl.kind,
            plugin.decl.name()
        );
    }
    let example = registry.module_names().first().copied().unwrap_or("NAME");
    format!(
        "{name} {version} holds Ansible plugins, and is normally started by Ansible.\n\n{plugins}\n\
         To run a module by hand, give its arguments as a JSON object, in a file or on stdin:\n\n  \
         {program} --module {example} arguments.json\n  \
         echo '{{\"_ansible_check_mode\": true}}' | {program} --module {example} -\n\n\
         In the source folder, `cargo ansible run` and `cargo ansible doc` are more convenient."
    )
}

/// The answer to `--describe`.
pub fn description(registry: &Registry) -> Dict {
    let plugins: Value = registry
        .plugins
        .iter()
        .map(|plugin| describe_plugin(&plugin.decl, registry))
        .collect();
    Dict::new()
        .with("protocol", PROTOCOL)
        .with("has_sessions", cfg!(feature = "session"))
        .with("plugins", plugins)
}

fn describe_plugin(plugin: &PluginDecl, registry: &Registry) -> Dict {
    let spec = Spec::from(plugin.declared);
    let mut python_spec = spec.to_python();
    if plugin.declared.check_mode {
        python_spec.insert("supports_check_mode", true);
    }
    let mut description = Dict::new()
        .with("kind", plugin.kind.name())
        .with("name", plugin.name())
        .with("docs", docs::sections(plugin, &registry.package))
        .with("spec", python_spec)
        .with("routing", docs::routing(plugin.declared))
        .with("groups", plugin.declared.groups)
        .with("controller_files", controller_files(&spec))
        .with("problems", problems(plugin, &spec, registry));
    if plugin.kind.is_task() {
        let deprecated = docs::deprecated_returns(plugin, &registry.package);
        description.insert("deprecated_returns", deprecated);
    }
    if plugin.kind.is_configurable() {
        description.insert("configuration", configuration(&spec));
    }
    description
}

/// The options that name files on the controller, and the blocks around them, for the launcher.
fn controller_files(spec: &Spec) -> Vec<Dict> {
    let mut outline = Vec::new();
    for option in &spec.options {
        let mut entry = Dict::new();
        entry.insert_some("content", option.content.map(FileUse::name));
        entry.insert_some("options", option.suboptions.as_ref().map(controller_files));
        if entry.is_empty() {
            continue;
        }
        let kinds: Value = option.kinds.iter().map(|kind| kind.name()).collect();
        let default = if option.apply_defaults {
            Value::Dict(Dict::new())
        } else {
            option.default.clone().unwrap_or_default()
        };
        entry.insert("names", option.names().collect::<Value>());
        entry.insert("kinds", kinds);
        entry.insert("default", default);
        outline.push(entry);
    }
    outline
}

/// The options that have a source beside the call itself, for the shim that reads those sources.
fn configuration(spec: &Spec) -> Vec<Dict> {
    let mut configured = Vec::new();
    for option in &spec.options {
        if option.vars.is_empty() && option.env.is_empty() && option.ini.is_empty() {
            continue;
        }
        let ini: Value = option
            .ini
            .iter()
            .map(|(section, key)| Dict::new().with("section", section).with("key", key))
            .collect();
        let entry = Dict::new()
            .with("names", option.names().collect::<Value>())
            .with("vars", option.vars.clone())
            .with("env", option.env.clone())
            .with("ini", ini)
            .with("is_list", option.kinds[0] == Kind::List)
            .with("is_path", option.kinds[0] == Kind::Path);
        configured.push(entry);
    }
    configured
}

/// The errors in a declaration that only running code can see.
fn problems(plugin: &PluginDecl, spec: &Spec, registry: &Registry) -> Vec<String> {
    let mut problems = invalid_defaults(plugin.declared);
    for other in registry.plugins {
        problems.extend(former_names_in_use(plugin, &other.decl));
    }
    let has_sources = spec.any(|option| !option.vars.is_empty() || !option.ini.is_empty());
    if has_sources && !plugin.kind.is_configurable() {
        problems.push(
            "`var` and `ini` are sources for the options of a lookup or an inventory only".into(),
        );
    }
    if !plugin.declared.groups.is_empty() && !plugin.kind.is_task() {
        problems.push("only a module or an action can be in a `group`".into());
    }
    problems
}

/// A redirect would hide the other plugin, or be lost to its redirect.
fn former_names_in_use(plugin: &PluginDecl, other: &PluginDecl) -> Vec<String> {
    let shares_names = plugin.kind == other.kind || (plugin.kind.is_task() && other.kind.is_task());
    if !shares_names || plugin.name() == other.name() {
        return Vec::new();
    }
    let mut taken = vec![other.name()];
    taken.extend(other.declared.former_names.iter().map(|(name, _)| *name));

    let mut problems = Vec::new();
    for (name, _) in plugin.declared.former_names {
        if taken.contains(name) {
            problems.push(format!(
                "the former name `{name}` is also a name of the {} `{}`",
                other.kind,
                other.name()
            ));
        }
    }
    problems
}

fn invalid_defaults(declared: &StructDecl) -> Vec<String> {
    let mut problems = Vec::new();
    for field in declared.fields {
        problems.extend(field.variants().flat_map(invalid_defaults));
        if let Some(inner) = field.ty.innermost().options {
            problems.extend(invalid_defaults(inner));
        } else if field.default.is_some()
            && let Some(error) = default_error(field)
        {
            problems.push(format!(
                "the default of `{}` is refused: {error}",
                field.name
            ));
        }
    }
    problems
}

/// Validates a task that leaves the option out, and converts the value that it gets.
fn default_error(field: &FieldDecl) -> Option<String> {
    let alone = Spec {
        options: vec![OptionSpec::from(field)],
        ..Spec::default()
    };
    let validated = validate(&alone, Dict::new(), Rules::EXAMPLE);
    if validated.error.is_some() {
        return validated.error;
    }
    (field.round_trip)(validated.params[field.name].clone()).err()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::declaration::{PluginKind, ReturnDecl};

    const SITE: StructDecl = StructDecl {
        name: Some("site"),
        former_names: &[("vhost", None), ("web", None)],
        ..StructDecl::BLANK
    };
    const VHOST: StructDecl = StructDecl {
        name: Some("vhost"),
        former_names: &[("web", None)],
        ..StructDecl::BLANK
    };

    fn plugin(kind: PluginKind, declared: &'static StructDecl) -> PluginDecl {
        PluginDecl {
            kind,
            declared,
            returns: ReturnDecl::of(Kind::Dict),
        }
    }

    #[test]
    fn a_former_name_must_be_free_among_plugins_of_its_kind() {
        let site = plugin(PluginKind::Module, &SITE);
        assert_eq!(
            former_names_in_use(&site, &plugin(PluginKind::Action, &VHOST)),
            [
                "the former name `vhost` is also a name of the action `vhost`",
                "the former name `web` is also a name of the action `vhost`"
            ]
        );
        assert!(former_names_in_use(&site, &site).is_empty());
        assert!(former_names_in_use(&site, &plugin(PluginKind::Filter, &VHOST)).is_empty());
    }
}
