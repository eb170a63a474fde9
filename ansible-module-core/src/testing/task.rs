//! Setting up a module's task in a test, and running it once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::rc::Rc;

use super::TaskResult;
use super::snapshot::{self, Snapshot, Watcher};
use crate::declaration::result_keys::MEMORY_KEY;
use crate::mask::{Masker, Secrets};
use crate::plugin::module::{Module, run_module};
use crate::task::report::Report;
use crate::task::run::Surroundings;
use crate::task::settings::{DeviceLink, Settings};
use crate::task::trace::Trace;
use crate::task::{Context, sandbox};
use crate::validate::coerce::boolean;
use crate::value::base64;
use crate::{Dict, Value};

/// A module with its arguments.
#[must_use = "call `run`, `check` or `assert_idempotent`"]
pub struct Task<'a, M> {
    arguments: Dict,
    env: HashMap<String, Vec<u8>>,
    watchers: Vec<Watcher<'a>>,
    may_be_unwatched: bool,
    forbidden: Secrets,
    may_return_secrets: bool,
    sandbox: Option<bool>,
    pub(super) diff: bool,
    /// The sealed sessions, as the launcher would keep them. `None` if none are kept.
    sessions: Option<Rc<RefCell<Dict>>>,
    device: Option<DeviceLink>,
    /// Names the module's type without holding a value of it.
    module: PhantomData<fn() -> M>,
}

/// The flags of `ansible-playbook` that one run stands for.
#[derive(Clone, Copy)]
pub(super) struct Flags {
    pub check: bool,
    pub diff: bool,
}

impl<'a, M: Module> Task<'a, M> {
    /// A task with these arguments, usually from [`json!`](super::json).
    ///
    /// # Panics
    /// If the arguments are not a mapping.
    #[track_caller]
    pub fn new(arguments: impl Into<Value>) -> Self {
        let Value::Dict(arguments) = arguments.into() else {
            panic!("a task's arguments must be a mapping")
        };
        Self {
            diff: boolean(&arguments["_ansible_diff"]).unwrap_or(true),
            arguments,
            env: HashMap::new(),
            watchers: Vec::new(),
            may_be_unwatched: false,
            forbidden: Secrets::default(),
            may_return_secrets: false,
            sandbox: None,
            sessions: Some(Rc::default()),
            device: None,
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

    /// Lets [`assert_idempotent`](Self::assert_idempotent) run with nothing watched. It then takes the
    /// module's word for what has changed, and cannot see whether a dry run was dry.
    pub fn allow_unwatched(mut self) -> Self {
        self.may_be_unwatched = true;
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

    /// Demands the sandbox for dry runs, or turns it off, as the variable `ansible_rust_sandbox` does.
    pub fn sandbox(mut self, sandbox: bool) -> Self {
        self.sandbox = Some(sandbox);
        self
    }

    /// Whether the task runs as under `--diff`, which it does unless you say otherwise.
    pub fn diff(mut self, diff: bool) -> Self {
        self.diff = diff;
        self
    }

    /// Makes this task part of the same run as another, so that they share their sessions.
    pub fn in_run_of<Other>(mut self, other: &Task<'_, Other>) -> Self {
        self.sessions = other.sessions.clone();
        self
    }

    /// Keeps no session from one run of the task to the next, as under `async`. Each then logs in, and out.
    pub fn without_kept_sessions(mut self) -> Self {
        self.sessions = None;
        self
    }

    /// Stands in for the persistent connection. `answer` gets each call's method, and its positional and keyword arguments.
    #[cfg(feature = "connection")]
    pub fn device(
        mut self,
        answer: impl FnMut(&str, &[Value], &Dict) -> crate::Result<Value> + Send + 'static,
    ) -> Self {
        use std::sync::{Arc, Mutex};
        self.device = Some(DeviceLink::StandIn(Arc::new(Mutex::new(answer))));
        self
    }

    /// Runs the task.
    pub fn run(&self) -> TaskResult {
        self.execute(Flags {
            check: false,
            diff: self.diff,
        })
    }

    /// Runs the task as under `--check`.
    pub fn check(&self) -> TaskResult {
        self.execute(Flags {
            check: true,
            diff: self.diff,
        })
    }

    /// Whether nothing is watched, though the test has not allowed that.
    pub(super) fn lacks_watch(&self) -> bool {
        self.watchers.is_empty() && !self.may_be_unwatched
    }

    /// Everything that is watched, as it is now.
    pub(super) fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new();
        for watcher in &self.watchers {
            snapshot.extend(watcher());
        }
        snapshot
    }

    pub(super) fn execute(&self, flags: Flags) -> TaskResult {
        let (result, _) = self.execute_with(flags, Value::Null);
        result
    }

    /// Runs it with a dry run's memory. It also gives what the launcher would take out of the result for that.
    pub(super) fn execute_with(&self, flags: Flags, memory: Value) -> (TaskResult, Value) {
        let (mut settings, params) = match Settings::split(self.arguments.clone()) {
            Ok(parts) => parts,
            Err(problem) => panic!("{problem}"),
        };
        settings.check_mode = flags.check;
        settings.diff = flags.diff;
        settings.memory = memory;
        settings.sandbox = self.sandbox;
        settings.inject_invocation = false;
        settings.link = self.device.clone();
        if let Some(kept) = &self.sessions {
            let key = base64::encode(&[0; 32]);
            settings.sessions = Dict::new()
                .with("key", key)
                .with("kept", kept.borrow().clone())
                .into();
        }
        let mut ctx = Context::new(settings);
        // Debug lines are searched for forbidden secrets even if the test has not asked to see them.
        let shows_debug_lines = ctx.settings.wants_debug_lines();
        ctx.trace = Trace::new(true);
        let is_sandboxed = sandbox::applies(&ctx.settings, M::DECL);
        let env = &self.env;
        let run = || {
            ctx.trace.listen_to_thread();
            ctx.secrets.learnt.claim_thread();
            let surroundings = Surroundings {
                env: &|name| env.get(name).cloned(),
                system_log: false,
            };
            run_module::<M>(&mut ctx, params, &surroundings)
        };
        let outcome = if is_sandboxed {
            on_own_thread(run)
        } else {
            run()
        };

        if let (Some(kept), Some(Value::Dict(new))) =
            (&self.sessions, ctx.to_report.sealed_sessions.remove("kept"))
        {
            kept.borrow_mut().extend(new);
        }

        let mut unmasked = match &outcome {
            Ok(Value::Dict(output)) => output.clone(),
            _ => ctx.to_report.kept_output.clone(),
        };
        let mut real_values = unmasked.clone();
        if let Some(facts) = all_facts(&unmasked, &ctx.to_report.facts) {
            real_values.insert("ansible_facts", facts);
        }
        unmasked.extend(ctx.to_report.facts.clone());
        let returned_secret = if self.may_return_secrets {
            None
        } else {
            key_with_secret(&unmasked, &ctx.secrets.reportable())
        };

        let mut fields = Report::new(ctx).finish(outcome, Default::default());
        let answer = fields.remove(MEMORY_KEY).unwrap_or_default();
        let shown_secret = key_with_secret(&fields, &self.forbidden);
        if !shows_debug_lines {
            fields.remove("invocation");
        }
        let result = TaskResult {
            shown_secret,
            returned_secret,
            fields,
            real_values,
        };
        (result, answer)
    }
}

/// The facts of `set_fact` and those in the output, if there are any.
fn all_facts(output: &Dict, set: &Dict) -> Option<Dict> {
    let mut facts = set.clone();
    if let Value::Dict(returned) = &output["ansible_facts"] {
        facts.extend(returned.clone());
    }
    if facts.is_empty() { None } else { Some(facts) }
}

/// A thread cannot leave the sandbox, and the test's own must go on to write.
fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    const MAIN_THREADS_STACK: usize = 8 << 20;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(MAIN_THREADS_STACK)
            .spawn_scoped(scope, work)
            .expect("cannot start a thread for the sandbox");
        thread.join().expect("a module's panic is caught")
    })
}

/// The first field in whose value the masker finds a secret.
fn key_with_secret(fields: &Dict, secrets: &Secrets) -> Option<String> {
    if secrets.is_empty() {
        return None;
    }
    let masker = Masker::new(secrets);
    for (key, value) in fields.iter() {
        let mut found = false;
        masker.value(value.clone(), &|_| true, &mut |_| {
            found = true;
            String::new()
        });
        if found {
            return Some(key.to_owned());
        }
    }
    None
}
