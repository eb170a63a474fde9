//! What a lookup or an action can ask of Ansible.

use std::path::{Path, PathBuf};

use super::channel::Channel;
use crate::spec::Spec;
use crate::spec::declaration::Content;
use crate::types::field::into_dict;
use crate::validate::survey::collect_secrets;
use crate::value::{base64, python};
use crate::{ArgType, Context, Dict, Error, Module, Result, Value};

/// The controller's files and variables.
///
/// A relative name is searched for as Ansible's own plugins do: in the role's and the playbook's
/// `files/` or `templates/`, and beside them.
pub struct Controller<'a>(&'a Channel);

impl<'a> Controller<'a> {
    pub(super) fn new(channel: &'a Channel) -> Self {
        Self(channel)
    }

    /// Where a file is.
    pub fn find_file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        path(
            self.0
                .ask("find_file", Dict::new().with("name", name.as_ref()))?,
        )
    }

    /// A file's content, decrypted if it is vaulted.
    pub fn read_file(&self, name: impl AsRef<Path>) -> Result<Vec<u8>> {
        bytes(
            self.0
                .ask("read_file", Dict::new().with("name", name.as_ref()))?,
        )
    }

    /// A template file, rendered with the task's variables.
    pub fn render_template(&self, name: impl AsRef<Path>) -> Result<String> {
        Ok(python::to_text(&self.0.ask(
            "render_template",
            Dict::new().with("name", name.as_ref()),
        )?))
    }

    /// A variable's rendered value, or `None` if there is no such variable.
    pub fn variable(&self, name: &str) -> Result<Option<Value>> {
        Ok(self
            .0
            .ask("variable", Dict::new().with("name", name))?
            .items()
            .first()
            .cloned())
    }

    pub(super) fn content(&self, content: Content, name: &str) -> Result<Vec<u8>> {
        match content {
            Content::File => self.read_file(name),
            Content::Template => self.render_template(name).map(Into::into),
        }
    }
}

/// The managed host, as an action sees it.
///
/// Nothing here needs a [`Permit`](crate::Permit): an upload is temporary, a download only reads, and a
/// module is told of a dry run and honours it itself.
pub struct Host<'a>(&'a Channel);

impl<'a> Host<'a> {
    pub(super) fn new(channel: &'a Channel) -> Self {
        Self(channel)
    }

    /// Puts content into a temporary file on the host, which is removed when the task ends.
    pub fn upload(&self, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        path(self.0.ask(
            "upload",
            Dict::new().with("content", base64::encode(content.as_ref())),
        )?)
    }

    /// The content of a file on the host.
    pub fn download(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        bytes(
            self.0
                .ask("download", Dict::new().with("path", path.as_ref()))?,
        )
    }

    /// Runs one of this executable's modules, as [`call_by_name`](Self::call_by_name) does.
    pub fn call<M: Module>(&self, ctx: &mut Context, module: &M) -> Result<Dict> {
        let args = into_dict(module.to_arg())?;
        collect_secrets(&Spec::from(M::DECL), &args, &mut ctx.secrets);
        self.run(ctx, "own_module", M::DECL.name.unwrap_or_default(), args)
    }

    /// Runs any module, such as `ansible.builtin.stat`, and gives its result.
    ///
    /// Its `changed`, diff, warnings and facts become the action's. Its failure is an `Err`, with its
    /// `rc`, `stdout` and `stderr`.
    pub fn call_by_name(&self, ctx: &mut Context, name: &str, args: Dict) -> Result<Dict> {
        self.run(ctx, "module", name, args)
    }

    fn run(&self, ctx: &mut Context, service: &str, name: &str, args: Dict) -> Result<Dict> {
        let result = self
            .0
            .ask(service, Dict::new().with("name", name).with("args", args))?;
        if result["changed"] == true.into() {
            let diffs = result["diff"]
                .as_list()
                .unwrap_or(std::slice::from_ref(&result["diff"]));
            ctx.record(diffs.iter().filter_map(Value::as_dict).cloned());
        }
        ctx.warnings
            .extend(result["warnings"].items().iter().map(python::to_text));
        ctx.facts.extend(
            result["ansible_facts"]
                .as_dict()
                .cloned()
                .unwrap_or_default(),
        );
        if result["failed"] == true.into() {
            let error =
                Error::msg(python::to_text(&result["msg"])).context(format!("{name} failed"));
            let fields = ["rc", "stdout", "stderr"]
                .into_iter()
                .filter(|field| !result[*field].is_null());
            return Err(fields.fold(error, |error, field| {
                error.with_field(field, result[field].clone())
            }));
        }
        Ok(into_dict(result)?)
    }
}

fn path(answer: Value) -> Result<PathBuf> {
    Ok(PathBuf::from_arg(answer)?)
}

fn bytes(answer: Value) -> Result<Vec<u8>> {
    Ok(base64::decode(answer.as_str().unwrap_or_default())?)
}
