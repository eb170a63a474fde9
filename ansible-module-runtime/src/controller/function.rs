//! Filters and tests.

use super::Request;
use crate::output::ReturnDecl;
use crate::spec::Kind;
use crate::spec::verdict::Verdict;
use crate::validate::{Mode, Rules, process_environment, validate};
use crate::{Context, Error, ModuleArgs, OutputType, Result, Value};

/// The parameters of a function under `#[filter]` or, with `IS_TEST`, under `#[jinja_test]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not belong in this list",
    note = "a function under `#[filter]` goes in `filters`, and one under `#[jinja_test]` in `tests`"
)]
pub trait Function<const IS_TEST: bool>: ModuleArgs {
    const RETURN: ReturnDecl;

    fn call(self) -> Result<Value>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned to Ansible",
    note = "return a string, a number, a `bool`, a `Vec`, a map, a `Value` or a `ModuleOutput` struct, or a `Result` of one"
)]
pub trait Returnable: Sized {
    const RETURNS: Returns<Self>;
}

pub struct Returns<T> {
    pub ty: ReturnDecl,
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
        convert: |outcome| Ok(outcome.map_err(E::into)?.to_output()),
    };
}

pub const fn returns<T: Returnable>() -> Returns<T> {
    T::RETURNS
}

pub const fn returns_boolean(ty: &ReturnDecl) -> Verdict {
    match ty {
        ReturnDecl {
            kind: Kind::Bool,
            optional: false,
            ..
        } => Verdict::FINE,
        _ => Verdict::mistake(&[
            "a Jinja test returns `bool` or `Result<bool>`; for other values use `#[filter]`",
        ]),
    }
}

pub fn handle<const IS_TEST: bool, F: Function<IS_TEST>>(
    ctx: &mut Context,
    request: Request<'_>,
) -> Result<Value> {
    let params = bind(
        ctx,
        request,
        F::DECL.name.unwrap_or_default(),
        if IS_TEST { "test" } else { "filter" },
    )?;
    F::from_arg(params)?.call()
}

fn bind(ctx: &mut Context, request: Request<'_>, name: &str, kind: &str) -> Result<Value> {
    let Request {
        spec,
        positional,
        keywords: mut params,
        ..
    } = request;
    if positional.len() > spec.options.len() {
        let (most, given) = (spec.options.len() - 1, positional.len() - 1);
        return Err(Error::msg(format!(
            "too many arguments: {name} takes at most {most}, and was given {given}"
        )));
    }
    for (option, value) in spec.options.iter().zip(positional) {
        if params.insert(&option.name, value).is_some() {
            return Err(Error::msg(format!(
                "'{}' is given both by position and by name",
                option.name
            )));
        }
    }
    let rules = Rules {
        name,
        kind,
        env: &process_environment,
        mode: Mode::Call,
        ignore_unknown: false,
    };
    ctx.absorb(validate(spec, params, rules)).map(Into::into)
}
