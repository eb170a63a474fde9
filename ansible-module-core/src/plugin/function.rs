//! Filters and tests: Rust functions that templates call.

use super::controller::PluginCall;
use super::{Plugin, Run};
use crate::declaration::{CheckResult, Kind, PluginKind, ReturnDecl};
use crate::task::Context;
use crate::types::{FileContents, ModuleArgs, OutputType};
use crate::validate::{Mode, Rules, process_environment, validate};
use crate::{Dict, Error, Result, Value};

/// The parameters of a function under `#[filter]` or, with `IS_TEST`, under `#[jinja_test]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not belong in this list",
    note = "a function under `#[filter]` goes in `filters`, and one under `#[jinja_test]` in `tests`"
)]
pub trait Function<const IS_TEST: bool>: ModuleArgs {
    /// What the function returns.
    const RETURN: ReturnDecl;

    /// Calls the function with these parameters.
    fn call(self) -> Result<Value>;
}

/// The entry for a function under `filters` in `main!`.
pub const fn filter<F: Function<false>>() -> Plugin {
    let run = Run::OnController(|ctx, call| parameters::<F>(ctx, call, PluginKind::Filter)?.call());
    Plugin::new::<F>(PluginKind::Filter, F::RETURN, run)
}

/// The entry for a function under `tests` in `main!`.
pub const fn test<F: Function<true>>() -> Plugin {
    let run = Run::OnController(|ctx, call| parameters::<F>(ctx, call, PluginKind::Test)?.call());
    Plugin::new::<F>(PluginKind::Test, F::RETURN, run)
}

fn parameters<F: ModuleArgs>(
    ctx: &mut Context,
    call: PluginCall<'_>,
    kind: PluginKind,
) -> Result<F> {
    let name = F::DECL.name.unwrap_or_default();
    let spec = call.spec;
    let params = by_name(call, name)?;
    let rules = Rules {
        name,
        kind: kind.name(),
        env: &process_environment,
        mode: Mode::Call,
        ignore_unknown: false,
    };
    let params = ctx.absorb(validate(spec, params, rules))?;
    Ok(F::from_arg(params.into(), &FileContents::default())?)
}

/// All arguments of a call, with each positional one under its parameter's name.
fn by_name(call: PluginCall<'_>, function: &str) -> Result<Dict> {
    let options = &call.spec.options;
    if call.positional.len() > options.len() {
        // The first is the input, which a template does not write among the arguments.
        let most = options.len() - 1;
        let given = call.positional.len() - 1;
        return Err(Error::msg(format!(
            "too many arguments: {function} takes at most {most}, and was given {given}"
        )));
    }
    let mut params = call.keywords;
    for (option, value) in options.iter().zip(call.positional) {
        let name = &option.name;
        if params.insert(name, value).is_some() {
            return Err(Error::msg(format!(
                "'{name}' is given both by position and by name"
            )));
        }
    }
    Ok(params)
}

/// What a function may return: a value, or a `Result` of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned to Ansible",
    note = "return a string, a number, a `bool`, a `Vec`, a map, a `Value` or a `ModuleOutput` struct, or a `Result` of one"
)]
pub trait Returnable: Sized {
    const RETURNS: Returns<Self>;
}

/// The conversion of a function's return type.
///
/// Only [`returns`] asks for `T: Returnable`, so the compiler reports an unsupported type once.
pub struct Returns<T> {
    /// How the documentation describes the type.
    pub ty: ReturnDecl,
    /// Converts what the function returned.
    pub convert: fn(T) -> Result<Value>,
}

#[diagnostic::do_not_recommend]
impl<T: OutputType> Returnable for T {
    const RETURNS: Returns<Self> = Returns {
        ty: T::RETURN,
        convert: |value| Ok(value.to_output()),
    };
}

#[diagnostic::do_not_recommend]
impl<T: OutputType, E: Into<Error>> Returnable for Result<T, E> {
    const RETURNS: Returns<Self> = Returns {
        ty: T::RETURN,
        convert: |outcome| match outcome {
            Ok(value) => Ok(value.to_output()),
            Err(error) => Err(error.into()),
        },
    };
}

/// The conversion for a function that returns `T`.
pub const fn returns<T: Returnable>() -> Returns<T> {
    T::RETURNS
}

/// The compile-time check of a test's return type.
pub const fn returns_boolean(ty: &ReturnDecl) -> CheckResult {
    if matches!(ty.kind, Kind::Bool) && !ty.optional {
        return CheckResult::OK;
    }
    CheckResult::error(&[
        "a Jinja test returns `bool` or `Result<bool>`; for other values use `#[filter]`",
    ])
}
