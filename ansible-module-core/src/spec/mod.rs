//! One description of a module's options, which validation, masking and documentation all read.

mod from_declaration;
#[cfg(feature = "files")]
mod from_python;
mod to_python;

use crate::declaration::{Content, Kind};
use crate::{Dict, Value};

/// The options at one level, and the constraints between them.
#[derive(Clone, Default)]
pub struct Spec {
    pub options: Vec<OptionSpec>,
    pub mutually_exclusive: Vec<Vec<String>>,
    pub required_together: Vec<Vec<String>>,
    pub required_one_of: Vec<Vec<String>>,
    pub required_if: Vec<RequiredIf>,
    pub required_by: Vec<(String, Vec<String>)>,
}

#[derive(Clone)]
pub struct RequiredIf {
    pub key: String,
    pub value: Value,
    pub needs: Vec<String>,
    pub any: bool,
}

#[derive(Clone, Default)]
pub struct OptionSpec {
    pub name: String,
    pub doc: String,
    /// The type, then that of its items, and so on: `[List, Int]`. Never empty.
    pub kinds: Vec<Kind>,
    /// Values with their documentation. Like `suboptions`, they apply to the innermost type.
    pub choices: Vec<(Value, String)>,
    pub suboptions: Option<Spec>,
    pub content: Option<Content>,
    pub required: bool,
    pub default: Option<Value>,
    pub apply_defaults: bool,
    pub aliases: Vec<String>,
    pub deprecated_aliases: Vec<(String, Removal)>,
    pub env: Vec<String>,
    pub vars: Vec<String>,
    pub ini: Vec<(String, String)>,
    pub fallback: Option<fn() -> Option<Value>>,
    pub no_log: Option<bool>,
    pub removal: Option<Removal>,
    pub version_added: Option<String>,
    pub context: Option<Value>,
}

impl Spec {
    /// The option with this name or alias.
    pub fn option(&self, name: &str) -> Option<&OptionSpec> {
        let by_name = self.options.iter().find(|option| option.name == name);
        by_name.or_else(|| {
            self.options
                .iter()
                .find(|option| option.aliases.iter().any(|alias| alias == name))
        })
    }

    /// Whether any option at any depth passes the test.
    pub fn any(&self, test: fn(&OptionSpec) -> bool) -> bool {
        self.options.iter().any(|option| {
            test(option) || option.suboptions.as_ref().is_some_and(|sub| sub.any(test))
        })
    }
}

impl OptionSpec {
    pub fn is_secret(&self) -> bool {
        self.no_log == Some(true)
    }

    pub fn holds_secret(&self) -> bool {
        self.is_secret()
            || self
                .suboptions
                .as_ref()
                .is_some_and(|sub| sub.any(Self::is_secret))
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }

    pub fn has_fallback(&self) -> bool {
        !self.env.is_empty() || self.fallback.is_some()
    }
}

/// When something deprecated goes away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Removal {
    pub version: Option<String>,
    pub date: Option<String>,
    pub collection: Option<String>,
}

impl Removal {
    /// Adds the keys that a deprecation entry and a deprecated alias share.
    pub fn describe(&self, mut entry: Dict) -> Dict {
        entry.insert_some("version", self.version.as_ref());
        entry.insert_some("date", self.date.as_ref());
        entry.insert_some("collection_name", self.collection.as_ref());
        entry
    }
}
