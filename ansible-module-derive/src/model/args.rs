//! A struct or an enum of options, and its `#[module(..)]`.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, Data, DataEnum, DeriveInput, LitStr};

use super::constraint::{Constraint, ConstraintKind};
use super::field::Field;
use super::one_of::{self, OptionVariant};
use super::property;
use super::resource::ResourceSettings;
use super::retirement::{Deprecation, FormerName};
use super::sandbox::Sandbox;
use super::support::Support;
use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::grammar::Grammar;
use crate::syntax::items::{named_fields, reject_attribute};
use crate::syntax::setting::Setting;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Name,
    CheckMode,
    DiffMode,
    ReadOnly,
    Sandbox,
    Examples,
    VersionAdded,
    Deprecated,
    FormerName,
    Validate,
    Allow,
    Author,
    Group,
    DocFragment,
    Constraint(ConstraintKind),
}

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "module",
    once: &[
        ("name", Key::Name),
        ("check_mode", Key::CheckMode),
        ("diff_mode", Key::DiffMode),
        ("read_only", Key::ReadOnly),
        ("sandbox", Key::Sandbox),
        ("examples", Key::Examples),
        ("version_added", Key::VersionAdded),
        ("deprecated", Key::Deprecated),
        ("validate", Key::Validate),
        ("allow", Key::Allow),
    ],
    repeatable: &[
        ("author", Key::Author),
        ("group", Key::Group),
        ("doc_fragment", Key::DocFragment),
        ("former_name", Key::FormerName),
        (
            "mutually_exclusive",
            Key::Constraint(ConstraintKind::MutuallyExclusive),
        ),
        (
            "required_together",
            Key::Constraint(ConstraintKind::RequiredTogether),
        ),
        (
            "required_one_of",
            Key::Constraint(ConstraintKind::RequiredOneOf),
        ),
        ("required_if", Key::Constraint(ConstraintKind::RequiredIf)),
        ("required_by", Key::Constraint(ConstraintKind::RequiredBy)),
    ],
    hints: &[
        (
            "extends_documentation_fragment",
            "write `doc_fragment = \"..\"` once for each fragment",
        ),
        ("supports_check_mode", "write `check_mode`"),
        (
            "add_file_common_args",
            "add the field `#[arg(flatten)] file: FileOptions`",
        ),
    ],
};

impl Key {
    /// Whether it describes a whole plugin, and so means nothing on a struct of suboptions.
    fn needs_plugin(self) -> bool {
        match self {
            Self::CheckMode
            | Self::DiffMode
            | Self::ReadOnly
            | Self::Sandbox
            | Self::Examples
            | Self::VersionAdded
            | Self::Deprecated
            | Self::FormerName
            | Self::Group
            | Self::DocFragment
            | Self::Author => true,
            Self::Name | Self::Validate | Self::Allow | Self::Constraint(_) => false,
        }
    }
}

/// What `allow(..)` can waive.
#[derive(Clone, Copy, PartialEq)]
enum Warning {
    AlwaysSatisfied,
}

const ALLOW: Grammar<Warning> = Grammar {
    attribute: "allow",
    once: &[("always_satisfied", Warning::AlwaysSatisfied)],
    repeatable: &[],
    hints: &[],
};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Struct,
    /// A task gives one of the fields. Each stands for the variant at its position.
    Enum,
}

pub struct ArgsStruct {
    pub ident: Ident,
    pub shape: Shape,
    /// Of an enum, the variants.
    pub variants: Vec<OptionVariant>,
    pub docs: Docs,
    pub fields: Vec<Field>,
    pub settings: ModuleSettings,
    pub resource: Option<ResourceSettings>,
}

#[derive(Default)]
pub struct ModuleSettings {
    pub name: Option<LitStr>,
    pub check_mode: Option<Support>,
    pub diff_mode: Support,
    pub read_only: Option<Ident>,
    pub sandbox: Option<Sandbox>,
    pub examples: Option<TokenStream>,
    pub authors: Vec<LitStr>,
    pub groups: Vec<LitStr>,
    pub doc_fragments: Vec<LitStr>,
    pub version_added: Option<LitStr>,
    pub deprecation: Option<Deprecation>,
    pub former_names: Vec<FormerName>,
    pub validate: Option<TokenStream>,
    pub constraints: Vec<Constraint>,
    pub allow_always_satisfied: bool,
    /// The names of the given settings that describe a whole plugin.
    pub about_plugin: Vec<Ident>,
}

impl ArgsStruct {
    /// Gives `None` for an item of the wrong shape.
    pub fn read(input: &DeriveInput, errors: &Errors) -> Option<Self> {
        if let Data::Enum(data) = &input.data {
            return Self::read_enum(input, data, errors);
        }
        let mut fields = Vec::new();
        for (ident, field) in named_fields(input, "ModuleArgs", errors)? {
            fields.push(Field::read(ident, &field.ty, &field.attrs, errors));
        }
        Some(Self::new(&input.ident, &input.attrs, fields, errors))
    }

    fn read_enum(input: &DeriveInput, data: &DataEnum, errors: &Errors) -> Option<Self> {
        let (variants, fields) = one_of::read(input, data, errors)?;
        let mut args = Self::new(&input.ident, &input.attrs, fields, errors);
        args.shape = Shape::Enum;
        args.variants = variants;
        Some(args)
    }

    pub fn new(
        ident: &Ident,
        attributes: &[Attribute],
        mut fields: Vec<Field>,
        errors: &Errors,
    ) -> Self {
        let misplaced = "`#[arg(..)]` belongs on a field; the struct takes `#[module(..)]`";
        reject_attribute(attributes, "arg", misplaced, errors);

        if let Some(casing) = property::rename_all(attributes, errors) {
            for field in fields.iter_mut().filter(|field| !field.is_flattened()) {
                let name = field.name();
                let renamed = LitStr::new(&casing.apply(&name.value()), name.span());
                field.property.server_name.get_or_insert(renamed);
            }
        }

        let mut settings = ModuleSettings::default();
        for (key, setting) in GRAMMAR.read(attributes, errors) {
            settings.apply(key, &setting, &fields, errors);
            if key.needs_plugin() {
                settings.about_plugin.push(setting.name);
            }
        }
        Self {
            ident: ident.clone(),
            shape: Shape::Struct,
            variants: Vec::new(),
            docs: Docs::read(attributes),
            fields,
            settings,
            resource: ResourceSettings::read(attributes, errors),
        }
    }
}

impl ModuleSettings {
    fn apply(&mut self, key: Key, setting: &Setting, fields: &[Field], errors: &Errors) {
        match key {
            Key::Name => self.name = setting.value("\"..\"", errors),
            Key::CheckMode => self.check_mode = Some(Support::of_check_mode(setting, errors)),
            Key::DiffMode => self.diff_mode = Support::of_diff_mode(setting, errors),
            Key::ReadOnly => self.read_only = Some(setting.flag(errors)),
            Key::Sandbox => self.sandbox = Some(Sandbox::read(setting, errors)),
            Key::Examples => {
                self.examples = setting.tokens("include_str!(\"examples.yml\")", errors)
            }
            Key::VersionAdded => self.version_added = setting.text(errors),
            Key::Deprecated => self.deprecation = Deprecation::read(setting, errors),
            Key::FormerName => self.former_names.extend(FormerName::read(setting, errors)),
            Key::Validate => self.validate = setting.tokens("Self::method_name", errors),
            Key::Allow => self.allow(setting, errors),
            Key::Author => self.authors.extend(setting.text(errors)),
            Key::Group => self.groups.extend(setting.text(errors)),
            Key::DocFragment => self.doc_fragments.extend(setting.text(errors)),
            Key::Constraint(kind) => {
                let constraint = Constraint::read(kind, setting, fields, errors);
                self.constraints.extend(constraint);
            }
        }
    }

    fn allow(&mut self, setting: &Setting, errors: &Errors) {
        let list = setting.list("always_satisfied", errors).unwrap_or_default();
        for (warning, _) in ALLOW.read_nested(list, errors) {
            match warning {
                Warning::AlwaysSatisfied => self.allow_always_satisfied = true,
            }
        }
    }
}
