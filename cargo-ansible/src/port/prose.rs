//! Doc comments from `DOCUMENTATION`, such that the derive turns them back into the same text.

use ansible_module_core::__private::tool::{OptionSpec, Spec, markup_end, python};
use ansible_module_core::Value;

use super::Writer;
use super::options::Level;

const WIDTH: usize = 96;

/// A list of strings, or one alone.
pub fn texts(value: &Value) -> Vec<String> {
    let items = value
        .as_list()
        .unwrap_or(std::slice::from_ref(value))
        .iter()
        .filter(|item| !item.is_null());
    items
        .map(python::to_text)
        .filter(|text| !text.trim().is_empty())
        .collect()
}

/// Comment lines. No character of the text can end the comment, and no line starts like a list item.
pub fn wrap(first_prefix: &str, prefix: &str, text: &str) -> String {
    let text = text.replace(|character| !python::is_printable(character), " ");
    let mut lines = vec![first_prefix.to_owned()];
    for word in text.split_whitespace() {
        let last = lines.len() - 1;
        if !lines[last].ends_with(' ') {
            if lines[last].len() + word.len() >= WIDTH
                && word.starts_with(|first: char| {
                    first.is_alphabetic() || matches!(first, '`' | '(' | '"')
                })
            {
                lines.push(prefix.into())
            } else {
                lines[last].push(' ')
            }
        }
        lines
            .last_mut()
            .into_iter()
            .for_each(|line| line.push_str(word));
    }
    lines
        .iter()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

impl Writer<'_> {
    pub fn module_doc(&mut self, original: &str, doc: &Value) -> String {
        let mut notes = String::new();
        if !doc["deprecated"].is_null() {
            notes += &self.finding(
                "",
                &format!("the original is deprecated: {}", doc["deprecated"]),
            );
        }
        if !doc["version_added"].is_null() {
            notes += &self.finding("", "each `version_added` is left out, as it names a release of the original's collection; add your own");
        }
        let summary = texts(&doc["short_description"])
            .pop()
            .unwrap_or(format!("Port of {original}"));
        let paragraphs = [
            vec![format!("{}.", summary.trim().trim_end_matches('.'))],
            texts(&doc["description"]),
        ]
        .concat();
        let mut comment = self.doc_comment(&paragraphs.into(), None, "");
        let references = doc["seealso"]
            .as_list()
            .unwrap_or_default()
            .iter()
            .map(see_also);
        let remarks = Value::from_iter(texts(&doc["notes"]).into_iter().chain(references));
        for (heading, section) in [("Notes", &remarks), ("Requirements", &doc["requirements"])] {
            let body = self.doc_comment(section, None, "");
            if !body.is_empty() {
                comment += &format!("///\n/// # {heading}\n///\n{body}");
            }
        }
        notes + &comment
    }

    pub fn option_doc(&mut self, option: &OptionSpec, level: &Level<'_>, place: &str) -> String {
        let description = &level.docs[option.name.as_str()]["description"];
        match self.doc_comment(description, level.place.is_empty().then_some(option), place) {
            comment if !comment.is_empty() => comment,
            _ if !option.doc.is_empty() => option
                .doc
                .lines()
                .map(|line| format!("///{line}\n"))
                .collect(),
            _ => wrap(
                "/// ",
                "/// ",
                &format!("TODO: describe {}.", escaped(&option.name)),
            ),
        }
    }

    /// `option` is the top-level option that is being described; only there are backticks unambiguous.
    pub fn doc_comment(
        &mut self,
        description: &Value,
        option: Option<&OptionSpec>,
        place: &str,
    ) -> String {
        let mut notes = String::new();
        let mut paragraph = |text: &String| {
            wrap(
                "/// ",
                "/// ",
                &self.markdown(text.trim(), option, place, &mut notes),
            )
        };
        let comment = Vec::from_iter(texts(description).iter().map(&mut paragraph)).join("///\n");
        notes + &comment
    }

    fn markdown(
        &mut self,
        mut rest: &str,
        option: Option<&OptionSpec>,
        place: &str,
        notes: &mut String,
    ) -> String {
        let mut out = String::from(if rest.starts_with(['#', '-']) {
            "\\"
        } else {
            ""
        });
        while let Some((before, name, inner, after)) = next_macro(rest) {
            let is_choice = option.is_some_and(|option| {
                option
                    .choices
                    .iter()
                    .any(|(choice, _)| python::to_text(choice) == inner)
            });
            let path = inner.split('=').next().unwrap_or_default();
            let is_option = names_option(self.root, path);
            let touches_code = before.is_empty() && out.ends_with('`');
            let is_simple = !touches_code
                && !inner.contains(['`', '\\', '[', '('])
                && inner.trim() == inner
                && !inner.is_empty();
            let is_variable = self
                .root
                .options
                .iter()
                .any(|option| option.env.iter().any(|name| name == inner));
            let as_code = match name {
                "O" if !is_option && !path.contains(':') => {
                    *notes += &self.finding(
                        place,
                        &format!("the documentation refers to `{path}`, which is no option"),
                    );
                    out += &format!("{}C({inner})", escaped(before));
                    rest = after;
                    continue;
                }
                "O" => is_option && !is_choice,
                "V" => is_choice,
                "C" => !is_option && !is_choice && !is_variable,
                _ => false,
            };
            out += &escaped(before);
            out += &if as_code && is_simple && (option.is_some() || place.is_empty()) {
                format!("`{inner}`")
            } else {
                format!("{name}({inner})")
            };
            rest = after;
        }
        out + &escaped(rest)
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('`', "\\`")
        .replace('*', "\\*")
        .replace('[', "\\[")
}

/// The text before the next piece of Ansible markup, its letters, what is inside it, and the text after it.
fn next_macro(text: &str) -> Option<(&str, &str, &str, &str)> {
    text.match_indices('(').find_map(|(open, _)| {
        let before = text[..open]
            .trim_end_matches(|character: char| character.is_alphanumeric() || character == '_');
        let (name, rest) = (&text[before.len()..open], &text[open + 1..]);
        let end = markup_end(name, rest)?;
        Some((before, name, &rest[..end], &rest[end + 1..]))
    })
}

fn names_option(root: &Spec, path: &str) -> bool {
    let step = |level: Option<&Spec>, part: &str| {
        Some(level?.option(part.split('[').next()?)?.suboptions.clone())
    };
    path.split('.')
        .try_fold(Some(root.clone()), |level, part| step(level.as_ref(), part))
        .is_some()
}

fn see_also(entry: &Value) -> String {
    let text = |key: &str| texts(&entry[key]).join(" ");
    let target = match () {
        _ if !entry["module"].is_null() => format!("M({})", text("module")),
        _ if !entry["plugin"].is_null() => format!("P({}#{})", text("plugin"), text("plugin_type")),
        _ if !entry["link"].is_null() => {
            format!(
                "L({},{})",
                text("name").replace([',', '(', ')'], ""),
                text("link")
            )
        }
        _ => format!("R({0},{0})", text("ref")),
    };
    format!("See also {target}. {}", text("description"))
}
