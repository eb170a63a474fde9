//! One description of a module's options, which validation, masking and documentation all read.

mod from_declaration;
mod from_field;
#[cfg(feature = "files")]
mod from_python;
mod to_python;

use crate::declaration::{FileUse, Kind, PropertyDecl};
use crate::{Dict, Value};

/// The options at one level, and the constraints between them.
#[derive(Clone, Default)]
pub struct Spec {
    /// The options, in the order of their declaration.
    pub options: Vec<OptionSpec>,
    /// Groups of which at most one option may be given.
    pub mutually_exclusive: Vec<Vec<String>>,
    /// Groups that are given whole or not at all.
    pub required_together: Vec<Vec<String>>,
    /// Groups of which at least one option must be given.
    pub required_one_of: Vec<Vec<String>>,
    /// Requirements that depend on an option's value.
    pub required_if: Vec<RequiredIf>,
    /// Pairs of an option and those that must be given with it.
    pub required_by: Vec<(String, Vec<String>)>,
}

/// Options that are required when another has a certain value.
#[derive(Clone)]
pub struct RequiredIf {
    /// The option to look at.
    pub key: String,
    /// The value that makes the rule apply.
    pub value: Value,
    /// The options that are then required.
    pub needs: Vec<String>,
    /// Whether one of `needs` is enough.
    pub any: bool,
    /// What else must hold for the rule to apply, for a rule inside a variant. Python cannot say this.
    pub only_when: Vec<Condition>,
}

/// That an option has a certain value.
#[derive(Clone, PartialEq)]
pub struct Condition {
    /// The option.
    pub key: String,
    /// Its value.
    pub value: Value,
}

/// The part that an enum gives an option.
#[derive(Clone, PartialEq)]
pub enum EnumRole {
    /// It is a field of the variant that the condition chooses.
    InVariant {
        /// The choice of that variant.
        condition: Condition,
        /// Whether the variant needs a value for it.
        is_needed: bool,
    },
    /// It is one of several options that exclude each other.
    OneOf {
        /// All of those options.
        names: Vec<String>,
        /// Whether one of them must be given.
        is_needed: bool,
    },
}

/// One option.
#[derive(Clone, Default)]
pub struct OptionSpec {
    /// Its name in a task.
    pub name: String,
    /// Its doc comment, in Markdown.
    pub doc: String,
    /// The type, then that of its items, and so on: `[List, Int]`. Never empty.
    pub kinds: Vec<Kind>,
    /// Values with their documentation. Like `suboptions`, they apply to the innermost type.
    pub choices: Vec<(Value, String)>,
    /// The options inside it, if it is a block or holds blocks.
    pub suboptions: Option<Spec>,
    /// The keys of a free-form value, which are documented and not validated.
    pub documented_keys: Option<Spec>,
    /// How the controller reads the file that it names, if it names one.
    pub content: Option<FileUse>,
    /// Whether a task must give it.
    pub required: bool,
    /// Its value if neither the task nor a fallback gives one.
    pub default: Option<Value>,
    /// Whether the default may differ between hosts or runs, so that no one value can be documented.
    pub default_varies: bool,
    /// Whether a block that is left out still gets the defaults of its suboptions.
    pub apply_defaults: bool,
    /// Its other names, the deprecated ones included.
    pub aliases: Vec<String>,
    /// The aliases that are going away.
    pub deprecated_aliases: Vec<(String, Removal)>,
    /// Environment variables to fall back on, in order.
    pub env: Vec<String>,
    /// Ansible variables that a lookup reads it from.
    pub vars: Vec<String>,
    /// Sections and keys of `ansible.cfg` that a lookup reads it from.
    pub ini: Vec<(String, String)>,
    /// A function to fall back on, after `env`.
    pub fallback: Option<fn() -> Option<Value>>,
    /// Whether it is secret. `None` means that the author has not said.
    pub no_log: Option<bool>,
    /// When it goes away, if it is deprecated.
    pub removal: Option<Removal>,
    /// The version of the collection that introduced it.
    pub version_added: Option<String>,
    /// Data for other tools, which validation ignores.
    pub context: Option<Value>,
    /// Whether its innermost value may be the empty string, whatever its type.
    pub clearable: bool,
    /// Whether its innermost value is a length of time.
    pub is_duration: bool,
    /// How it behaves as the property of a resource.
    pub property: PropertyDecl,
    /// What it is to each enum that declares it.
    pub enum_roles: Vec<EnumRole>,
}

impl Spec {
    /// The option with this name or alias.
    pub fn option(&self, name: &str) -> Option<&OptionSpec> {
        let by_name = self.options.iter().find(|option| option.name == name);
        if by_name.is_some() {
            return by_name;
        }
        self.options
            .iter()
            .find(|option| option.aliases.iter().any(|alias| alias == name))
    }

    /// Whether any option at any depth passes the test.
    pub fn any(&self, test: fn(&OptionSpec) -> bool) -> bool {
        self.options.iter().any(|option| {
            test(option) || option.suboptions.as_ref().is_some_and(|sub| sub.any(test))
        })
    }
}

impl OptionSpec {
    /// Whether its whole value is secret.
    pub fn is_secret(&self) -> bool {
        self.no_log == Some(true)
    }

    /// Whether it is secret, or a suboption at any depth is.
    pub fn holds_secret(&self) -> bool {
        if self.is_secret() {
            return true;
        }
        match &self.suboptions {
            Some(suboptions) => suboptions.any(Self::is_secret),
            None => false,
        }
    }

    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }

    /// Whether an environment variable or a function may give its value.
    pub fn has_fallback(&self) -> bool {
        !self.env.is_empty() || self.fallback.is_some()
    }

    /// The suboptions that its documentation lists, whether or not they are validated.
    pub(crate) fn documented_options(&self) -> Option<&Spec> {
        self.suboptions.as_ref().or(self.documented_keys.as_ref())
    }

    /// Whether a null counts as left out, because a variant would need a value there.
    pub(crate) fn ignores_null(&self) -> bool {
        self.enum_roles.iter().any(|role| match role {
            EnumRole::InVariant { is_needed, .. } => *is_needed,
            EnumRole::OneOf { .. } => true,
        })
    }

    /// Whether this innermost value asks for the option to be cleared.
    pub(crate) fn is_cleared_by(&self, value: &Value) -> bool {
        self.clearable && value.as_str() == Some("")
    }

    /// The type of its elements, if it is a list that declares one.
    pub(crate) fn element_kind(&self) -> Option<Kind> {
        match self.kinds[..] {
            [Kind::List, element, ..] => Some(element),
            _ => None,
        }
    }

    /// Whether it is a single value or a flat list. Python cannot declare anything deeper.
    pub(crate) fn is_single_or_list(&self) -> bool {
        matches!(self.kinds[..], [_] | [Kind::List, _])
    }

    /// Its choices, without their documentation.
    pub(crate) fn choice_values(&self) -> impl Iterator<Item = &Value> {
        self.choices.iter().map(|(value, _doc)| value)
    }
}

/// When something deprecated goes away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Removal {
    /// The first version without it.
    pub version: Option<String>,
    /// The day after which it may go, such as `2030-01-31`.
    pub date: Option<String>,
    /// The collection that it goes from.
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
