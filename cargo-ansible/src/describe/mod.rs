//! What a built executable says about its plugins, and whether their examples are valid.

pub mod examples;
pub mod tasks;

use std::path::{Path, PathBuf};

use ansible_module_core::__private::tool::{PROTOCOL, PluginKind};
use ansible_module_core::command::Command;
use ansible_module_core::{Dict, Error, ErrorContext, Result, Value};

const UPDATE_THE_TOOL: &str = concat!(
    "the crate's ansible-module-core is newer than this cargo-ansible, which is ",
    env!("CARGO_PKG_VERSION"),
    "; update the tool: run `cargo install` for the cargo-ansible of the library's release"
);
const UPDATE_THE_LIBRARY: &str = concat!(
    "the crate's ansible-module-core is older than this cargo-ansible; update the library: depend on ",
    env!("CARGO_PKG_VERSION"),
    " in Cargo.toml, and run `cargo update ansible-module-core`"
);

pub struct Plugin {
    pub kind: PluginKind,
    pub name: String,
    /// `DOCUMENTATION`, `EXAMPLES` and `RETURN`.
    pub docs: Dict,
    pub spec: Value,
    /// The options that name files on the controller.
    pub controller_files: Value,
    /// For a module or an action, the `path` and the `notice` of each return value that is going away.
    pub deprecated_returns: Value,
    /// Its `deprecation` and its `former_names`, where it has them.
    pub routing: Dict,
    /// Its action groups, beside `all`.
    pub groups: Vec<String>,
    pub problems: Vec<String>,
    /// The options of a lookup or an inventory that can also come from variables, the environment or `ansible.cfg`.
    pub configuration: Value,
}

impl Plugin {
    fn read(entry: &Value) -> Result<Self> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let problems = entry["problems"].as_list().unwrap_or_default();
        let groups = entry["groups"].as_list().unwrap_or_default();
        Ok(Self {
            kind: PluginKind::named(&text(&entry["kind"])).context(UPDATE_THE_TOOL)?,
            name: text(&entry["name"]),
            docs: entry["docs"].as_dict().cloned().unwrap_or_default(),
            spec: entry["spec"].clone(),
            controller_files: entry["controller_files"].clone(),
            deprecated_returns: entry["deprecated_returns"].clone(),
            routing: entry["routing"].as_dict().cloned().unwrap_or_default(),
            groups: groups.iter().map(text).collect(),
            problems: problems.iter().map(text).collect(),
            configuration: entry["configuration"].clone(),
        })
    }

    pub fn reads_controller_files(&self) -> bool {
        let options = self.controller_files.as_list().unwrap_or_default();
        !options.is_empty()
    }
}

pub struct Description {
    pub executable: PathBuf,
    pub plugins: Vec<Plugin>,
    /// Whether the library has the feature `session`.
    pub has_sessions: bool,
}

impl Description {
    pub fn of(executable: &Path) -> Result<Self> {
        let description = ask(executable, "--describe", &Dict::new()).context(
            "the executable does not describe itself; its `main` must come from `ansible_module_core::main!`",
        )?;
        let protocol = description["protocol"].as_i64().unwrap_or_default();
        if protocol > PROTOCOL {
            return Err(Error::msg(UPDATE_THE_TOOL));
        }
        if protocol < PROTOCOL {
            return Err(Error::msg(UPDATE_THE_LIBRARY));
        }
        let mut plugins = Vec::new();
        for entry in description["plugins"].as_list().unwrap_or_default() {
            plugins.push(Plugin::read(entry)?);
        }
        Ok(Self {
            executable: executable.into(),
            plugins,
            has_sessions: description["has_sessions"] == Value::Bool(true),
        })
    }

    pub fn has_controller_plugins(&self) -> bool {
        self.plugins
            .iter()
            .any(|plugin| plugin.kind.runs_on_controller())
    }

    /// `name` may be fully qualified.
    pub fn find(&self, name: &str, kind: Option<PluginKind>) -> Result<&Plugin> {
        let short_name = name.rsplit('.').next().unwrap_or(name);
        let mut others = Vec::new();
        for plugin in &self.plugins {
            if kind.is_some_and(|kind| kind != plugin.kind) {
                continue;
            }
            if plugin.name == short_name {
                return Ok(plugin);
            }
            others.push(plugin.name.as_str());
        }
        Err(Error::msg(format!(
            "the crate has no {} `{name}`; `main!` lists: {}",
            kind.map_or("plugin", PluginKind::name),
            others.join(", ")
        )))
    }
}

/// Runs the executable with a flag, and JSON on stdin and stdout.
fn ask(executable: &Path, flag: &str, input: &Dict) -> Result<Value> {
    let command = Command::new(executable).arg(flag).stdin(input.to_string());
    match command.query() {
        Ok(output) => output.stdout().parse(),
        Err(error) => {
            let stdout = error.field("stdout").and_then(Value::as_str);
            Err(Error::msg(format!(
                "{error} {}",
                stdout.unwrap_or_default()
            )))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Plugin;

    #[test]
    fn an_unknown_kind_is_rejected() {
        let entry = r#"{"kind": "strategy", "name": "fast"}"#.parse().unwrap();
        assert!(Plugin::read(&entry).is_err());
    }
}
