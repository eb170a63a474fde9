//! One option of a spec, from the constant that the derives write down for its field.

use super::{OptionSpec, Removal, Spec};
use crate::declaration::credential::{looks_like_password, may_hold_credential};
use crate::declaration::{FieldDecl, Kind, Literal, RemovalDecl};

impl From<&FieldDecl> for OptionSpec {
    fn from(field: &FieldDecl) -> Self {
        let innermost = field.ty.innermost();
        let no_log = if field.is_secret() {
            Some(true)
        } else if field
            .names()
            .any(|name| looks_like_password(name) && !may_hold_credential(name, &field.ty))
        {
            // Such as `update_password`, which Python's rule would otherwise hide.
            Some(false)
        } else {
            field.no_log
        };
        let mut option = Self {
            name: field.name.to_owned(),
            doc: field.doc.to_owned(),
            kinds: kinds(field),
            choices: Vec::new(),
            suboptions: innermost.options.map(Spec::from),
            documented_keys: field.documented_keys.map(Spec::from),
            content: innermost.content,
            required: field.is_required(),
            default: field.default.map(Literal::to_value),
            default_varies: field.default_varies,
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
            clearable: innermost.clearable,
            is_duration: innermost.is_duration,
            property: field.property,
            enum_roles: Vec::new(),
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
