//! Rust identifiers for Ansible's names.

use std::collections::HashSet;

use heck::ToSnakeCase;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn for gen \
                        if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
                        type typeof unsafe unsized use virtual where while yield";

/// Type names that the ported file uses for something else, or that would confuse its reader.
const TAKEN_TYPES: &str = "BitSize Box ByteSize Choices Context Default Dict Err Error ErrorContext FileOptions From JsonArg \
                           JsonText Module ModuleArgs ModuleOutput None Ok Option PathBuf Permit Result Secret Self Some String Value Vec";

fn snake(name: &str, digit_prefix: &str) -> String {
    match name
        .replace(|character: char| !character.is_ascii(), "_")
        .to_snake_case()
    {
        snake if snake.starts_with(|first: char| first.is_ascii_lowercase()) => snake,
        snake => format!("{digit_prefix}_{snake}")
            .trim_end_matches('_')
            .into(),
    }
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
    if crate::project::is_plain_name(name) {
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
pub struct Idents(HashSet<String>);

impl Idents {
    fn unique(&mut self, wanted: &str, separator: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{separator}{number}"));
        [wanted.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|candidate| self.0.insert(candidate.clone()))
            .unwrap_or_default()
    }

    /// A field's identifier, and the `rename` that it needs, if any.
    pub fn field(&mut self, name: &str) -> (String, Option<String>) {
        let ident = match snake(name, "option") {
            ident if matches!(ident.as_str(), "self" | "super" | "crate") => ident + "_",
            ident => ident,
        };
        let ident = self.unique(&ident, "_");
        (
            escape_keyword(&ident),
            (ident != name).then(|| format!("rename = {name:?}")),
        )
    }

    /// A variant's identifier, and whether the derive would spell it as `choice`.
    pub fn variant(&mut self, choice: &str) -> (String, bool) {
        let symbols = [
            ("+", " plus "),
            ("*", " star "),
            ("<", " less "),
            (">", " greater "),
            ("!", " not "),
            ("=", " equal "),
        ];
        let spoken = symbols
            .iter()
            .fold(choice.to_owned(), |text, (symbol, word)| {
                text.replace(symbol, word)
            });
        let spoken = spoken
            .strip_prefix('-')
            .map_or(spoken.clone(), |rest| format!("minus {rest}"));
        let wanted = match pascal(&snake(&spoken, "v")) {
            _ if choice.is_empty() => "Empty".into(),
            name if name == "Self" => "Itself".into(),
            name => name,
        };
        let ident = self.unique(&wanted, "Alt");
        let is_word = |word: &str| {
            crate::project::is_plain_name(word) && (word.len() > 1 || choice.len() == 1)
        };
        let is_default_spelling = choice.split('_').all(is_word) && ident == pascal(choice);
        (ident, is_default_spelling)
    }
}

pub struct TypeNames(Idents);

impl Default for TypeNames {
    fn default() -> Self {
        Self(Idents(TAKEN_TYPES.split(' ').map(Into::into).collect()))
    }
}

impl TypeNames {
    /// A type name after `name`, with `suffix` if that is taken.
    pub fn claim(&mut self, name: &str, suffix: &str) -> String {
        let wanted = pascal(&snake(name, "option"));
        self.0.unique(
            &if self.0.0.contains(&wanted) {
                wanted + suffix
            } else {
                wanted
            },
            "",
        )
    }
}
