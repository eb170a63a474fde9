//! Lookups: sources of data for templates.

use std::fmt::Display;

use super::controller::{Controller, PluginCall};
use super::{Plugin, Run};
use crate::declaration::{FieldDecl, PluginKind};
use crate::spec::{OptionSpec, Spec};
use crate::task::run::accept;
#[cfg(feature = "session")]
use crate::task::session::{LoggedIn, Login};
use crate::task::{Context, Deprecation, panic};
use crate::types::codec::codec;
use crate::types::{ArgType, FileContents, ModuleArgs, OutputType, Secret};
use crate::validate::{Environment, Mode, Rules, process_environment, validate};
use crate::{Dict, Result, Value};

/// A lookup. The struct declares its options; the doc comment may have `# Terms` and `# Returns` sections.
///
/// ```
/// use ansible_module_core::controller::{Controller, Lookup, LookupContext};
/// use ansible_module_core::prelude::*;
///
/// /// Count the lines of files.
/// #[derive(ModuleArgs)]
/// #[module(name = "line_count")]
/// struct LineCount;
///
/// impl Lookup for LineCount {
///     type Term = String;
///     type Item = usize;
///
///     fn run(self, terms: Vec<String>, _: &mut LookupContext, controller: &Controller) -> Result<Vec<usize>> {
///         let count = |name: &String| Ok(controller.read_file(name)?.iter().filter(|byte| **byte == b'\n').count());
///         terms.iter().map(count).collect()
///     }
/// }
/// ```
pub trait Lookup: ModuleArgs {
    /// The type of each positional argument.
    type Term: ArgType;
    /// The type of each value that it finds.
    type Item: OutputType;

    /// Looks the terms up.
    fn run(
        self,
        terms: Vec<Self::Term>,
        ctx: &mut LookupContext<'_>,
        controller: &Controller<'_>,
    ) -> Result<Vec<Self::Item>>;
}

/// The part of a [`Context`] that a lookup or an inventory has. It gives no permit, since neither can tell a dry run.
pub struct LookupContext<'a>(&'a mut Context);

impl LookupContext<'_> {
    /// Runs the author's code, and ends its sessions even if it fails.
    pub(super) fn lend(
        ctx: &mut Context,
        run: impl FnOnce(&mut LookupContext<'_>) -> Result<Value>,
    ) -> Result<Value> {
        let outcome = panic::catch(|| run(&mut LookupContext(ctx)));
        #[cfg(feature = "session")]
        let outcome = ctx.end_sessions(outcome);
        outcome
    }

    /// As [`Context::warn`].
    pub fn warn(&mut self, text: impl Display) {
        self.0.warn(text);
    }

    /// As [`Context::deprecate`].
    pub fn deprecate(&mut self, text: impl Display, version: &str) {
        self.0.deprecate(text, version);
    }

    /// As [`Context::deprecate_after`].
    pub fn deprecate_after(&mut self, text: impl Display, date: &str) {
        self.0.deprecate_after(text, date);
    }

    /// As [`Context::deprecate_with`].
    pub fn deprecate_with(&mut self, deprecation: Deprecation) {
        self.0.deprecate_with(deprecation);
    }

    /// Masks a value in the plugin's own errors and warnings, and from ansible-core 2.22 on in all output.
    pub fn secret<T: ArgType>(&mut self, value: T) -> Secret<T> {
        self.0.secret(value)
    }

    /// As [`Context::session`]. The collection's lookups, inventories and actions share their sessions.
    #[cfg(feature = "session")]
    #[track_caller]
    pub fn session(&mut self, login: impl Login + std::hash::Hash) -> Result<LoggedIn> {
        self.0.session(login)
    }
}

/// The entry for a type under `lookups` in `main!`.
pub const fn lookup<L: Lookup>() -> Plugin {
    let run = Run::OnController(handle::<L>);
    Plugin::new::<L>(PluginKind::Lookup, Vec::<L::Item>::RETURN, run)
}

fn handle<L: Lookup>(ctx: &mut Context, call: PluginCall<'_>) -> Result<Value> {
    let controller = Controller::new(call.pipe);
    let (terms, options) = (call.positional, call.keywords);
    run_lookup::<L>(ctx, terms, options, &process_environment, &controller)
}

/// Validates the options and the terms, and runs the lookup.
pub fn run_lookup<L: Lookup>(
    ctx: &mut Context,
    terms: Vec<Value>,
    options: Dict,
    env: Environment<'_>,
    controller: &Controller<'_>,
) -> Result<Value> {
    let mut fetch = |kind, name: &str| controller.content(kind, name);
    let kind = PluginKind::Lookup.name();
    let lookup = accept::<L>(ctx, options, kind, env, &mut fetch)?.args;
    let terms = convert_terms::<L::Term>(ctx, terms, env)?;
    LookupContext::lend(ctx, |ctx| {
        Ok(lookup.run(terms, ctx, controller)?.to_output())
    })
}

/// Validates the positional arguments as if they were one option, a list called `_terms`.
fn convert_terms<T: ArgType>(
    ctx: &mut Context,
    terms: Vec<Value>,
    env: Environment<'_>,
) -> Result<Vec<T>> {
    let codec = codec::<Vec<T>>();
    let field = FieldDecl {
        name: "_terms",
        ..codec.typed
    };
    let spec = Spec {
        options: vec![OptionSpec::from(&field)],
        ..Spec::default()
    };
    let rules = Rules {
        name: "",
        kind: PluginKind::Lookup.name(),
        env,
        mode: Mode::Call,
        ignore_unknown: false,
    };
    let params = Dict::new().with(field.name, terms);
    let mut params = ctx.absorb(validate(&spec, params, rules))?;
    Ok(codec.take(&field, &mut params, &FileContents::default())?)
}
