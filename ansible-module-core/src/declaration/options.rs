//! What the macros write down about a struct of options.

use super::{Kind, Literal, TypeDecl, same};
use crate::Value;

/// A struct that derives `ModuleArgs`.
pub struct StructDecl {
    /// The plugin's short name. A struct of suboptions or of shared options has none.
    pub name: Option<&'static str>,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its fields, in order.
    pub fields: &'static [FieldDecl],
    /// The rules between its options.
    pub constraints: &'static [ConstraintDecl],
    /// The options that the docs name in `O(..)` markup, where only an enclosing struct can resolve them.
    pub mentions: &'static [&'static str],
    /// Whether the plugin can do a dry run.
    pub check_mode: bool,
    /// Whether the plugin never changes anything.
    pub read_only: bool,
    /// Present if the kernel is to keep a dry run dry, with the paths that may be written all the same.
    pub sandbox: Option<&'static [&'static str]>,
    /// The text of `EXAMPLES`, if an attribute gives it.
    pub examples: &'static str,
    /// The authors, if an attribute names them.
    pub authors: &'static [&'static str],
    /// The version of the collection that brought the plugin.
    pub version_added: Option<&'static str>,
}

impl StructDecl {
    /// A struct that declares nothing.
    pub const BLANK: Self = Self {
        name: None,
        doc: "",
        fields: &[],
        constraints: &[],
        mentions: &[],
        check_mode: false,
        read_only: false,
        sandbox: None,
        examples: "",
        authors: &[],
        version_added: None,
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

    /// The option with this name or alias, looking into flattened structs.
    pub(crate) const fn option(&self, name: &str) -> Option<&FieldDecl> {
        each!(field in self.fields => {
            if let Some(inner) = field.flattened() {
                if let Some(found) = inner.option(name) {
                    return Some(found);
                }
            } else if field.answers_to(name) {
                return Some(field);
            }
        });
        None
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
    /// Why the field's Rust type would not take a validated value.
    pub conversion_error: fn(Value) -> Option<String>,
    /// Whether it stands for the options of its type, and is no option itself.
    pub flatten: bool,
    /// Its other names, each with its removal if it is deprecated.
    pub aliases: &'static [(&'static str, Option<RemovalDecl>)],
    /// Its value when a task leaves it out.
    pub default: Option<Literal>,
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
}

impl FieldDecl {
    /// A field that declares nothing.
    pub(crate) const BLANK: Self = Self {
        ident: "",
        name: "",
        doc: "",
        ty: TypeDecl::of(Kind::Raw),
        conversion_error: |_| None,
        flatten: false,
        aliases: &[],
        default: None,
        apply_defaults: false,
        env: &[],
        vars: &[],
        ini: &[],
        fallback: None,
        no_log: None,
        removal: None,
        version_added: None,
        context: None,
    };

    pub(crate) const fn is_required(&self) -> bool {
        !self.ty.optional && self.default.is_none() && !self.apply_defaults
    }

    pub(crate) const fn is_secret(&self) -> bool {
        self.ty.holds_secret() || matches!(self.no_log, Some(true))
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

    /// The struct whose options a flattened field stands for.
    pub(crate) const fn flattened(&self) -> Option<&'static StructDecl> {
        if self.flatten { self.ty.options } else { None }
    }
}

/// When a deprecated option or alias goes away.
#[derive(Clone, Copy)]
pub struct RemovalDecl {
    /// In this version, unless there is a date.
    pub version: Option<&'static str>,
    /// After this date, unless there is a version.
    pub date: Option<&'static str>,
    /// The collection that the version belongs to, if it is not the plugin's own.
    pub collection: Option<&'static str>,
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
