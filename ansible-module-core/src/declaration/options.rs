//! What the macros write down about a struct of options.

use super::{DeprecationDecl, Kind, Literal, PropertyDecl, RemovalDecl, TypeDecl, same};
use crate::Value;

/// A struct or enum that derives `ModuleArgs`, or the fields of one variant of a `Choices` enum.
pub struct StructDecl {
    /// The plugin's short name. A struct of suboptions or of shared options has none.
    pub name: Option<&'static str>,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its fields, in order.
    pub fields: &'static [FieldDecl],
    /// Whether it is an enum: a task gives one of the `fields`, which are all optional.
    pub is_one_of: bool,
    /// Whether it has a `validate` function.
    pub has_validate: bool,
    /// The rules between its options.
    pub constraints: &'static [ConstraintDecl],
    /// The options that the docs name in `O(..)` markup, where only an enclosing struct can resolve them.
    pub mentions: &'static [&'static str],
    /// Whether the plugin can do a dry run.
    pub check_mode: bool,
    /// What a dry run cannot predict, if there is anything.
    pub partial_check_mode: Option<&'static str>,
    /// How much of its changes `--diff` shows.
    pub diff_mode: Support,
    /// Whether the plugin never changes anything.
    pub read_only: bool,
    /// Present if the kernel is to keep a dry run dry, with the paths that may be written all the same.
    pub sandbox: Option<&'static [&'static str]>,
    /// The text of `EXAMPLES`, if an attribute gives it.
    pub examples: &'static str,
    /// The authors, if an attribute names them.
    pub authors: &'static [&'static str],
    /// The action groups that it is in, beside `all`.
    pub groups: &'static [&'static str],
    /// The documentation fragments that its page extends.
    pub doc_fragments: &'static [&'static str],
    /// The version of the collection that brought the plugin.
    pub version_added: Option<&'static str>,
    /// Present if the plugin is deprecated.
    pub deprecation: Option<DeprecationDecl>,
    /// The names that redirect to it, each with its removal if it is deprecated.
    pub former_names: &'static [(&'static str, Option<RemovalDecl>)],
}

/// How far a module supports one of Ansible's modes.
#[derive(Clone, Copy)]
pub enum Support {
    /// Without a limit.
    Full,
    /// With the limits that the text gives.
    Partial(&'static str),
    /// Not at all.
    None,
}

impl StructDecl {
    /// A struct that declares nothing.
    pub const BLANK: Self = Self {
        name: None,
        doc: "",
        fields: &[],
        is_one_of: false,
        has_validate: false,
        constraints: &[],
        mentions: &[],
        check_mode: false,
        partial_check_mode: None,
        diff_mode: Support::Full,
        read_only: false,
        sandbox: None,
        examples: "",
        authors: &[],
        groups: &[],
        doc_fragments: &[],
        version_added: None,
        deprecation: None,
        former_names: &[],
    };

    /// The field that a constraint names.
    pub(crate) const fn field(&self, path: &[&str]) -> Option<&FieldDecl> {
        let [ident, rest @ ..] = path else {
            return None;
        };
        each!(field in self.fields => {
            if same(field.ident, ident) {
                return match field.flattened() {
                    Some(inner) => inner.field(rest),
                    None if rest.is_empty() => Some(field),
                    None => None,
                };
            }
        });
        None
    }

    /// The option with this name or alias, looking into flattened structs and variants.
    pub(crate) const fn option(&self, name: &str) -> Option<&FieldDecl> {
        each!(field in self.fields => {
            if let Some(found) = field.option(name) {
                return Some(found);
            }
        });
        None
    }

    /// The names of its options and suboptions.
    pub(crate) fn option_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for field in self.flat_fields() {
            names.push(field.name);
            if let Some(inner) = field.ty.innermost().options {
                names.extend(inner.option_names());
            }
        }
        names
    }

    /// Its fields, with those of a flattened struct in that struct's place.
    pub(crate) fn flat_fields(&self) -> Vec<&'static FieldDecl> {
        let mut fields = Vec::new();
        for field in self.fields {
            match field.flattened() {
                Some(inner) => fields.extend(inner.flat_fields()),
                None => fields.push(field),
            }
        }
        fields
    }
}

/// A field of a struct that derives `ModuleArgs`.
#[derive(Clone, Copy)]
pub struct FieldDecl {
    /// Its name in Rust, which constraints use.
    pub ident: &'static str,
    /// Its name in a task.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its type.
    pub ty: TypeDecl,
    /// A validated value as the field's Rust type gives it back, or why that would not take it.
    pub round_trip: fn(Value) -> Result<Value, String>,
    /// Whether it stands for the options of its type, and is no option itself.
    pub flatten: bool,
    /// Its other names, each with its removal if it is deprecated.
    pub aliases: &'static [(&'static str, Option<RemovalDecl>)],
    /// Its value when a task leaves it out.
    pub default: Option<Literal>,
    /// Whether the default may differ between hosts or runs.
    pub default_varies: bool,
    /// Whether a block of suboptions that a task leaves out gets their defaults.
    pub apply_defaults: bool,
    /// The environment variables to fall back on.
    pub env: &'static [&'static str],
    /// For a lookup, the variables to fall back on.
    pub vars: &'static [&'static str],
    /// For a lookup, the sections and keys of `ansible.cfg` to fall back on.
    pub ini: &'static [(&'static str, &'static str)],
    /// The author's function to fall back on.
    pub fallback: Option<fn() -> Option<Value>>,
    /// What `#[arg(no_log)]` says, if it is there.
    pub no_log: Option<bool>,
    /// Present if the option is deprecated.
    pub removal: Option<RemovalDecl>,
    /// The version of the collection that brought the option.
    pub version_added: Option<&'static str>,
    /// Data for other tools.
    pub context: Option<Literal>,
    /// The keys of a free-form value, for the documentation only.
    pub documented_keys: Option<&'static StructDecl>,
    /// Whether one of the plugin's fragments documents it.
    pub from_fragment: bool,
    /// The text of its `#[arg(..)]` settings, to compare two variants' declarations of one option.
    pub settings_text: &'static str,
    /// What `#[property(..)]` says.
    pub property: PropertyDecl,
}

impl FieldDecl {
    /// A field that declares nothing.
    pub(crate) const BLANK: Self = Self {
        ident: "",
        name: "",
        doc: "",
        ty: TypeDecl::of(Kind::Raw),
        round_trip: Ok,
        flatten: false,
        aliases: &[],
        default: None,
        default_varies: false,
        apply_defaults: false,
        env: &[],
        vars: &[],
        ini: &[],
        fallback: None,
        no_log: None,
        removal: None,
        version_added: None,
        context: None,
        documented_keys: None,
        from_fragment: false,
        settings_text: "",
        property: PropertyDecl::PLAIN,
    };

    pub(crate) const fn is_required(&self) -> bool {
        !self.ty.optional && self.default.is_none() && !self.apply_defaults
    }

    pub(crate) const fn is_secret(&self) -> bool {
        self.ty.holds_secret() || matches!(self.no_log, Some(true))
    }

    /// Whether a resource returns this property. Of secrets, it returns only those that the server has made.
    pub(crate) const fn is_returned(&self) -> bool {
        !self.is_secret() || self.property.computed
    }

    /// Its name and its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        let aliases = self.aliases.iter().map(|(alias, _)| *alias);
        [self.name].into_iter().chain(aliases)
    }

    /// Whether `name` is its name or one of its aliases.
    pub(crate) const fn answers_to(&self, name: &str) -> bool {
        each!((alias, _) in self.aliases => {
            if same(alias, name) {
                return true;
            }
        });
        same(self.name, name)
    }

    /// The option with this name or alias, among all that this field declares.
    pub(crate) const fn option(&self, name: &str) -> Option<&Self> {
        if let Some(inner) = self.flattened() {
            return inner.option(name);
        }
        if self.answers_to(name) {
            return Some(self);
        }
        each!(choice in self.ty.choices => {
            if let Some(variant) = choice.options && let Some(found) = variant.option(name) {
                return Some(found);
            }
        });
        None
    }

    /// The fields of each of its type's variants that has any.
    pub(crate) fn variants(&self) -> impl Iterator<Item = &'static StructDecl> {
        self.ty.choices.iter().filter_map(|choice| choice.options)
    }

    /// The suboptions that its documentation lists, whether or not they are validated.
    pub(crate) const fn documented_options(&self) -> Option<&'static StructDecl> {
        match self.documented_keys {
            Some(keys) => Some(keys),
            None => self.ty.innermost().options,
        }
    }

    /// The struct whose options a flattened field stands for.
    pub(crate) const fn flattened(&self) -> Option<&'static StructDecl> {
        if self.flatten { self.ty.options } else { None }
    }
}

/// A field's identifier, after those of the flattened fields that lead to it.
pub type FieldPath = &'static [&'static str];

/// A rule between options.
pub enum ConstraintDecl {
    /// At most one is given.
    MutuallyExclusive(&'static [FieldPath]),
    /// All are given, or none.
    RequiredTogether(&'static [FieldPath]),
    /// At least one is given.
    RequiredOneOf(&'static [FieldPath]),
    /// One value of an option calls for others.
    RequiredIf {
        /// The option that decides.
        key: FieldPath,
        /// The value with which the rule applies.
        value: Literal,
        /// The options that are then required.
        needs: &'static [FieldPath],
        /// Whether one of them is enough.
        any: bool,
    },
    /// Any value of an option calls for others.
    RequiredBy {
        /// The option that decides.
        key: FieldPath,
        /// The options that are then required.
        needs: &'static [FieldPath],
    },
}
