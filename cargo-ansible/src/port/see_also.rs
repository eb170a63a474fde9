//! The entries of `seealso`, as the items of a "See also" section.

use ansible_module_core::Value;

use super::markdown::escaped;
use super::prose::texts;
use super::syntax::wrap;
use super::writer::Writer;

impl Writer<'_> {
    /// The whole section, with its heading, if there are entries.
    pub fn see_also(&mut self, entries: &Value) -> String {
        let mut comments = String::new();
        let mut items = String::new();
        for entry in entries.as_list().unwrap_or_default() {
            let Some(mut item) = reference(entry) else {
                let note = format!(
                    "an entry of `seealso` is no valid reference, and is left out: {entry}"
                );
                comments += &self.finding("seealso", &note);
                continue;
            };
            let description = self.one_paragraph(&entry["description"], "seealso", &mut comments);
            if !description.is_empty() {
                item += &format!(": {description}");
            }
            items += &wrap("/// - ", "///   ", &item);
        }
        if items.is_empty() {
            return comments;
        }
        format!("///\n/// # See also\n///\n{items}{comments}")
    }
}

fn reference(entry: &Value) -> Option<String> {
    let name_under = |key: &str| {
        let name = entry[key].as_str()?.trim();
        if name.contains(['(', ')', ',']) {
            return None;
        }
        Some(name)
    };
    if let Some(module) = name_under("module") {
        return Some(format!("M({module})"));
    }
    if let Some(plugin) = name_under("plugin") {
        return Some(format!("P({plugin}#{})", name_under("plugin_type")?));
    }
    if let Some(label) = name_under("ref") {
        return Some(format!("R({label},{label})"));
    }

    let link = entry["link"].as_str()?.trim();
    let is_balanced = link.matches('(').count() == link.matches(')').count();
    if !link.contains("://") || !is_balanced {
        return None;
    }
    let name = escaped(texts(&entry["name"]).join(" ").trim());
    Some(format!("[{name}]({link})"))
}
