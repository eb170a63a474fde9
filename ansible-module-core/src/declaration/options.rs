//! What the macros write down about an author's items. It is all constant, so that the compiler can check it.

use super::Kind;
use crate::Value;

#[derive(Clone, Copy)]
pub struct TypeDecl {
    pub kind: Kind,
    pub optional: bool,
    pub secret: bool,
    /// The type of a list's elements or of a typed mapping's values.
    pub item: Option<&'static TypeDecl>,
    pub choices: &'static [ChoiceDecl],
    pub options: Option<&'static StructDecl>,
    pub range: (i128, i128),
    pub content: Option<Content>,
}

impl TypeDecl {
    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            optional: false,
            secret: false,
            item: None,
            choices: &[],
            options: None,
            range: (i128::MIN, i128::MAX),
            content: None,
        }
    }

    /// A list or a mapping of `item`.
    pub const fn container(kind: Kind, item: &'static Self) -> Self {
        Self {
            item: Some(item),
            ..Self::of(kind)
        }
    }

    pub const fn innermost(&self) -> &Self {
        match self.item {
            Some(item) => item.innermost(),
            None => self,
        }
    }

    pub const fn holds_secret(&self) -> bool {
        self.secret || matches!(self.item, Some(item) if item.holds_secret())
    }
}

/// What the controller does with the file that an option names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content {
    File,
    Template,
}

impl Content {
    pub fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Template => "template",
        }
    }
}

pub struct ChoiceDecl {
    pub value: Literal,
    pub doc: &'static str,
    pub mentions: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(&'static str),
    List(&'static [Literal]),
    Dict(&'static [(&'static str, Literal)]),
    /// A Rust expression, whose type the compiler has checked.
    Computed(fn() -> Value),
}

impl Literal {
    pub fn to_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Int(number) => number.into(),
            Self::Float(number) => number.into(),
            Self::Str(text) => text.into(),
            Self::List(items) => items.iter().map(|item| item.to_value()).collect(),
            Self::Dict(entries) => Value::Dict(
                entries
                    .iter()
                    .map(|(key, item)| (*key, item.to_value()))
                    .collect(),
            ),
            Self::Computed(compute) => compute(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct RemovalDecl {
    pub version: Option<&'static str>,
    pub date: Option<&'static str>,
    pub collection: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct FieldDecl {
    pub ident: &'static str,
    pub name: &'static str,
    pub doc: &'static str,
    pub ty: TypeDecl,
    /// Why the field's Rust type would not take a validated value.
    pub conversion_error: fn(Value) -> Option<String>,
    pub flatten: bool,
    pub aliases: &'static [(&'static str, Option<RemovalDecl>)],
    pub default: Option<Literal>,
    pub apply_defaults: bool,
    pub env: &'static [&'static str],
    pub vars: &'static [&'static str],
    pub ini: &'static [(&'static str, &'static str)],
    pub fallback: Option<fn() -> Option<Value>>,
    pub no_log: Option<bool>,
    pub removal: Option<RemovalDecl>,
    pub version_added: Option<&'static str>,
    pub context: Option<Literal>,
}

impl FieldDecl {
    pub const BLANK: Self = Self {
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

    pub const fn is_required(&self) -> bool {
        !self.ty.optional && self.default.is_none() && !self.apply_defaults
    }

    pub const fn is_secret(&self) -> bool {
        self.ty.holds_secret() || matches!(self.no_log, Some(true))
    }

    pub const fn answers_to(&self, name: &str) -> bool {
        each!(alias in self.aliases => {
            if same(alias.0, name) {
                return true;
            }
        });
        same(self.name, name)
    }

    pub const fn flattened(&self) -> Option<&'static StructDecl> {
        if self.flatten { self.ty.options } else { None }
    }
}

/// A field's identifier, after those of the flattened fields that lead to it.
pub type FieldPath = &'static [&'static str];

pub enum ConstraintDecl {
    MutuallyExclusive(&'static [FieldPath]),
    RequiredTogether(&'static [FieldPath]),
    RequiredOneOf(&'static [FieldPath]),
    RequiredIf {
        key: FieldPath,
        value: Literal,
        needs: &'static [FieldPath],
        any: bool,
    },
    RequiredBy {
        key: FieldPath,
        needs: &'static [FieldPath],
    },
}

pub struct StructDecl {
    pub name: Option<&'static str>,
    pub doc: &'static str,
    pub fields: &'static [FieldDecl],
    pub constraints: &'static [ConstraintDecl],
    /// The options that the docs name in `O(..)` markup, where only an enclosing struct can resolve them.
    pub mentions: &'static [&'static str],
    pub check_mode: bool,
    pub read_only: bool,
    pub examples: &'static str,
    pub authors: &'static [&'static str],
    pub version_added: Option<&'static str>,
}

impl StructDecl {
    pub const BLANK: Self = Self {
        name: None,
        doc: "",
        fields: &[],
        constraints: &[],
        mentions: &[],
        check_mode: false,
        read_only: false,
        examples: "",
        authors: &[],
        version_added: None,
    };

    pub const fn field(&self, path: &[&str]) -> Option<&FieldDecl> {
        let [ident, rest @ ..] = path else {
            return None;
        };
        each!(field in self.fields => {
            if same(field.ident, ident) {
                return match (field.flattened(), rest) {
                    (None, []) => Some(field),
                    (Some(inner), _) => inner.field(rest),
                    (None, _) => None,
                };
            }
        });
        None
    }

    /// The option with this name or alias, looking into flattened structs.
    pub const fn option(&self, name: &str) -> Option<&FieldDecl> {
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

pub const fn same(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([first, left_rest @ ..], [second, right_rest @ ..]) = (left, right) {
        if *first != *second {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}
