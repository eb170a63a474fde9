//! Modules: tasks that run on the managed host.

use super::{Plugin, Run};
use crate::declaration::{FileUse, Package, PluginKind};
use crate::task::run::{Surroundings, run_task};
use crate::task::{Context, controller_files, sandbox};
use crate::types::{ModuleArgs, ModuleOutput, OutputType};
use crate::value::yaml;
use crate::{Dict, ErrorContext, Result, Value, docs};

/// What a module does with its validated arguments. It runs on the managed host.
pub trait Module: ModuleArgs {
    /// The fields that it returns: a struct that derives [`ModuleOutput`], or `()`.
    type Output: ModuleOutput;

    /// Does the work. `Ok` is Ansible's `exit_json`; `Err` and a panic are `fail_json`.
    ///
    /// Changes go through [`Context::converge`] or [`Context::change`], which keep a dry run dry and set
    /// `changed`.
    #[doc(alias = "exit_json", alias = "fail_json")]
    fn run(self, ctx: &mut Context) -> Result<Self::Output>;
}

/// The entry for a type under `modules` in `main!`.
pub const fn module<M: Module>() -> Plugin {
    let run = Run::OnHost(run_module::<M>);
    Plugin::new::<M>(PluginKind::Module, M::Output::RETURN, run)
}

/// If the sandbox applies, the calling thread stays in it.
pub fn run_module<M: Module>(
    ctx: &mut Context,
    params: Dict,
    surroundings: &Surroundings<'_>,
) -> Result<Value> {
    let sent_files = std::mem::take(&mut ctx.settings.controller_files);
    let is_run_by_hand = ctx.settings.version.is_none();
    let mut fetch = |kind: FileUse, name: &str| {
        if is_run_by_hand {
            // Without Ansible, this machine is the controller, and there is no Jinja.
            std::fs::read(name).with_context(|| format!("cannot read {name}"))
        } else {
            controller_files::sent(&sent_files, kind, name)
        }
    };
    if !sandbox::applies(&ctx.settings, M::DECL) {
        return run_task(ctx, params, surroundings, &mut fetch, M::run);
    }
    sandbox::enclose(ctx, M::DECL, surroundings, |ctx, surroundings| {
        run_task(ctx, params, surroundings, &mut fetch, M::run)
    })
}

/// A module's documentation as the YAML that `ansible-doc` reads and `cargo ansible doc` prints.
///
/// ```
/// # use ansible_module_core::prelude::*;
/// /// Check that the host answers.
/// #[derive(ModuleArgs)]
/// #[module(name = "ping", read_only)]
/// struct Ping;
/// # impl Module for Ping {
/// #     type Output = ();
/// #     fn run(self, _: &mut Context) -> Result<()> { Ok(()) }
/// # }
///
/// let yaml = ansible_module_core::documentation::<Ping>(ansible_module_core::package!());
/// assert!(yaml.contains("short_description: Check that the host answers\n"));
/// ```
pub fn documentation<M: Module>(package: Package) -> String {
    yaml::to_yaml(&docs::sections(&module::<M>().decl, &package))
}
