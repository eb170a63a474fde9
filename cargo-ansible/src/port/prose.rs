//! Doc comments from `DOCUMENTATION`, such that the derive turns them back into the same text.

use ansible_module_core::__private::tool::{OptionSpec, python};
use ansible_module_core::{Dict, Value};

use super::markdown::{Scope, escaped};
use super::syntax::wrap;
use super::writer::Writer;

/// The keys of `DOCUMENTATION` that are carried over, or that have a finding of their own.
const HANDLED_KEYS: &str = "module short_description description notes requirements seealso author \
    options attributes extends_documentation_fragment deprecated version_added version_added_collection";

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

/// The same texts, with single spaces between all their words.
pub fn one_line(value: &Value) -> String {
    let text = texts(value).join(" ");
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

/// A paragraph for each wanted choice, if `choices` is a mapping from each to its description.
pub fn described_choices(choices: &Value, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for (choice, description) in choices.as_dict().into_iter().flat_map(Dict::iter) {
        if is_wanted(choice) {
            paragraphs.push(format!("C({choice}): {}", one_line(description)));
        }
    }
    paragraphs
}

impl Writer<'_> {
    pub fn module_doc(&mut self, original: &str, doc: &Value) -> String {
        let mut comment = String::new();
        for (key, value) in doc.as_dict().into_iter().flat_map(Dict::iter) {
            if !HANDLED_KEYS.split(' ').any(|handled| handled == key) && !value.is_null() {
                let note = format!("the documentation's `{key}` is left out: {value}");
                comment += &self.finding("", &note);
            }
        }

        let summary = texts(&doc["short_description"]).pop();
        let summary = summary.unwrap_or(format!("Port of {original}"));
        let mut paragraphs = vec![format!("{}.", summary.trim().trim_end_matches('.'))];
        paragraphs.extend(texts(&doc["description"]));
        comment += &self.doc_comment(&paragraphs.into(), None, "");

        comment += &self.section("Notes", &doc["notes"]);
        comment += &self.section("Requirements", &doc["requirements"]);
        comment + &self.see_also(&doc["seealso"])
    }

    /// The texts as one line of Markdown. The comments on any findings are added to `comments`.
    pub fn one_paragraph(&mut self, text: &Value, place: &str, comments: &mut String) -> String {
        let scope = Scope {
            root: self.root,
            option: None,
            allows_backticks: true,
        };
        let mut notes = Vec::new();
        let markdown = scope.markdown(&one_line(text), &mut notes);
        for note in notes {
            *comments += &self.finding(place, &note);
        }
        markdown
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
        let mut description = texts(&docs["description"]);
        // A choice that the code knows has its text on its variant.
        description.extend(described_choices(&docs["choices"], |choice| {
            let mut known = option.choices.iter();
            !known.any(|(value, _)| python::to_text(value) == choice)
        }));
        let comment = self.doc_comment(&description.into(), described, place);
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
