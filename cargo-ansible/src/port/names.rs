//! Rust identifiers for Ansible's names.

use std::collections::HashSet;

use ansible_module_core::__private::tool::Spec;
use heck::ToSnakeCase;

use super::keys::inner_level;
use crate::project::is_plain_name;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn for gen \
                        if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
                        type typeof unsafe unsized use virtual where while yield";

/// Type names that the ported file uses for something else, or that would confuse its reader.
const TAKEN_TYPES: &str = "BitSize Box ByteSize Choices Context Default Dict Err Error ErrorContext FileOptions From JsonArg \
                           JsonText Module ModuleArgs ModuleOutput None Ok Option PathBuf PathInfo Permit Result Secret Self Some String UrlOptions Value Vec";

/// Whether no option or alias can have this name.
pub fn is_reserved(name: &str) -> bool {
    name.is_empty() || name.starts_with("_ansible_")
}

/// A name in `snake_case`, after `prefix` if it would not start with a letter.
fn snake(name: &str, prefix: &str) -> String {
    let ascii = name.replace(|character: char| !character.is_ascii(), "_");
    let snake = ascii.to_snake_case();
    if snake.starts_with(|first: char| first.is_ascii_lowercase()) {
        return snake;
    }
    format!("{prefix}_{snake}").trim_end_matches('_').into()
}

fn pascal(snake: &str) -> String {
    let mut pascal = String::new();
    for word in snake.split('_').filter(|word| !word.is_empty()) {
        // Otherwise 1.10 and 11.0 would be one name.
        if pascal.ends_with(|last: char| last.is_ascii_digit())
            && word.starts_with(|first: char| first.is_ascii_digit())
        {
            pascal.push('_');
        }
        pascal += &(word[..1].to_uppercase() + &word[1..]);
    }
    pascal
}

pub fn module_name(name: &str) -> String {
    if is_plain_name(name) {
        name.into()
    } else {
        snake(name, "module")
    }
}

pub fn file_stem(module: &str) -> String {
    if matches!(module, "main" | "lib" | "mod" | "self" | "super" | "crate") {
        format!("{module}_module")
    } else {
        module.into()
    }
}

pub fn escape_keyword(ident: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == ident) {
        format!("r#{ident}")
    } else {
        ident.into()
    }
}

/// The identifiers of one struct or enum.
#[derive(Default)]
pub struct Idents {
    taken: HashSet<String>,
}

impl Idents {
    /// Takes `wanted`, with a number after it if it is taken already.
    fn unique(&mut self, wanted: &str, separator: &str) -> String {
        let mut candidate = wanted.to_owned();
        let mut number = 2;
        while self.taken.contains(&candidate) {
            candidate = format!("{wanted}{separator}{number}");
            number += 1;
        }
        self.taken.insert(candidate.clone());
        candidate
    }

    /// A field's identifier, and the `rename` that it needs, if any.
    pub fn field(&mut self, name: &str) -> (String, Option<String>) {
        let mut wanted = snake(name, "option");
        // These keywords have no `r#` form.
        if matches!(wanted.as_str(), "self" | "super" | "crate") {
            wanted.push('_');
        }
        let ident = self.unique(&wanted, "_");
        let rename = if ident == name {
            None
        } else {
            Some(format!("rename = {name:?}"))
        };
        (escape_keyword(&ident), rename)
    }

    /// A variant's identifier, and whether the derive would spell it as `choice`.
    pub fn variant(&mut self, choice: &str) -> (String, bool) {
        let mut wanted = pascal(&snake(&symbols_as_words(choice), "v"));
        if choice.is_empty() {
            wanted = "Empty".into();
        } else if wanted == "Self" {
            wanted = "Itself".into();
        }
        let ident = self.unique(&wanted, "Alt");
        let is_word = |word: &str| is_plain_name(word) && (word.len() > 1 || choice.len() == 1);
        let is_default_spelling = choice.split('_').all(is_word) && ident == pascal(choice);
        (ident, is_default_spelling)
    }
}

fn symbols_as_words(choice: &str) -> String {
    let text = choice
        .replace('+', " plus ")
        .replace('*', " star ")
        .replace('<', " less ")
        .replace('>', " greater ")
        .replace('!', " not ")
        .replace('=', " equal ");
    match text.strip_prefix('-') {
        Some(rest) => format!("minus {rest}"),
        None => text,
    }
}

/// The names of the types in one file.
pub struct TypeNames {
    idents: Idents,
    /// The path of each option that needs a type of its own.
    paths: Vec<Vec<String>>,
}

impl TypeNames {
    pub fn new(root: &Spec) -> Self {
        let taken = TAKEN_TYPES.split(' ').map(String::from).collect();
        Self {
            idents: Idents { taken },
            paths: typed_paths(root, &[]),
        }
    }

    /// A type name from as little of the path's end as tells it from the other options.
    ///
    /// If even the whole path gives a name that is taken, `suffix` follows it.
    pub fn claim(&mut self, path: &[String], suffix: &str) -> String {
        let type_name = |parts: &[String]| pascal(&snake(&parts.join("_"), "option"));
        for start in (1..path.len()).rev() {
            let end = &path[start..];
            let mut others = self.paths.iter().filter(|other| *other != path);
            let is_ambiguous = others.any(|other| other.ends_with(end));
            if !is_ambiguous && !self.idents.taken.contains(&type_name(end)) {
                return self.idents.unique(&type_name(end), "");
            }
        }
        let mut wanted = type_name(path);
        if self.idents.taken.contains(&wanted) {
            wanted += suffix;
        }
        self.idents.unique(&wanted, "")
    }
}

fn typed_paths(level: &Spec, prefix: &[String]) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    for option in &level.options {
        let mut path = prefix.to_vec();
        path.push(option.name.clone());
        if let Some(inner) = inner_level(option) {
            paths.extend(typed_paths(inner, &path));
        }
        if inner_level(option).is_some() || !option.choices.is_empty() {
            paths.push(path);
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::{Idents, Spec, TypeNames};

    #[test]
    fn a_type_is_named_after_as_much_of_its_path_as_it_needs() {
        let paths = [
            "config.peers.bgp",
            "config.bgp",
            "config.timers",
            "config.state",
            "state",
            "result",
        ]
        .map(|path| path.split('.').map(String::from).collect::<Vec<_>>());
        let mut types = TypeNames::new(&Spec::default());
        types.paths = paths.to_vec();
        assert_eq!(
            paths.map(|path| types.claim(&path, "Options")),
            [
                "PeersBgp",
                "ConfigBgp",
                "Timers",
                "ConfigState",
                "State",
                "ResultOptions"
            ]
        );
    }

    #[test]
    fn any_choice_gets_a_variant_of_its_own() {
        let mut idents = Idents::default();
        let variants =
            ["on", "ON", ">=", "-1", "1.10", "self", ""].map(|choice| idents.variant(choice).0);
        assert_eq!(
            variants,
            [
                "On",
                "OnAlt2",
                "GreaterEqual",
                "Minus1",
                "V1_10",
                "Itself",
                "Empty"
            ]
        );
    }
}
