//! What a lookup or an action can ask about the controller.

use std::path::{Path, PathBuf};

use super::Channel;
use crate::declaration::Content;
use crate::value::python;
use crate::{Dict, Result, Value};

/// The controller's files and variables.
///
/// A relative name is searched for as Ansible's own plugins do: in the role's and the playbook's
/// `files/` or `templates/`, and beside them.
pub struct Controller<'a>(&'a Channel);

impl<'a> Controller<'a> {
    pub(crate) fn new(channel: &'a Channel) -> Self {
        Self(channel)
    }

    /// Where a file is.
    pub fn find_file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        self.0.ask_for_path("find_file", named(name.as_ref()))
    }

    /// A file's content, decrypted if it is vaulted.
    pub fn read_file(&self, name: impl AsRef<Path>) -> Result<Vec<u8>> {
        self.0.ask_for_bytes("read_file", named(name.as_ref()))
    }

    /// A template file, rendered with the task's variables.
    pub fn render_template(&self, name: impl AsRef<Path>) -> Result<String> {
        let rendered = self.0.ask("render_template", named(name.as_ref()))?;
        Ok(python::to_text(&rendered))
    }

    /// A variable's rendered value, or `None` if there is no such variable.
    pub fn variable(&self, name: &str) -> Result<Option<Value>> {
        // The answer is a list of one value or none, since the value itself may be null.
        let found = self.0.ask("variable", named(name))?;
        Ok(found.items().first().cloned())
    }

    /// The content for a `ControllerFile` or a `ControllerTemplate`.
    pub(crate) fn content(&self, kind: Content, name: &str) -> Result<Vec<u8>> {
        match kind {
            Content::File => self.read_file(name),
            Content::Template => self.render_template(name).map(String::into_bytes),
        }
    }
}

fn named(name: impl Into<Value>) -> Dict {
    Dict::new().with("name", name)
}
