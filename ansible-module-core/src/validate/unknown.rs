//! Options that no spec declares. Only their names are kept, since a misspelt option may hold a secret.

use indexmap::IndexSet;

use super::item::{self, Item};
use crate::Dict;
use crate::spec::Spec;

#[derive(Default)]
pub struct UnknownOptions<'a> {
    /// Each with its parents, such as `rules.prot`.
    names: IndexSet<String>,
    /// Where the first one stood. The message lists the options of that level.
    first_level: Option<&'a Spec>,
    /// The items that lead to the first one.
    first_items: Vec<Item>,
}

impl<'a> UnknownOptions<'a> {
    /// Notes the arguments at one level that its spec lacks.
    pub fn note(&mut self, spec: &'a Spec, params: &Dict, parents: &[&str], items: &[Item]) {
        for (name, _) in params.iter() {
            if spec.option(name).is_some() {
                continue;
            }
            let mut path = parents.to_vec();
            path.push(name);
            self.names.insert(path.join("."));
            if self.first_level.is_none() {
                self.first_level = Some(spec);
                self.first_items = items.to_vec();
            }
        }
    }

    /// The error for the plugin with this name and kind, if any option was unknown.
    pub fn message(&self, name: &str, kind: &str) -> Option<String> {
        let mut names = Vec::new();
        let mut aliases = Vec::new();
        for option in &self.first_level?.options {
            names.push(option.name.as_str());
            aliases.extend(option.aliases.iter().map(String::as_str));
        }
        names.retain(|name| !aliases.contains(name));

        let mut supported = sorted_list(names);
        if !aliases.is_empty() {
            supported += &format!(" ({})", sorted_list(aliases));
        }
        let unknown = sorted_list(self.names.iter().map(String::as_str).collect());
        let items = item::describe(&self.first_items);
        Some(format!(
            "Unsupported parameters for ({name}) {kind}: {unknown}. Supported parameters include: {supported}.{items}"
        ))
    }
}

pub fn sorted_list(mut names: Vec<&str>) -> String {
    names.sort_unstable();
    names.dedup();
    names.join(", ")
}
