//! What an action can do on the managed host.

use std::path::{Path, PathBuf};

use super::Pipe;
use crate::mask::{self, Masker, Secrets};
use crate::plugin::module::Module;
use crate::spec::Spec;
use crate::task::Context;
use crate::types::from_output::FromOutput;
use crate::types::into_dict;
use crate::types::output_fields::read_result;
use crate::validate::survey::collect_secrets;
use crate::value::{base64, python};
use crate::{Dict, Error, ErrorContext, Result, Value};

/// Where the launcher lists the secrets in a module's return values, before ansible-core 2.22.
const RETURNED_SECRETS_KEY: &str = "_ansible_rust_hidden";

/// The managed host, as an action sees it.
///
/// Nothing here needs a [`Permit`](crate::Permit): an upload is temporary, a download only reads, and a
/// module is told of a dry run and honours it itself.
pub struct Host<'a>(&'a Pipe);

impl<'a> Host<'a> {
    pub(crate) fn new(pipe: &'a Pipe) -> Self {
        Self(pipe)
    }

    /// Puts content into a temporary file on the host, which is removed when the task ends.
    pub fn upload(&self, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let arguments = Dict::new().with("content", base64::encode(content.as_ref()));
        self.0.ask_for_path("upload", arguments)
    }

    /// The content of a file on the host.
    pub fn download(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let arguments = Dict::new().with("path", path.as_ref());
        self.0.ask_for_bytes("download", arguments)
    }

    /// Runs one of this executable's modules, as [`call_by_name`](Self::call_by_name) does.
    pub fn call<M: Module>(&self, ctx: &mut Context, module: &M) -> Result<Dict> {
        self.run_own::<M>(ctx, into_dict(module.to_arg())?)
    }

    /// Runs one of this executable's modules with options as a task gives them, and gives its output.
    ///
    /// Defaults and fallbacks apply to the options that `args` leaves out. A module that is skipped in
    /// check mode has no output, which is an `Err`. The rest is as in [`call_by_name`](Self::call_by_name).
    pub fn call_for_output<M: Module>(&self, ctx: &mut Context, args: Dict) -> Result<M::Output>
    where
        M::Output: FromOutput,
    {
        let name = M::DECL.name.unwrap_or_default();
        let result = self.run_own::<M>(ctx, args)?;
        if result["skipped"] == Value::Bool(true) {
            let reason = python::to_text(&result["msg"]);
            return Err(Error::msg(reason).context(format!("{name} was skipped")));
        }
        read_result(result).with_context(|| format!("cannot read the output of {name}"))
    }

    /// Runs any module, such as `ansible.builtin.stat`, and gives its result.
    ///
    /// Its `changed`, diff, warnings and facts become the action's. Its failure is an `Err`, with its
    /// other fields, such as `rc` or `status`.
    pub fn call_by_name(&self, ctx: &mut Context, name: &str, args: Dict) -> Result<Dict> {
        self.run(ctx, "module", name, args)
    }

    fn run_own<M: Module>(&self, ctx: &mut Context, args: Dict) -> Result<Dict> {
        let mut secrets = Secrets::default();
        collect_secrets(&Spec::from(M::DECL), &args, &mut secrets);
        mask::learn(secrets);
        self.run(ctx, "own_module", M::DECL.name.unwrap_or_default(), args)
    }

    fn run(&self, ctx: &mut Context, service: &str, name: &str, args: Dict) -> Result<Dict> {
        // On `localhost`, the module may need its turn at a file that the action has read.
        ctx.claims.record().release_all();
        let arguments = Dict::new().with("name", name).with("args", args);
        let mut result = into_dict(self.0.ask(service, arguments)?)?;
        if let Some(returned) = result.remove(RETURNED_SECRETS_KEY) {
            let mut secrets = Secrets::default();
            secrets.add(&returned);
            mask::learn(secrets);
        }
        adopt(ctx, &result);
        if result["failed"] == Value::Bool(true) {
            return Err(failure(name, result, &ctx.secrets.masker()));
        }
        Ok(result)
    }
}

/// Makes what a module reported the action's own.
fn adopt(ctx: &mut Context, result: &Dict) {
    if result["changed"] == Value::Bool(true) {
        let diffs = match &result["diff"] {
            Value::List(several) => several.as_slice(),
            single => std::slice::from_ref(single),
        };
        ctx.record(diffs.iter().filter_map(Value::as_dict).cloned());
    }
    for warning in result["warnings"].items() {
        ctx.warn(python::to_text(warning));
    }
    if let Value::Dict(facts) = &result["ansible_facts"] {
        ctx.to_report.facts.extend(facts.clone());
    }
}

/// The keys of a failed result that the action's own result has anyway.
const ADOPTED_KEYS: [&str; 8] = [
    "changed",
    "failed",
    "msg",
    "diff",
    "warnings",
    "ansible_facts",
    "stdout_lines",
    "stderr_lines",
];

fn failure(module: &str, result: Dict, masker: &Masker) -> Error {
    let message = python::to_text(&result["msg"]);
    let mut error = Error::msg(message).context(format!("{module} failed"));
    for (name, value) in result {
        if !value.is_null() && !ADOPTED_KEYS.contains(&name.as_str()) {
            // The report takes a field's name to come from the source, and does not mask it.
            error.fields.push((masker.text(&name).into(), value));
        }
    }
    error
}
