//! The Python side: the runtime package with the executables, and a thin file for each plugin.

use ansible_module_core::__private::tool::to_yaml;
use ansible_module_core::{Dict, Result, Value};

use super::{Built, NOTICE, yaml_file};
use crate::description::Plugin;
use crate::output::{File, Tree, cksum, sha256};

macro_rules! runtime_files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../python/runtime/", $name)))),*]
    };
}

const FOR_MODULES: &[(&str, &str)] = runtime_files!(
    "__init__.py",
    "build.py",
    "compat.py",
    "controller_files.py",
    "host.py",
    "launch.sh",
    "launcher.py"
);
const FOR_CONTROLLER: &[(&str, &str)] = runtime_files!(
    "action.py",
    "coprocess.py",
    "functions.py",
    "lookup.py",
    "services.py",
    "values.py"
);
const PLUGIN_SHIM: &str = include_str!("../../python/shims/plugin.py");
const MODULE_SHIM: &str = include_str!("../../python/shims/module.py");

#[derive(Clone, Copy)]
pub enum Home {
    Collection,
    BesidePlaybook,
}

impl Home {
    fn folder(self, kind: &str) -> String {
        match (self, kind) {
            (Self::Collection, "module") => "plugins/modules".into(),
            (Self::Collection, _) => format!("plugins/{kind}"),
            (Self::BesidePlaybook, "module") => "library".into(),
            (Self::BesidePlaybook, "plugin_utils") => kind.into(),
            (Self::BesidePlaybook, _) => format!("{kind}_plugins"),
        }
    }
}

pub fn plugins(built: &Built<'_>, home: Home) -> Result<Tree> {
    // Several crates may build beside one playbook.
    let package = format!("rust_{}", built.project.collection().replace('.', "_"));
    let mut tree = runtime(built, &format!("{}/{package}", home.folder("plugin_utils")))?;
    let shim = |docs: &str, class: &str, part: &str, base: &str, body: &str| {
        format!(
            "{NOTICE}{docs}{PLUGIN_SHIM}\n\nclass {class}(_runtime(\"{package}\", \"{part}\").{base}):\n    {body}\n"
        )
    };
    for plugin in &built.description.plugins {
        let (name, folder) = (&plugin.name, home.folder(&plugin.kind));
        let body = format!("rust_name = \"{name}\"");
        if plugin.is_task() {
            let module = format!(
                "#!/usr/bin/python\n{NOTICE}\n{}{MODULE_SHIM}",
                python_docs(plugin)
            );
            tree.add(format!("{}/{name}.py", home.folder("module")), module)?;
            // Under the module's own name, Ansible's main process loads the launcher, so that no worker has to.
            let launcher = shim("", "ActionModule", "launcher", "Launcher", &body);
            tree.add(format!("{}/{name}.py", home.folder("action")), launcher)?;
        } else if plugin.kind == "lookup" {
            tree.add(
                format!("{folder}/{name}.py"),
                shim(
                    &python_docs(plugin),
                    "LookupModule",
                    "lookup",
                    "Lookup",
                    &body,
                ),
            )?;
        } else {
            tree.add(format!("{folder}/{name}.yml"), yaml_file(&plugin.docs))?;
        }
    }
    for (kind, class, base) in [
        ("filter", "FilterModule", "Filters"),
        ("test", "TestModule", "Tests"),
    ] {
        if built.description.of_kind(kind).next().is_some() {
            tree.add(
                format!("{}/{package}.py", home.folder(kind)),
                shim("", class, "functions", base, "pass"),
            )?;
        }
    }
    Ok(tree)
}

fn runtime(built: &Built<'_>, folder: &str) -> Result<Tree> {
    let Built {
        project,
        description,
        executables,
    } = built;
    let mut tree = Tree::default();
    let has_controller_plugins = description
        .plugins
        .iter()
        .any(|plugin| plugin.kind != "module");
    for (name, text) in FOR_MODULES
        .iter()
        .chain(FOR_CONTROLLER.iter().filter(|_| has_controller_plugins))
    {
        tree.add(format!("{folder}/{name}"), format!("{NOTICE}{text}"))?;
    }
    let mut records = Vec::new();
    for executable in *executables {
        let (platforms, content) = (&executable.target.platforms, &executable.content);
        let platform = platforms[0].to_lowercase().replace(' ', "-");
        let file = format!(
            "{}-{platform}-{}",
            project.collection(),
            &sha256(content)[..24]
        );
        tree.add_file(
            format!("{folder}/bin/{file}"),
            File {
                content: content.clone(),
                executable: true,
            },
        )?;
        records.push(
            Dict::new()
                .with("platforms", platforms.clone())
                .with("file", file)
                .with("cksum", cksum(content)),
        );
    }
    let names = |kind| Value::from_iter(description.of_kind(kind).map(|plugin| &plugin.name));
    let record = Dict::new()
        .with("collection", project.collection())
        .with("executables", records)
        .with(
            "modules",
            Dict::from_iter(
                description
                    .of_kind("module")
                    .map(|module| (&module.name, module.controller_files.clone())),
            ),
        )
        .with(
            "lookups",
            Dict::from_iter(
                description
                    .of_kind("lookup")
                    .map(|lookup| (&lookup.name, configurable_options(lookup))),
            ),
        )
        .with("actions", names("action"))
        .with("filters", names("filter"))
        .with("tests", names("test"));
    tree.add(format!("{folder}/build.json"), format!("{record}\n"))?;
    Ok(tree)
}

/// The options of a lookup that have a source beside the call itself.
fn configurable_options(lookup: &Plugin) -> Value {
    let list = |value: &Value| value.as_list().unwrap_or_default().to_vec();
    let describe = |(name, option): (&str, &Value)| {
        let names = |source| {
            Value::from_iter(
                list(&option[source])
                    .iter()
                    .map(|entry| entry["name"].clone()),
            )
        };
        Dict::new()
            .with(
                "names",
                [vec![name.into()], list(&option["aliases"])].concat(),
            )
            .with("vars", names("vars"))
            .with("env", names("env"))
            .with("ini", list(&option["ini"]))
            .with("is_list", option["type"].as_str() == Some("list"))
    };
    let options = lookup.docs["DOCUMENTATION"]["options"]
        .as_dict()
        .into_iter()
        .flat_map(Dict::iter);
    options
        .filter(|(_, option)| {
            ["vars", "env", "ini"]
                .iter()
                .any(|source| !option[*source].is_null())
        })
        .map(describe)
        .collect()
}

fn python_docs(plugin: &Plugin) -> String {
    let assignment = |(name, section): (&str, &Value)| {
        let text = section
            .as_dict()
            .map_or_else(|| section.as_str().unwrap_or_default().into(), to_yaml);
        format!("{name} = {}\n\n", python_string(&text))
    };
    plugin.docs.iter().map(assignment).collect()
}

/// Raw where it can be, since `ansible-doc -l` reads the lines of the source as YAML.
fn python_string(text: &str) -> String {
    let text = format!("\n{}\n", text.strip_suffix('\n').unwrap_or(text));
    let is_plain = !text.contains(|character: char| character.is_control() && character != '\n');
    match ["\"\"\"", "'''"]
        .into_iter()
        .find(|quotes| is_plain && !text.contains(quotes))
    {
        Some(quotes) => format!("r{quotes}{text}{quotes}"),
        None => {
            let escape = |character: char| match character {
                '\\' | '\'' => format!("\\{character}"),
                _ if character.is_control() && character != '\n' => {
                    format!("\\x{:02x}", u32::from(character))
                }
                _ => character.into(),
            };
            format!("'''{}'''", String::from_iter(text.chars().map(escape)))
        }
    }
}
