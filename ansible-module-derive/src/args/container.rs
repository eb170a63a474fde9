//! The struct and its `#[module(..)]`.

use proc_macro2::{Ident, TokenStream};
use syn::{DeriveInput, LitStr};

use super::constraint::Constraint;
use super::field::Field;
use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::{Grammar, Setting};

const GRAMMAR: Grammar = Grammar {
    attribute: "module",
    once: &[
        "name",
        "check_mode",
        "read_only",
        "examples",
        "version_added",
        "validate",
        "allow",
    ],
    repeatable: &[
        "author",
        "mutually_exclusive",
        "required_together",
        "required_one_of",
        "required_if",
        "required_by",
    ],
    hints: &[
        ("supports_check_mode", "write `check_mode`"),
        (
            "add_file_common_args",
            "add the field `#[arg(flatten)] file: FileOptions`",
        ),
    ],
};

pub struct Container<'a> {
    pub ident: &'a Ident,
    pub docs: Docs,
    pub fields: Vec<Field<'a>>,
    pub name: Option<LitStr>,
    pub check_mode: bool,
    pub read_only: bool,
    pub examples: Option<TokenStream>,
    pub authors: Vec<LitStr>,
    pub version_added: Option<LitStr>,
    pub validate: Option<TokenStream>,
    pub constraints: Vec<Constraint>,
    pub allow_always_satisfied: bool,
}

impl<'a> Container<'a> {
    pub fn read(input: &'a DeriveInput, fields: Vec<Field<'a>>, errors: &Errors) -> Self {
        let mut container = Self {
            ident: &input.ident,
            docs: Docs::read(&input.attrs),
            fields,
            name: None,
            check_mode: false,
            read_only: false,
            examples: None,
            authors: Vec::new(),
            version_added: None,
            validate: None,
            constraints: Vec::new(),
            allow_always_satisfied: false,
        };
        for misplaced in input
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident("arg"))
        {
            errors.at(
                misplaced.path(),
                "`#[arg(..)]` belongs on a field; the struct takes `#[module(..)]`",
            );
        }
        GRAMMAR
            .read(&input.attrs, errors)
            .iter()
            .for_each(|setting| container.apply(setting, errors));
        container
    }

    fn apply(&mut self, setting: &Setting, errors: &Errors) {
        const WAIVERS: Grammar = Grammar {
            attribute: "allow",
            once: &["always_satisfied"],
            repeatable: &[],
            hints: &[],
        };
        match setting.key.to_string().as_str() {
            "name" => self.name = setting.value("\"..\"", errors),
            "check_mode" => self.check_mode = setting.flag(errors).is_some(),
            "read_only" => self.read_only = setting.flag(errors).is_some(),
            "examples" => {
                self.examples = setting.value_tokens("include_str!(\"examples.yml\")", errors)
            }
            "author" => self.authors.extend(setting.text(errors)),
            "version_added" => self.version_added = setting.text(errors),
            "validate" => self.validate = setting.value_tokens("Self::method_name", errors),
            "allow" => {
                let waivers = WAIVERS.settings(
                    setting
                        .parts("always_satisfied", errors)
                        .unwrap_or_default(),
                    errors,
                );
                self.allow_always_satisfied = !waivers.is_empty();
            }
            _ => self
                .constraints
                .extend(Constraint::read(setting, &self.fields, errors)),
        }
    }
}
