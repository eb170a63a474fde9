//! What stands above the module's struct: its findings, its doc comment and its `#[module(..)]` attributes.

use ansible_module_core::Value;

use super::attributes::Modes;
use super::original::Original;
use super::writer::Writer;
use super::{prose, surroundings, syntax};

pub struct Header {
    pub comments: String,
    pub attributes: String,
    /// The constant that the attributes name, if the original has examples.
    pub examples: Option<String>,
}

impl Writer<'_> {
    pub fn header(&mut self, original: &Original<'_>, modes: &Modes, notes: &[String]) -> Header {
        let captured = original.captured;
        let doc = &captured["doc"];

        let mut comments = String::new();
        for note in notes {
            comments += &self.finding("", note);
        }
        comments += &self.versions_added(captured);
        comments += &self.attribute_findings(modes, doc);
        let mode_settings = self.mode_settings(modes, &mut comments);
        comments += &self.module_doc(original.name, original.own_doc());

        let renaming = original.renaming();
        let examples = self.examples(captured["examples"].as_str().unwrap_or_default(), &renaming);

        let mut attributes =
            module_attributes(&original.new_name, mode_settings, doc, examples.is_some());
        attributes += &syntax::attribute("module", self.version_added(doc).into_iter().collect());
        attributes += &surroundings::attributes(&renaming.groups, original.own_doc());
        attributes += &self.deprecation(&doc["deprecated"]);
        attributes += &self.former_names(&captured["redirects"], original.is_same_collection);
        Header {
            comments,
            attributes,
            examples,
        }
    }
}

fn module_attributes(name: &str, modes: Vec<String>, doc: &Value, has_examples: bool) -> String {
    let mut settings = vec![format!("name = {name:?}")];
    settings.extend(modes);
    if has_examples {
        settings.push("examples = EXAMPLES".into());
    }
    let mut attributes = syntax::attribute("module", settings);
    for author in prose::texts(&doc["author"]) {
        attributes += &format!("#[module(author = {author:?})]\n");
    }
    attributes
}
