//! The Python module, and how it stands to the collection that it is ported into.

use ansible_module_core::__private::tool::Spec;
use ansible_module_core::{ErrorContext, Result, Value};

use super::examples::Renaming;
use super::writer::Writer;
use super::{names, surroundings};
use crate::project::Project;

pub struct Original<'a> {
    pub captured: &'a Value,
    /// As it was asked for, perhaps with its collection.
    pub name: &'a str,
    short_name: &'a str,
    /// The port's name.
    pub new_name: String,
    /// Within its collection, the port takes the original's place, with its history and its fragments.
    pub is_same_collection: bool,
    project: &'a Project,
    collection: String,
}

impl<'a> Original<'a> {
    pub fn new(project: &'a Project, captured: &'a Value) -> Result<Self> {
        let name = captured["module"]
            .as_str()
            .context("`module` must be the module's name")?;
        let short_name = name.rsplit('.').next().unwrap_or(name);
        let collection = project.collection();
        Ok(Self {
            captured,
            name,
            short_name,
            new_name: names::module_name(short_name),
            is_same_collection: captured["collection"].as_str() == Some(&collection),
            project,
            collection,
        })
    }

    pub fn is_twin(&self) -> bool {
        self.is_same_collection && self.project.existing.is_some()
    }

    pub fn has_foreign_text(&self) -> bool {
        !self.captured["doc"].is_null() && !self.is_same_collection
    }

    fn keeps_fragments(&self) -> bool {
        self.is_same_collection
            && !self.captured["own_doc"]["extends_documentation_fragment"].is_null()
    }

    /// The documentation to carry over, which lacks what the fragments say if those are kept.
    pub fn own_doc(&self) -> &'a Value {
        if self.keeps_fragments() {
            &self.captured["own_doc"]
        } else {
            &self.captured["doc"]
        }
    }

    pub fn writer(&'a self, spec: &'a Spec) -> Writer<'a> {
        let mut writer = Writer::new(spec, !self.captured["doc"].is_null());
        if self.is_same_collection {
            writer.keeps_versions_of = Some(&self.collection);
        }
        if self.keeps_fragments() {
            writer.own_options = Some(&self.own_doc()["options"]);
        }
        writer
    }

    /// How the examples are to call the port.
    pub fn renaming(&self) -> Renaming<'_> {
        let documented_name = match self.captured["doc"]["module"].as_str() {
            Some(documented) if documented != self.short_name => documented,
            _ => self.name,
        };
        Renaming {
            originals: [self.name, documented_name],
            collection: &self.collection,
            name: &self.new_name,
            groups: surroundings::groups(self.captured, self.is_same_collection),
            root: self.project.root(),
        }
    }

    /// What differs about the module as a whole.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.new_name != self.short_name {
            notes.push(format!(
                "`{}` is no valid name in a collection, so it is now `{}`",
                self.short_name, self.new_name
            ));
        }
        if let Some(error) = self.captured["doc_error"].as_str() {
            notes.push(format!("the documentation could not be read: {error}"));
        }
        notes.extend(surroundings::notes(
            self.captured,
            self.is_same_collection,
            self.is_twin(),
        ));
        notes
    }

    /// A comment with its copyright, its licence and its name.
    pub fn credit(&self) -> String {
        let mut comment = String::new();
        for line in self.captured["legal_header"].as_list().unwrap_or_default() {
            let text = line.as_str().unwrap_or_default();
            comment += &format!("// {}\n", text.replace(char::is_control, " "));
        }
        if !comment.is_empty() {
            comment += "\n";
        }
        comment += &format!("// Ported from {}.", self.name.escape_debug());
        if self.has_foreign_text() {
            comment += " Text that was carried over keeps the original's licence.";
        }
        comment + "\n"
    }
}
