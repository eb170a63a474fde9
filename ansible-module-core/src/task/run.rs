//! The way from a task's raw arguments to the author's `run`.

use super::controller_files::{self, Fetch};
use super::hiding::mask_given;
use super::{Context, dropped, panic, syslog};
use crate::declaration::{StructDecl, Support};
#[cfg(feature = "files")]
use crate::dry_run::files::PredictedFiles;
use crate::mask::{HIDDEN, HIDDEN_VALUE, Masker, NOT_LOGGED, REDACTED, holds_mask};
use crate::spec::{OptionSpec, Spec};
use crate::types::{ModuleArgs, OutputType};
use crate::validate::redact::{redact, redact_given};
use crate::validate::{Environment, Mode, Rules, survey, validate};
use crate::value::python;
use crate::{Dict, Result, Value};

/// Where a task runs.
pub struct Surroundings<'a> {
    /// The environment variables, for fallbacks and for expanding paths.
    pub env: Environment<'a>,
    /// Whether the invocation goes into the system log.
    pub system_log: bool,
}

/// What modules and actions share: validation, the check-mode skip, the log, and catching panics.
pub fn run_task<A: ModuleArgs, O: OutputType>(
    ctx: &mut Context,
    params: Dict,
    surroundings: &Surroundings<'_>,
    fetch: Fetch<'_>,
    run: impl FnOnce(A, &mut Context) -> Result<O>,
) -> Result<Value> {
    ctx.make_public(O::RETURN.field_names());
    ctx.settings.rust_backtrace =
        (surroundings.env)("RUST_BACKTRACE").is_some_and(|value| value != b"0");

    let outcome = panic::catch(|| {
        let accepted = accept::<A>(ctx, params, "module", surroundings.env, fetch)?;
        let name = task_name(ctx, A::DECL);
        if ctx.check_mode() && !A::DECL.check_mode {
            let message = format!("remote module ({name}) does not support check mode");
            let result = Dict::new().with("skipped", true).with("msg", message);
            return Ok(result.into());
        }
        if surroundings.system_log && !ctx.settings.no_log {
            log_invocation(ctx, &name, &accepted.loggable);
        }
        prepare(ctx, A::DECL, name);
        #[cfg(feature = "files")]
        if let Some(memory) = &mut ctx.memory {
            ctx.predicted = PredictedFiles::recall(memory);
        }
        let outcome = run(accepted.args, ctx);
        // A task that fails may have changed something first.
        #[cfg(feature = "files")]
        if let Some(memory) = &mut ctx.memory {
            let scratch = ctx.scratch.as_ref().map(|scratch| scratch.path());
            ctx.predicted.remember(memory, scratch)?;
        }
        let output = outcome?;
        verify(ctx)?;
        Ok(output.to_output())
    });
    ctx.hide_old_secrets();
    #[cfg(feature = "session")]
    let outcome = ctx.end_sessions(outcome);
    outcome
}

/// Sets the context up for what the module declares.
fn prepare(ctx: &mut Context, declared: &StructDecl, name: String) {
    if matches!(declared.diff_mode, Support::None) {
        ctx.settings.diff = false;
    }
    if declared.read_only {
        ctx.read_only_module = Some(name);
    }
    if ctx.may_write() {
        ctx.claims.listen_to_thread();
    }
    // An earlier task on this thread may have failed and left some behind.
    dropped::take();
}

/// Fails if `run` has succeeded without doing what the task would report.
fn verify(ctx: &Context) -> Result<()> {
    if ctx.to_report.changed {
        ctx.refuse_if_read_only()?;
    }
    let dropped = dropped::take();
    if !dropped.is_empty() {
        return Err(dropped.join(" ").into());
    }
    Ok(())
}

/// The name as the task spelt it, or else the declared one.
fn task_name(ctx: &Context, declared: &StructDecl) -> String {
    match &ctx.settings.module_name {
        Some(spelt) => spelt.clone(),
        None => declared.name.unwrap_or_default().to_owned(),
    }
}

/// Arguments that have passed validation.
pub struct Accepted<A> {
    pub args: A,
    /// The same as the system log may show them.
    loggable: Dict,
}

/// Validates the arguments and builds the struct. `kind` is what messages call the plugin.
pub fn accept<A: ModuleArgs>(
    ctx: &mut Context,
    params: Dict,
    kind: &str,
    env: Environment<'_>,
    fetch: Fetch<'_>,
) -> Result<Accepted<A>> {
    let spec = Spec::from(A::DECL);
    let name = task_name(ctx, A::DECL);
    let rules = Rules {
        name: &name,
        kind,
        env,
        mode: Mode::Task,
        ignore_unknown: ctx.settings.ignore_unknown,
    };
    let mut params = ctx.absorb(validate(&spec, params, rules))?;
    if let Some((name, _)) = params.iter().find(|(_, value)| holds_mask(value)) {
        return Err(mask_given(format!("the option {name}")));
    }
    let loggable = redact(&spec, &params, log_marker(ctx), &mut Vec::new());
    if ctx.settings.inject_invocation {
        publish_names(ctx, &spec);
        ctx.to_report.invocation = Some(redact_given(&spec, &params, invocation_marker(ctx)));
    }

    let files =
        controller_files::fetch_all(&spec, &mut params, fetch, &mut ctx.secrets.of_options)?;
    if ctx.secrets.of_options.has_mask() {
        return Err(mask_given("a secret file or option"));
    }
    let args = A::from_arg(params.into(), &files)?;
    // An author's type may have brought a secret into yet another form.
    if spec.any(OptionSpec::is_secret)
        && let Value::Dict(converted) = args.to_arg()
    {
        survey::collect_secrets(&spec, &converted, &mut ctx.secrets.of_options);
    }
    Ok(Accepted { args, loggable })
}

/// What Python modules of the same release log in place of a secret.
fn log_marker(ctx: &Context) -> &'static str {
    if ctx.settings.controller_masks() {
        REDACTED
    } else {
        NOT_LOGGED
    }
}

/// What Python modules of the same release show in `invocation` in place of a secret.
fn invocation_marker(ctx: &Context) -> &'static str {
    if ctx.settings.controller_masks() {
        REDACTED
    } else {
        HIDDEN_VALUE
    }
}

/// The options' names come from the source code, so masking leaves them alone.
fn publish_names(ctx: &mut Context, spec: &Spec) {
    for option in &spec.options {
        ctx.to_report.public_keys.extend(option.names().cloned());
        if let Some(suboptions) = &option.suboptions {
            publish_names(ctx, suboptions);
        }
    }
}

fn log_invocation(ctx: &Context, name: &str, params: &Dict) {
    let mut line = String::new();
    if let Some(prefix) = &ctx.settings.log_prefix {
        line += &format!("{prefix} ");
    }
    line += "Invoked";
    if !params.is_empty() {
        line += " with";
    }
    let mut secrets = ctx.secrets.of_options.clone();
    secrets.add(&ctx.secrets.of_controller);
    let masker = Masker::new(&secrets);
    for (key, value) in params.iter() {
        let masked = masker.value(value.clone(), &|_| false, &mut |_| HIDDEN.into());
        line += &format!(" {key}={}", python::to_text(&masked));
    }
    let facility = ctx.settings.syslog_facility.as_deref();
    syslog::log(
        &format!("ansible-{name}"),
        facility.unwrap_or("LOG_USER"),
        &line,
    );
}
