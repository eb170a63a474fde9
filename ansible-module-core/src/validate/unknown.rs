//! Options that no spec declares. Only their names are kept, since a misspelt option may hold a secret.

use std::collections::BTreeSet;

use crate::Dict;
use crate::spec::Spec;

#[derive(Default)]
pub struct UnknownOptions<'a> {
    names: BTreeSet<String>,
    first_level: Option<&'a Spec>,
}

impl<'a> UnknownOptions<'a> {
    pub fn note(&mut self, spec: &'a Spec, params: &Dict, parents: &[&str]) {
        for (name, _) in params.iter().filter(|(name, _)| spec.option(name).is_none()) {
            self.names.insert([parents, &[name]].concat().join("."));
            self.first_level.get_or_insert(spec);
        }
    }

    pub fn message(&self, name: &str, kind: &str) -> Option<String> {
        let options = &self.first_level?.options;
        let sorted =
            |names: BTreeSet<&String>| Vec::from_iter(names.into_iter().map(String::as_str)).join(", ");
        let aliases = BTreeSet::from_iter(options.iter().flat_map(|option| &option.aliases));
        let mut supported = sorted(
            options.iter().map(|option| &option.name).filter(|name| !aliases.contains(name)).collect(),
        );
        if !aliases.is_empty() {
            supported += &format!(" ({})", sorted(aliases));
        }
        let unknown = sorted(self.names.iter().collect());
        Some(format!(
            "Unsupported parameters for ({name}) {kind}: {unknown}. Supported parameters include: {supported}."
        ))
    }
}
