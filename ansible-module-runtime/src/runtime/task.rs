//! One task, from raw arguments to the author's `run`.

use super::panic;
use crate::mask::{HIDDEN_VALUE, Masker};
use crate::spec::declaration::{Content, StructDecl};
use crate::spec::{OptionSpec, Spec};
use crate::types::content::{self, Fetch};
use crate::validate::redact::redact;
use crate::validate::{Environment, Mode, Rules, survey, validate};
use crate::value::python;
use crate::{Context, Dict, ErrorContext, Module, ModuleArgs, OutputType, Result, Value};

/// Where a task runs.
pub struct Surroundings<'a> {
    pub env: Environment<'a>,
    pub system_log: bool,
}

pub fn run_module<M: Module>(
    ctx: &mut Context,
    params: Dict,
    surroundings: &Surroundings<'_>,
) -> Result<Value> {
    let files = std::mem::take(&mut ctx.settings.controller_files);
    let by_hand = ctx.settings.version.is_none();
    let mut fetch = |content: Content, name: &str| {
        if by_hand {
            // Without Ansible, this machine is the controller, and there is no Jinja.
            return std::fs::read(name).with_context(|| format!("cannot read {name}"));
        }
        content::sent(&files, content, name)
    };
    run_task(ctx, params, surroundings, &mut fetch, |module: M, ctx| {
        module.run(ctx)
    })
}

/// What modules and actions share: validation, the check-mode skip, the log, and catching panics.
pub fn run_task<A: ModuleArgs, O: OutputType>(
    ctx: &mut Context,
    params: Dict,
    surroundings: &Surroundings<'_>,
    fetch: Fetch<'_>,
    run: impl FnOnce(A, &mut Context) -> Result<O>,
) -> Result<Value> {
    ctx.public_keys
        .extend(O::RETURN.field_names().into_iter().map(String::from));
    panic::catch(|| {
        let (args, logged) = accept::<A>(ctx, params, "module", surroundings.env, fetch)?;
        let name = task_name(ctx, A::DECL);
        if ctx.check_mode() && !A::DECL.check_mode {
            let message = format!("remote module ({name}) does not support check mode");
            return Ok(Dict::new()
                .with("skipped", true)
                .with("msg", message)
                .into());
        }
        if surroundings.system_log && !ctx.settings.no_log {
            log_invocation(ctx, &name, &logged);
        }
        run(args, ctx).map(|output| output.to_output())
    })
}

fn task_name(ctx: &Context, declared: &StructDecl) -> String {
    ctx.settings
        .module_name
        .as_deref()
        .or(declared.name)
        .unwrap_or_default()
        .into()
}

/// Validates and builds the struct. Also gives the arguments as the system log may show them.
pub fn accept<A: ModuleArgs>(
    ctx: &mut Context,
    params: Dict,
    kind: &str,
    env: Environment<'_>,
    fetch: Fetch<'_>,
) -> Result<(A, Dict)> {
    let spec = Spec::from(A::DECL);
    let name = task_name(ctx, A::DECL);
    let rules = Rules {
        name: &name,
        kind,
        env,
        mode: Mode::Task,
        ignore_unknown: ctx.settings.ignore_unknown,
    };
    let (params, logged) = check(ctx, &spec, params, rules, fetch)?;
    let args = A::from_arg(params.into())?;
    // An author's type may have brought a secret into yet another form.
    if spec.any(OptionSpec::is_secret) {
        args.to_arg()
            .as_dict()
            .inspect(|params| survey::collect_secrets(&spec, params, &mut ctx.secrets));
    }
    Ok((args, logged))
}

fn check(
    ctx: &mut Context,
    spec: &Spec,
    params: Dict,
    rules: Rules<'_>,
    fetch: Fetch<'_>,
) -> Result<(Dict, Dict)> {
    let mut params = ctx.absorb(validate(spec, params, rules))?;
    let log_marker = if ctx.settings.controller_masks() {
        "$REDACTED$"
    } else {
        "NOT_LOGGING_PARAMETER"
    };
    let logged = redact(spec, &params, log_marker, &mut Vec::new());
    if ctx.settings.inject_invocation {
        publish_names(ctx, spec);
        ctx.invocation = Some(redact(spec, &params, HIDDEN_VALUE, &mut Vec::new()));
    }
    content::attach(spec, &mut params, fetch, false, &mut ctx.secrets)?;
    Ok((params, logged))
}

fn publish_names(ctx: &mut Context, spec: &Spec) {
    for option in &spec.options {
        ctx.public_keys.extend(option.names().cloned());
        option
            .suboptions
            .iter()
            .for_each(|sub| publish_names(ctx, sub));
    }
}

fn log_invocation(ctx: &Context, name: &str, params: &Dict) {
    let masker = Masker::new(&ctx.secrets);
    let mut line = ctx
        .settings
        .log_prefix
        .as_ref()
        .map(|prefix| format!("{prefix} "))
        .unwrap_or_default();
    line += if params.is_empty() {
        "Invoked"
    } else {
        "Invoked with"
    };
    for (key, value) in params.iter() {
        let masked = masker.value(value.clone(), &|_| false, &mut |_| {
            crate::mask::HIDDEN.into()
        });
        line += &format!(" {key}={}", python::to_text(&masked));
    }
    let facility = ctx
        .settings
        .syslog_facility
        .as_deref()
        .unwrap_or("LOG_USER");
    super::syslog::log(&format!("ansible-{name}"), facility, &line);
}
