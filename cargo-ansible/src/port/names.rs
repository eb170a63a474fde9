//! Rust identifiers for Ansible's names.

use std::collections::HashSet;

use heck::ToSnakeCase;

use crate::project::is_plain_name;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn for gen \
                        if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
                        type typeof unsafe unsized use virtual where while yield";

/// Type names that the ported file uses for something else, or that would confuse its reader.
const TAKEN_TYPES: &str = "BitSize Box ByteSize Choices Context Default Dict Err Error ErrorContext FileOptions From JsonArg \
                           JsonText Module ModuleArgs ModuleOutput None Ok Option PathBuf Permit Result Secret Self Some String Value Vec";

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
}

impl Default for TypeNames {
    fn default() -> Self {
        let taken = TAKEN_TYPES.split(' ').map(String::from).collect();
        Self {
            idents: Idents { taken },
        }
    }
}

impl TypeNames {
    /// A type name after `name`, with `suffix` if that is taken.
    pub fn claim(&mut self, name: &str, suffix: &str) -> String {
        let mut wanted = pascal(&snake(name, "option"));
        if self.idents.taken.contains(&wanted) {
            wanted += suffix;
        }
        self.idents.unique(&wanted, "")
    }
}

#[cfg(test)]
mod tests {
    use super::Idents;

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
