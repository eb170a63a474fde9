//! A spec from the constants that the derives write down.

use super::{OptionSpec, Removal, RequiredIf, Spec};
use crate::declaration::{
    ConstraintDecl, FieldDecl, FieldPath, Kind, Literal, RemovalDecl, StructDecl,
};

impl From<&StructDecl> for Spec {
    fn from(declared: &StructDecl) -> Self {
        let mut spec = Self::default();
        spec.add(declared);
        spec
    }
}

impl Spec {
    fn add(&mut self, declared: &StructDecl) {
        for field in declared.fields {
            match field.flattened() {
                Some(inner) => self.add(inner),
                None => self.options.push(field.into()),
            }
        }
        for constraint in declared.constraints {
            self.add_constraint(declared, constraint);
        }
    }

    fn add_constraint(&mut self, declared: &StructDecl, constraint: &ConstraintDecl) {
        match constraint {
            ConstraintDecl::MutuallyExclusive(group) => {
                self.mutually_exclusive.push(option_names(declared, group));
            }
            ConstraintDecl::RequiredTogether(group) => {
                self.required_together.push(option_names(declared, group));
            }
            ConstraintDecl::RequiredOneOf(group) => {
                self.required_one_of.push(option_names(declared, group));
            }
            ConstraintDecl::RequiredBy { key, needs } => {
                let rule = (option_name(declared, key), option_names(declared, needs));
                self.required_by.push(rule);
            }
            ConstraintDecl::RequiredIf {
                key,
                value,
                needs,
                any,
            } => {
                self.required_if.push(RequiredIf {
                    key: option_name(declared, key),
                    value: value.to_value(),
                    needs: option_names(declared, needs),
                    any: *any,
                });
            }
        }
    }
}

fn option_name(declared: &StructDecl, path: &FieldPath) -> String {
    match declared.field(path) {
        Some(field) => field.name.to_owned(),
        None => String::new(),
    }
}

fn option_names(declared: &StructDecl, paths: &[FieldPath]) -> Vec<String> {
    paths
        .iter()
        .map(|path| option_name(declared, path))
        .collect()
}

impl From<&FieldDecl> for OptionSpec {
    fn from(field: &FieldDecl) -> Self {
        let innermost = field.ty.innermost();
        let no_log = if field.is_secret() {
            Some(true)
        } else {
            field.no_log
        };
        let mut option = Self {
            name: field.name.to_owned(),
            doc: field.doc.to_owned(),
            kinds: kinds(field),
            choices: Vec::new(),
            suboptions: innermost.options.map(Spec::from),
            content: innermost.content,
            required: field.is_required(),
            default: field.default.map(Literal::to_value),
            apply_defaults: field.apply_defaults,
            aliases: Vec::new(),
            deprecated_aliases: Vec::new(),
            env: owned(field.env),
            vars: owned(field.vars),
            ini: Vec::new(),
            fallback: field.fallback,
            no_log,
            removal: field.removal.map(Removal::from),
            version_added: field.version_added.map(String::from),
            context: field.context.map(Literal::to_value),
        };

        for choice in innermost.choices {
            option
                .choices
                .push((choice.value.to_value(), choice.doc.to_owned()));
        }
        for &(alias, removal) in field.aliases {
            option.aliases.push(alias.to_owned());
            if let Some(removal) = removal {
                option
                    .deprecated_aliases
                    .push((alias.to_owned(), removal.into()));
            }
        }
        for &(section, key) in field.ini {
            option.ini.push((section.to_owned(), key.to_owned()));
        }
        option
    }
}

/// The field's type, then that of its items, and so on.
fn kinds(field: &FieldDecl) -> Vec<Kind> {
    let mut ty = &field.ty;
    let mut kinds = vec![ty.kind];
    while let Some(item) = ty.item {
        kinds.push(item.kind);
        ty = item;
    }
    kinds
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().copied().map(String::from).collect()
}

impl From<RemovalDecl> for Removal {
    fn from(removal: RemovalDecl) -> Self {
        Self {
            version: removal.version.map(Into::into),
            date: removal.date.map(Into::into),
            collection: removal.collection.map(Into::into),
        }
    }
}
