//! Doc comments from `DOCUMENTATION`, such that the derive turns them back into the same text.

use ansible_module_core::__private::tool::{OptionSpec, python};
use ansible_module_core::Value;

use super::markdown::{Scope, escaped};
use super::syntax::wrap;
use super::writer::Writer;

/// The texts of a list of strings, or of one alone. Blank ones are left out.
pub fn texts(value: &Value) -> Vec<String> {
    let items = value.as_list().unwrap_or(std::slice::from_ref(value));
    items
        .iter()
        .filter(|item| !item.is_null())
        .map(python::to_text)
        .filter(|text| !text.trim().is_empty())
        .collect()
}

impl Writer<'_> {
    pub fn module_doc(&mut self, original: &str, doc: &Value) -> String {
        let mut comment = String::new();
        if !doc["deprecated"].is_null() {
            let note = format!("the original is deprecated: {}", doc["deprecated"]);
            comment += &self.finding("", &note);
        }
        if !doc["version_added"].is_null() {
            let note = "each `version_added` is left out, as it names a release of the \
                original's collection; add your own";
            comment += &self.finding("", note);
        }

        let summary = texts(&doc["short_description"]).pop();
        let summary = summary.unwrap_or(format!("Port of {original}"));
        let mut paragraphs = vec![format!("{}.", summary.trim().trim_end_matches('.'))];
        paragraphs.extend(texts(&doc["description"]));
        comment += &self.doc_comment(&paragraphs.into(), None, "");

        let mut remarks = texts(&doc["notes"]);
        for entry in doc["seealso"].as_list().unwrap_or_default() {
            remarks.push(see_also(entry));
        }
        comment += &self.section("Notes", &remarks.into());
        comment += &self.section("Requirements", &doc["requirements"]);
        comment
    }

    fn section(&mut self, heading: &str, paragraphs: &Value) -> String {
        let body = self.doc_comment(paragraphs, None, "");
        if body.is_empty() {
            return body;
        }
        format!("///\n/// # {heading}\n///\n{body}")
    }

    pub fn option_doc(
        &mut self,
        option: &OptionSpec,
        docs: &Value,
        is_top_level: bool,
        place: &str,
    ) -> String {
        let described = if is_top_level { Some(option) } else { None };
        let comment = self.doc_comment(&docs["description"], described, place);
        if !comment.is_empty() {
            return comment;
        }
        // One of the common file options, which brings its own doc comment.
        if !option.doc.is_empty() {
            return option
                .doc
                .lines()
                .map(|line| format!("///{line}\n"))
                .collect();
        }
        let reminder = format!("TODO: describe {}.", escaped(&option.name));
        wrap("/// ", "/// ", &reminder)
    }

    /// `option` is the top-level option that is being described. The module's `place` is empty.
    pub fn doc_comment(
        &mut self,
        description: &Value,
        option: Option<&OptionSpec>,
        place: &str,
    ) -> String {
        let scope = Scope {
            root: self.root,
            option,
            allows_backticks: option.is_some() || place.is_empty(),
        };
        let mut notes = Vec::new();
        let mut paragraphs = Vec::new();
        for text in texts(description) {
            let markdown = scope.markdown(text.trim(), &mut notes);
            paragraphs.push(wrap("/// ", "/// ", &markdown));
        }

        let mut comment = String::new();
        for note in notes {
            comment += &self.finding(place, &note);
        }
        comment + &paragraphs.join("///\n")
    }
}

fn see_also(entry: &Value) -> String {
    let has = |key: &str| !entry[key].is_null();
    let text = |key: &str| texts(&entry[key]).join(" ");
    let target = if has("module") {
        format!("M({})", text("module"))
    } else if has("plugin") {
        format!("P({}#{})", text("plugin"), text("plugin_type"))
    } else if has("link") {
        let title = text("name").replace([',', '(', ')'], "");
        format!("L({title},{})", text("link"))
    } else {
        format!("R({0},{0})", text("ref"))
    };
    format!("See also {target}. {}", text("description"))
}
