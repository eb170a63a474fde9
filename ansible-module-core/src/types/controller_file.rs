//! Options that name a file on the controller and reach the module as its content.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::scalars::text;
use super::{ArgType, Mismatch};
use crate::Value;
use crate::declaration::{FileUse, Kind, TypeDecl};

/// An option that names a file on the controller, which is found as `ansible.builtin.copy` finds
/// its `src`, and decrypted if it is vaulted.
#[derive(Clone, PartialEq, Eq)]
pub struct ControllerFile(NamedContent);

impl ControllerFile {
    /// Names a file, for an action that calls a module. The content is filled in on the way.
    pub fn new(name: impl Into<String>) -> Self {
        Self(NamedContent::empty(name.into()))
    }

    /// The file's name as the task gave it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What the controller sent.
    pub fn content(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl fmt::Debug for ControllerFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.debug("ControllerFile", out)
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for ControllerFile {
    const TYPE: TypeDecl = TypeDecl {
        content: Some(FileUse::File),
        ..TypeDecl::of(Kind::Str)
    };

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        Ok(Self(files.get(FileUse::File, text(value)?)))
    }

    fn to_arg(&self) -> Value {
        self.name().into()
    }
}

/// An option that names a Jinja template on the controller, which is found and rendered as
/// `ansible.builtin.template` does it.
#[derive(Clone, PartialEq, Eq)]
pub struct ControllerTemplate(NamedContent);

impl ControllerTemplate {
    /// Names a file, for an action that calls a module. The content is filled in on the way.
    pub fn new(name: impl Into<String>) -> Self {
        Self(NamedContent::empty(name.into()))
    }

    /// The file's name as the task gave it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What the controller sent.
    pub fn content(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl fmt::Debug for ControllerTemplate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.debug("ControllerTemplate", out)
    }
}

#[diagnostic::do_not_recommend]
impl ArgType for ControllerTemplate {
    const TYPE: TypeDecl = TypeDecl {
        content: Some(FileUse::Template),
        ..TypeDecl::of(Kind::Str)
    };

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        Ok(Self(files.get(FileUse::Template, text(value)?)))
    }

    fn to_arg(&self) -> Value {
        self.name().into()
    }
}

#[derive(Clone, PartialEq, Eq)]
struct NamedContent {
    name: String,
    /// Shared, since a file may be large, and several options may name it.
    bytes: Arc<Vec<u8>>,
}

impl NamedContent {
    fn empty(name: String) -> Self {
        Self {
            name,
            bytes: Arc::default(),
        }
    }

    /// Leaves the content out, since it may be secret.
    fn debug(&self, type_name: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct(type_name)
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// The content of every controller file that a task's options name.
#[derive(Default)]
pub struct FileContents(HashMap<(FileUse, String), Arc<Vec<u8>>>);

impl FileContents {
    pub(crate) fn insert(&mut self, kind: FileUse, name: &str, bytes: Vec<u8>) {
        self.0.insert((kind, name.to_owned()), Arc::new(bytes));
    }

    /// Where no files are read, as in a check of the examples, each is empty.
    fn get(&self, kind: FileUse, name: String) -> NamedContent {
        match self.0.get(&(kind, name.clone())) {
            Some(bytes) => NamedContent {
                name,
                bytes: Arc::clone(bytes),
            },
            None => NamedContent::empty(name),
        }
    }
}
