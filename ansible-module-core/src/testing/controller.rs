//! Running lookups and inventories in a test, with a stand-in for Ansible's controller.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::TaskResult;
use crate::plugin::controller::Controller;
use crate::plugin::controller::files_and_variables::FilesAndVariables;
use crate::plugin::inventory::{Inventory, run_inventory};
use crate::plugin::lookup::{Lookup, run_lookup};
use crate::spec::Spec;
use crate::task::report::Report;
use crate::task::settings::Settings;
use crate::task::{Context, panic};
use crate::types::{ModuleArgs, into_dict};
use crate::validate::Environment;
use crate::{Dict, ErrorContext, Result, Value};

/// Runs lookups and inventories without Ansible, through the real validation and masking.
///
/// It has only the environment, variables and files that the test gives it, and no `ansible.cfg`.
///
/// ```
/// use ansible_module_core::testing::{TestController, json};
/// # use ansible_module_core::controller::{Controller, Lookup, LookupContext};
/// # use ansible_module_core::prelude::*;
/// # /// Qualify host names.
/// # #[derive(ModuleArgs)]
/// # #[module(name = "qualified")]
/// # struct Qualified {
/// #     /// The domain.
/// #     #[arg(var = "dns_domain")]
/// #     domain: String,
/// # }
/// # impl Lookup for Qualified {
/// #     type Term = String;
/// #     type Item = String;
/// #     fn run(self, names: Vec<String>, _: &mut LookupContext, _: &Controller) -> Result<Vec<String>> {
/// #         Ok(names.iter().map(|name| format!("{name}.{}", self.domain)).collect())
/// #     }
/// # }
///
/// let controller = TestController::new().variable("dns_domain", "example.com");
/// let result = controller.lookup::<Qualified>(["www"], json!({}));
/// assert_eq!(result["items"], json!(["www.example.com"]));
/// ```
#[derive(Default)]
#[must_use = "call `lookup` or `inventory`"]
pub struct TestController {
    env: HashMap<String, Vec<u8>>,
    variables: Dict,
    search_path: Vec<PathBuf>,
    templates: HashMap<PathBuf, String>,
}

impl TestController {
    /// A controller with no environment, variables or files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a variable for `env` fallbacks and for expanding paths, which see no others.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    /// Sets an Ansible variable, for `var` fallbacks and for [`Controller::variable`].
    pub fn variable(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.variables.insert(name, value);
        self
    }

    /// Adds a directory in which to find files: first in its `files/`, and then in itself.
    pub fn search_dir(mut self, directory: impl Into<PathBuf>) -> Self {
        let directory = directory.into();
        self.search_path.push(directory.join("files"));
        self.search_path.push(directory);
        self
    }

    /// Sets the text that a template renders to, since there is no Jinja here.
    pub fn rendered_template(mut self, name: impl Into<PathBuf>, text: &str) -> Self {
        self.templates.insert(name.into(), text.into());
        self
    }

    /// Runs a lookup. The result has the list that it found under `items`.
    ///
    /// # Panics
    /// If the options are not a mapping.
    #[track_caller]
    pub fn lookup<L: Lookup>(
        &self,
        terms: impl IntoIterator<Item = impl Into<Value>>,
        options: impl Into<Value>,
    ) -> TaskResult {
        let terms = terms.into_iter().map(Into::into).collect();
        let options = self.with_variables::<L>(options.into());
        self.execute(|ctx, env, controller| {
            let items = run_lookup::<L>(ctx, terms, options, env, controller)?;
            Ok(Dict::new().with("items", items))
        })
    }

    /// Runs an inventory. The options are its own, without `plugin`, `compose` or any other of Ansible's.
    ///
    /// The result has each host's variables under `hosts`, and each group's `hosts`, `children` and `vars`
    /// under `groups`.
    ///
    /// # Panics
    /// If the options are not a mapping.
    #[track_caller]
    pub fn inventory<I: Inventory>(&self, options: impl Into<Value>) -> TaskResult {
        let options = self.with_variables::<I>(options.into());
        self.execute(|ctx, env, controller| {
            let inventory = run_inventory::<I>(ctx, options, env, controller)?;
            Ok(into_dict(inventory)?)
        })
    }

    /// Fills in the options that were left out from their `var`, as the Python shim does.
    #[track_caller]
    fn with_variables<A: ModuleArgs>(&self, options: Value) -> Dict {
        let Value::Dict(mut options) = options else {
            panic!("a plugin's options must be a mapping")
        };
        for option in Spec::from(A::DECL).options {
            if option.names().any(|name| options.contains_key(name)) {
                continue;
            }
            let mut values = option.vars.iter().map(|name| &self.variables[name]);
            if let Some(value) = values.find(|value| !value.is_null()) {
                options.insert(&option.name, value.clone());
            }
        }
        options
    }

    fn execute(
        &self,
        run: impl FnOnce(&mut Context, Environment<'_>, &Controller<'_>) -> Result<Dict>,
    ) -> TaskResult {
        let mut ctx = Context::new(Settings::default());
        let env = |name: &str| self.env.get(name).cloned();
        let outcome = panic::catch(|| run(&mut ctx, &env, &Controller::new(self)));

        // As under Ansible, the data is not masked, and the messages are.
        let report = Report::new(ctx);
        let mut fields = match outcome {
            Ok(data) => data.with("failed", false),
            Err(error) => Dict::new()
                .with("failed", true)
                .with("msg", report.message(&error)),
        };
        fields.insert_some("warnings", report.warnings());
        fields.insert_some("deprecations", report.deprecations());
        TaskResult {
            fields,
            real_values: Dict::new(),
            returned_secret: None,
            shown_secret: None,
        }
    }
}

impl FilesAndVariables for TestController {
    fn find_file(&self, name: &Path) -> Result<PathBuf> {
        if name.is_absolute() && name.exists() {
            return Ok(name.into());
        }
        self.search_path
            .iter()
            .map(|directory| directory.join(name))
            .find(|path| path.exists())
            .with_context(|| format!("Could not find or access '{}'", name.display()))
    }

    fn read_file(&self, name: &Path) -> Result<Vec<u8>> {
        let path = self.find_file(name)?;
        std::fs::read(&path).with_context(|| format!("Could not read {}", path.display()))
    }

    fn render_template(&self, name: &Path) -> Result<String> {
        let text = self.templates.get(name).cloned();
        text.with_context(|| format!("the test has no `rendered_template` {}", name.display()))
    }

    fn variable(&self, name: &str) -> Result<Option<Value>> {
        Ok(self.variables.get(name).cloned())
    }
}
