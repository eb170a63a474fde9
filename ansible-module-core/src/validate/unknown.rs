//! Options that no spec declares. Only their names are kept, since a misspelt option may hold a secret.

use crate::Dict;
use crate::spec::Spec;
use indexmap::IndexSet;

#[derive(Default)]
pub struct UnknownOptions<'a> {
    names: IndexSet<String>,
    first_level: Option<&'a Spec>,
}

impl<'a> UnknownOptions<'a> {
    pub fn note(&mut self, spec: &'a Spec, params: &Dict, parents: &[&str]) {
        for (name, _) in params
            .iter()
            .filter(|(name, _)| spec.option(name).is_none())
        {
            self.names.insert([parents, &[name]].concat().join("."));
            self.first_level.get_or_insert(spec);
        }
    }

    pub fn message(&self, name: &str, kind: &str) -> Option<String> {
        let options = &self.first_level?.options;
        let aliases = Vec::from_iter(
            options
                .iter()
                .flat_map(|option| &option.aliases)
                .map(String::as_str),
        );
        let names = options
            .iter()
            .map(|option| option.name.as_str())
            .filter(|name| !aliases.contains(name));
        let mut supported = sorted_list(names.collect());
        if !aliases.is_empty() {
            supported += &format!(" ({})", sorted_list(aliases));
        }
        let unknown = sorted_list(self.names.iter().map(String::as_str).collect());
        Some(format!(
            "Unsupported parameters for ({name}) {kind}: {unknown}. Supported parameters include: {supported}."
        ))
    }
}

pub fn sorted_list(mut names: Vec<&str>) -> String {
    names.sort_unstable();
    names.dedup();
    names.join(", ")
}
