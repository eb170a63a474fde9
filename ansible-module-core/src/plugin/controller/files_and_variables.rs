//! What a lookup, an inventory or an action can ask about the controller.

use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};

use super::Pipe;
use crate::declaration::FileUse;
use crate::value::python;
use crate::{Dict, Result, Value};

/// The controller's files and variables.
///
/// A relative name is searched for as Ansible's own plugins do: in the role's and the playbook's
/// `files/` or `templates/`, and beside them. For an inventory, the search starts from the folder of
/// its file, and the only variables are the extra ones.
pub struct Controller<'a>(&'a dyn FilesAndVariables);

impl<'a> Controller<'a> {
    pub(crate) fn new(source: &'a dyn FilesAndVariables) -> Self {
        Self(source)
    }

    /// Where a file is.
    pub fn find_file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        self.0.find_file(name.as_ref())
    }

    /// A file's content, decrypted if it is vaulted.
    pub fn read_file(&self, name: impl AsRef<Path>) -> Result<Vec<u8>> {
        self.0.read_file(name.as_ref())
    }

    /// A template file, rendered with the task's variables.
    pub fn render_template(&self, name: impl AsRef<Path>) -> Result<String> {
        self.0.render_template(name.as_ref())
    }

    /// A variable's rendered value, or `None` if there is no such variable.
    pub fn variable(&self, name: &str) -> Result<Option<Value>> {
        self.0.variable(name)
    }

    /// The content for a `ControllerFile` or a `ControllerTemplate`.
    pub(crate) fn content(&self, kind: FileUse, name: &str) -> Result<Vec<u8>> {
        match kind {
            FileUse::File => self.read_file(name),
            FileUse::Template => self.render_template(name).map(String::into_bytes),
        }
    }
}

/// What answers a [`Controller`]: Ansible, or the test kit.
///
/// The bounds let an author share the `Controller` between threads, and use it under `catch_unwind`.
pub trait FilesAndVariables: Sync + RefUnwindSafe {
    fn find_file(&self, name: &Path) -> Result<PathBuf>;
    fn read_file(&self, name: &Path) -> Result<Vec<u8>>;
    fn render_template(&self, name: &Path) -> Result<String>;
    fn variable(&self, name: &str) -> Result<Option<Value>>;
}

impl FilesAndVariables for Pipe {
    fn find_file(&self, name: &Path) -> Result<PathBuf> {
        self.ask_for_path("find_file", named(name))
    }

    fn read_file(&self, name: &Path) -> Result<Vec<u8>> {
        self.ask_for_bytes("read_file", named(name))
    }

    fn render_template(&self, name: &Path) -> Result<String> {
        let rendered = self.ask("render_template", named(name))?;
        Ok(python::to_text(&rendered))
    }

    fn variable(&self, name: &str) -> Result<Option<Value>> {
        // The answer is a list of one value or none, since the value itself may be null.
        let found = self.ask("variable", named(name))?;
        Ok(found.items().first().cloned())
    }
}

fn named(name: impl Into<Value>) -> Dict {
    Dict::new().with("name", name)
}
