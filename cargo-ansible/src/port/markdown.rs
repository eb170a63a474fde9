//! Ansible's markup as Markdown, such that the derive turns it back into the same markup.

use ansible_module_core::__private::tool::{OptionSpec, Spec, markup_end, python};

use super::keys::inner_level;

/// What a text describes, which decides how the derive will read its backticks.
pub struct Scope<'a> {
    pub root: &'a Spec,
    /// The top-level option that is being described, if any.
    pub option: Option<&'a OptionSpec>,
    /// Backticks are unambiguous only in the text of the module and of its top-level options.
    pub allows_backticks: bool,
}

/// A piece of markup, such as `O(state=absent)`, in its text.
struct Markup<'a> {
    before: &'a str,
    name: &'a str,
    inner: &'a str,
    after: &'a str,
}

impl Scope<'_> {
    /// Adds a note to `notes` for each reference to an option that does not exist.
    pub fn markdown(&self, text: &str, notes: &mut Vec<String>) -> String {
        let mut out = String::new();
        // It would otherwise be a heading or a list item.
        if text.starts_with(['#', '-']) {
            out.push('\\');
        }
        let mut rest = text;
        while let Some(markup) = next_markup(rest) {
            let Markup { name, inner, .. } = markup;
            let touches_code = markup.before.is_empty() && out.ends_with('`');
            out += &escaped(markup.before);

            let path = option_path(inner);
            let is_of_another_plugin = path.contains(':');
            if name == "O" && !is_of_another_plugin && !names_option(self.root, path) {
                notes.push(format!(
                    "the documentation refers to `{path}`, which is no option"
                ));
                out += &format!("C({inner})");
            } else if !touches_code && self.backticks_mean_the_same(name, inner) {
                out += &format!("`{inner}`");
            } else {
                out += &format!("{name}({inner})");
            }
            rest = markup.after;
        }
        out + &escaped(rest)
    }

    fn backticks_mean_the_same(&self, name: &str, inner: &str) -> bool {
        let is_simple =
            !inner.is_empty() && inner.trim() == inner && !inner.contains(['`', '\\', '[', '(']);
        if !self.allows_backticks || !is_simple {
            return false;
        }
        let is_option = names_option(self.root, option_path(inner));
        match name {
            "O" => is_option && !self.is_choice(inner),
            "V" => self.is_choice(inner),
            "C" => !is_option && !self.is_choice(inner) && !self.is_variable(inner),
            _ => false,
        }
    }

    fn is_choice(&self, text: &str) -> bool {
        let Some(option) = self.option else {
            return false;
        };
        option
            .choices
            .iter()
            .any(|(choice, _)| python::to_text(choice) == text)
    }

    fn is_variable(&self, text: &str) -> bool {
        let mut variables = self.root.options.iter().flat_map(|option| &option.env);
        variables.any(|name| name == text)
    }
}

pub fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('`', "\\`")
        .replace('*', "\\*")
        .replace('[', "\\[")
}

fn next_markup(text: &str) -> Option<Markup<'_>> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    for (open, _) in text.match_indices('(') {
        let before = text[..open].trim_end_matches(is_in_word);
        let name = &text[before.len()..open];
        let rest = &text[open + 1..];
        if let Some(close) = markup_end(name, rest) {
            return Some(Markup {
                before,
                name,
                inner: &rest[..close],
                after: &rest[close + 1..],
            });
        }
    }
    None
}

/// The `state` of `state=absent`.
fn option_path(inner: &str) -> &str {
    inner.split('=').next().unwrap_or_default()
}

/// Whether a path such as `rules[].port` leads to an option.
fn names_option(root: &Spec, path: &str) -> bool {
    let mut level = Some(root);
    for part in path.split('.') {
        let name = part.split('[').next().unwrap_or_default();
        match level.and_then(|level| level.option(name)) {
            Some(option) => level = inner_level(option),
            None => return false,
        }
    }
    true
}
