use std::fmt::Display;

use super::{Controller, Request};
use crate::runtime::task::accept;
use crate::spec::Spec;
use crate::spec::declaration::FieldDecl;
use crate::types::field::codec;
use crate::validate::{Mode, Rules, process_environment, validate};
use crate::{ArgType, Context, Dict, ModuleArgs, OutputType, Result, Secret, Value};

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

/// The part of a [`Context`] that a lookup has. It gives no permit, since a lookup cannot tell a dry run.
pub struct LookupContext<'a>(&'a mut Context);

impl LookupContext<'_> {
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

    /// Masks a value in the lookup's own errors and warnings, and from ansible-core 2.22 on in all output.
    pub fn secret<T: ArgType>(&mut self, value: T) -> Secret<T> {
        self.0.secret(value)
    }
}

pub(crate) fn handle<L: Lookup>(ctx: &mut Context, request: Request<'_>) -> Result<Value> {
    let controller = Controller::new(request.channel);
    let (lookup, _) = accept::<L>(
        ctx,
        request.keywords,
        "lookup",
        &process_environment,
        &mut |content, name| controller.content(content, name),
    )?;
    let codec = codec::<Vec<L::Term>>();
    let field = FieldDecl {
        name: "_terms",
        ..codec.typed
    };
    let rules = Rules {
        name: "",
        kind: "lookup",
        env: &process_environment,
        mode: Mode::Call,
        ignore_unknown: false,
    };
    let spec = Spec {
        options: vec![(&field).into()],
        ..Spec::default()
    };
    let mut params = ctx.absorb(validate(
        &spec,
        Dict::new().with(field.name, request.positional),
        rules,
    ))?;
    let terms = codec.take(&field, &mut params)?;
    Ok(lookup
        .run(terms, &mut LookupContext(ctx), &controller)?
        .to_output())
}
