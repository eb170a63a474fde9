use super::{Controller, Host, Request};
use crate::runtime::task::{Surroundings, run_task};
use crate::validate::process_environment;
use crate::{Context, ModuleArgs, ModuleOutput, Result, Value};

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

pub(crate) fn handle<A: Action>(ctx: &mut Context, request: Request<'_>) -> Result<Value> {
    let (controller, host) = (Controller::new(request.channel), Host::new(request.channel));
    let surroundings = Surroundings {
        env: &process_environment,
        system_log: false,
    };
    let mut fetch = |content, name: &str| controller.content(content, name);
    run_task(
        ctx,
        request.keywords,
        &surroundings,
        &mut fetch,
        |action: A, ctx| action.run(ctx, &controller, &host),
    )
}
