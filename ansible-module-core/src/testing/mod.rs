//! Testing modules with plain `cargo test`. It needs the Cargo feature `testing`, under `[dev-dependencies]`.
//!
//! A [`Task`] runs a module through the real validation and masking, in the test's own thread and with
//! an environment of its own, so tests may run in parallel.
//!
//! ```
//! use ansible_module_core::testing::{Task, json};
//! # use ansible_module_core::{files::File, prelude::*};
//! # /// Set the message of the day.
//! # #[derive(ModuleArgs)]
//! # #[module(name = "motd", check_mode)]
//! # struct Motd {
//! #     /// Text to show.
//! #     text: String,
//! #     /// File to write.
//! #     path: std::path::PathBuf,
//! # }
//! # impl Module for Motd {
//! #     type Output = ();
//! #     fn run(self, ctx: &mut Context) -> Result<()> { File::new(self.path).content(self.text).ensure(ctx).map(drop) }
//! # }
//!
//! let folder = tempfile::tempdir()?;
//! let task = Task::<Motd>::new(json!({"text": "Welcome\n", "path": folder.path().join("motd")}));
//! assert!(task.watch_dir(folder.path()).assert_idempotent().changed());
//!
//! assert_eq!(Task::<Motd>::new(json!({})).run().msg(), "missing required arguments: path, text");
//! # Ok::<(), Error>(())
//! ```

mod idempotency;
mod snapshot;

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::path::PathBuf;

/// A [`Value`] from JSON with Rust expressions in it, for a task's arguments and for comparing results.
#[doc(inline)]
pub use crate::__json as json;

#[doc(hidden)]
#[macro_export]
macro_rules! __json {
    ($($json:tt)+) => {
        $crate::Value::from($crate::__private::macros::serde_json::json!($($json)+))
    };
}

use crate::mask::{Masker, Secrets};
use crate::plugin::module::run_module;
use crate::task::report::Report;
use crate::task::run::Surroundings;
use crate::task::settings::Settings;
use crate::{Context, Dict, Module, Value};
use snapshot::{Snapshot, Watcher};

/// A module with its arguments.
#[must_use = "call `run`, `check` or `assert_idempotent`"]
pub struct Task<'a, M> {
    arguments: Dict,
    env: HashMap<String, Vec<u8>>,
    watchers: Vec<Watcher<'a>>,
    forbidden: Secrets,
    may_return_secrets: bool,
    module: PhantomData<fn() -> M>,
}

impl<'a, M: Module> Task<'a, M> {
    /// A task with these arguments, usually from [`json!`].
    ///
    /// # Panics
    /// If the arguments are not a mapping.
    #[track_caller]
    pub fn new(arguments: impl Into<Value>) -> Self {
        let Value::Dict(arguments) = arguments.into() else {
            panic!("a task's arguments must be a mapping")
        };
        Self {
            arguments,
            env: HashMap::new(),
            watchers: Vec::new(),
            forbidden: Secrets::default(),
            may_return_secrets: false,
            module: PhantomData,
        }
    }

    /// Sets a variable for `env` fallbacks and for expanding paths, which see no others.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    /// Has [`assert_idempotent`](Self::assert_idempotent) watch everything under a directory.
    pub fn watch_dir(mut self, directory: impl Into<PathBuf>) -> Self {
        let directory = directory.into();
        self.watchers
            .push(Box::new(move || snapshot::of_directory(&directory)));
        self
    }

    /// Has [`assert_idempotent`](Self::assert_idempotent) watch any other state, such as a server's.
    pub fn watch<S: Debug>(mut self, state: impl Fn() -> S + 'a) -> Self {
        let name = format!("watched state {}", self.watchers.len() + 1);
        self.watchers.push(Box::new(move || {
            Snapshot::from([(name.clone(), format!("{:?}", state()))])
        }));
        self
    }

    /// Names a secret that the module is not given as one, such as an old password that it will read.
    /// [`assert_idempotent`](Self::assert_idempotent) fails if it shows.
    pub fn forbid(mut self, secret: &str) -> Self {
        self.forbidden.add(&secret.into());
        self
    }

    /// Lets the module return a secret on purpose, such as a token that it has just created.
    pub fn allow_returned_secrets(self) -> Self {
        Self {
            may_return_secrets: true,
            ..self
        }
    }

    /// Runs the task, as under `--diff`.
    pub fn run(&self) -> TaskResult {
        self.execute(false)
    }

    /// Runs the task as under `--check --diff`.
    pub fn check(&self) -> TaskResult {
        self.execute(true)
    }

    fn execute(&self, check_mode: bool) -> TaskResult {
        let (settings, params) =
            Settings::split(self.arguments.clone()).unwrap_or_else(|problem| panic!("{problem}"));
        let mut ctx = Context::new(Settings {
            check_mode,
            diff: true,
            inject_invocation: false,
            ..settings
        });
        let surroundings = Surroundings {
            env: &|name| self.env.get(name).cloned(),
            system_log: false,
        };
        let outcome = run_module::<M>(&mut ctx, params, &surroundings);

        let mut unmasked = outcome
            .as_ref()
            .ok()
            .and_then(Value::as_dict)
            .cloned()
            .unwrap_or_default();
        unmasked.extend(ctx.facts.clone());
        let returned_secret =
            key_with_secret(&unmasked, &ctx.secrets).filter(|_| !self.may_return_secrets);
        let fields = Report::new(ctx).finish(outcome, Default::default());
        TaskResult {
            shown_secret: key_with_secret(&fields, &self.forbidden),
            returned_secret,
            fields,
        }
    }
}

fn key_with_secret(fields: &Dict, secrets: &Secrets) -> Option<String> {
    let masker = Masker::new(secrets);
    let holds_secret = |value: &Value| {
        let mut found = false;
        masker.value(value.clone(), &|_| true, &mut |_| {
            found = true;
            String::new()
        });
        found
    };
    fields
        .iter()
        .find(|(_, value)| !secrets.is_empty() && holds_secret(value))
        .map(|(key, _)| key.into())
}

/// What Ansible would have been told, masked. Index it by field name: `result["version"]`.
pub struct TaskResult {
    fields: Dict,
    returned_secret: Option<String>,
    shown_secret: Option<String>,
}

impl TaskResult {
    /// Whether the task reported a change.
    pub fn changed(&self) -> bool {
        self["changed"] == true.into()
    }

    /// Whether the task failed.
    pub fn failed(&self) -> bool {
        self["failed"] == true.into()
    }

    /// The message, or the empty string.
    pub fn msg(&self) -> &str {
        self["msg"].as_str().unwrap_or_default()
    }

    /// The warnings.
    pub fn warnings(&self) -> Vec<&str> {
        self["warnings"]
            .items()
            .iter()
            .filter_map(Value::as_str)
            .collect()
    }
}

/// Gives null for a missing field.
impl std::ops::Index<&str> for TaskResult {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        &self.fields[name]
    }
}

/// The result as JSON.
impl fmt::Display for TaskResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.fields, out)
    }
}

impl Debug for TaskResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
