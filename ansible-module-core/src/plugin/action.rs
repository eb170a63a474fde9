//! Actions: tasks that run on the controller.

use super::controller::{Controller, Host, PluginCall};
use super::{Plugin, Run};
use crate::declaration::PluginKind;
use crate::task::Context;
use crate::task::run::{Surroundings, run_task};
use crate::types::{ModuleArgs, ModuleOutput, OutputType};
use crate::validate::process_environment;
use crate::{Result, Value};

/// A task that runs on the controller, and reaches the managed host only if it wants to.
///
/// To send a file or a rendered template to a module, no action is needed: give the module an option of
/// type [`ControllerFile`](crate::ControllerFile) or [`ControllerTemplate`](crate::ControllerTemplate).
///
/// ```
/// use ansible_module_core::controller::{Action, Controller, Host};
/// use ansible_module_core::prelude::*;
///
/// /// Restart the service that the variable `app_service` names.
/// #[derive(ModuleArgs)]
/// #[module(name = "restart_app", check_mode)]
/// struct RestartApp;
///
/// impl Action for RestartApp {
///     type Output = ();
///
///     fn run(self, ctx: &mut Context, controller: &Controller, host: &Host) -> Result<()> {
///         let name = controller.variable("app_service")?.context("app_service is not set")?;
///         host.call_by_name(ctx, "ansible.builtin.service", Dict::new().with("name", name).with("state", "restarted"))?;
///         Ok(())
///     }
/// }
/// ```
pub trait Action: ModuleArgs {
    /// The fields that it returns: a struct that derives [`ModuleOutput`], or `()`.
    type Output: ModuleOutput;

    /// Does the work. Check mode, diffs and masking are as in [`Module::run`](crate::Module::run).
    fn run(
        self,
        ctx: &mut Context,
        controller: &Controller<'_>,
        host: &Host<'_>,
    ) -> Result<Self::Output>;
}

/// The entry for a type under `actions` in `main!`.
pub const fn action<A: Action>() -> Plugin {
    let run = Run::OnController(handle::<A>);
    Plugin::new::<A>(PluginKind::Action, A::Output::RETURN, run)
}

fn handle<A: Action>(ctx: &mut Context, call: PluginCall<'_>) -> Result<Value> {
    let controller = Controller::new(call.pipe);
    let host = Host::new(call.pipe);
    // The launcher sends the task's `environment` as the only positional argument.
    let task_environment = call.positional.into_iter().next().unwrap_or_default();
    let env = |name: &str| match task_environment[name].text_bytes() {
        Some(value) => Some(value.to_vec()),
        None => process_environment(name),
    };
    let surroundings = Surroundings {
        env: &env,
        system_log: false,
    };
    let mut fetch = |kind, name: &str| controller.content(kind, name);
    let run = |action: A, ctx: &mut Context| action.run(ctx, &controller, &host);
    run_task(ctx, call.keywords, &surroundings, &mut fetch, run)
}
