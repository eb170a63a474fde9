//! What a built executable says about its plugins.

use std::path::{Path, PathBuf};

use ansible_module_core::__private::tool::PROTOCOL;
use ansible_module_core::command::Command;
use ansible_module_core::{Dict, Error, ErrorContext, Result, Value};

pub struct Plugin {
    pub kind: String,
    pub name: String,
    /// `DOCUMENTATION`, `EXAMPLES` and `RETURN`.
    pub docs: Dict,
    pub spec: Value,
    /// The options that name files on the controller.
    pub controller_files: Value,
    pub problems: Vec<String>,
}

impl Plugin {
    pub fn is_task(&self) -> bool {
        matches!(self.kind.as_str(), "module" | "action")
    }
}

pub struct Description {
    pub executable: PathBuf,
    pub plugins: Vec<Plugin>,
}

impl Description {
    pub fn of(executable: &Path) -> Result<Self> {
        let description = ask(executable, "--describe", &Dict::new()).context(
            "the executable does not describe itself; its `main` must come from `ansible_module_core::main!`",
        )?;
        if description["protocol"].as_i64() != Some(PROTOCOL) {
            return Err(Error::msg(
                "this cargo-ansible does not match the crate's ansible-module-core; update the older one",
            ));
        }
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let plugin = |entry: &Value| Plugin {
            kind: text(&entry["kind"]),
            name: text(&entry["name"]),
            docs: entry["docs"].as_dict().cloned().unwrap_or_default(),
            spec: entry["spec"].clone(),
            controller_files: entry["controller_files"].clone(),
            problems: entry["problems"]
                .as_list()
                .unwrap_or_default()
                .iter()
                .map(text)
                .collect(),
        };
        let plugins = description["plugins"]
            .as_list()
            .unwrap_or_default()
            .iter()
            .map(plugin)
            .collect();
        Ok(Self {
            executable: executable.into(),
            plugins,
        })
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Plugin> {
        self.plugins
            .iter()
            .filter(move |plugin| plugin.kind == kind)
    }

    /// `name` may be fully qualified.
    pub fn find(&self, name: &str, kind: Option<&str>) -> Result<&Plugin> {
        let candidates = Vec::from_iter(
            self.plugins
                .iter()
                .filter(|plugin| kind.is_none_or(|kind| plugin.kind == kind)),
        );
        let names = Vec::from_iter(candidates.iter().map(|plugin| plugin.name.as_str())).join(", ");
        let found = candidates
            .into_iter()
            .find(|plugin| name.rsplit('.').next() == Some(&plugin.name));
        found.with_context(|| {
            format!(
                "the crate has no {} `{name}`; `main!` lists: {names}",
                kind.unwrap_or("plugin")
            )
        })
    }

    /// For each `{name, args}`, why the plugin refuses it, or null.
    pub fn check_tasks(&self, tasks: Vec<Dict>) -> Result<Value> {
        ask(
            &self.executable,
            "--check-examples",
            &Dict::new().with("tasks", tasks),
        )
    }
}

fn ask(executable: &Path, flag: &str, input: &Dict) -> Result<Value> {
    let answer = Command::new(executable)
        .arg(flag)
        .stdin(input.to_string())
        .query();
    answer
        .map_err(|error| {
            Error::msg(format!(
                "{error} {}",
                error
                    .field("stdout")
                    .and_then(Value::as_str)
                    .unwrap_or_default()
            ))
        })?
        .stdout()
        .parse()
}
