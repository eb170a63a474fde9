//! The `options` of `DOCUMENTATION`. What its schema has no key for is told in prose.

use super::markup::Scope;
use crate::declaration::Content;
use crate::declaration::Kind;
use crate::spec::{OptionSpec, Removal};
use crate::value::python;
use crate::{Dict, Value};

/// `configurable` is for a lookup, whose shim reads its options from the sources named here.
pub fn options(scope: Scope<'_>, configurable: bool) -> Dict {
    let describe = |option| {
        option_entry(
            option,
            Scope {
                option: Some(option),
                ..scope
            },
            configurable,
        )
    };
    scope
        .level
        .options
        .iter()
        .map(|option| (&option.name, describe(option)))
        .collect()
}

fn option_entry(option: &OptionSpec, scope: Scope<'_>, configurable: bool) -> Dict {
    let mut description = scope.paragraphs(&option.doc);
    description.extend(choice_paragraphs(option, scope));
    description.extend(remarks(option, configurable));
    // Ansible would make a lookup's path absolute, and does not know the other types there.
    let type_name = |kind: Kind| match kind {
        Kind::Path | Kind::Json | Kind::JsonArg | Kind::Bytes | Kind::Bits if configurable => "str",
        kind => kind.name(),
    };
    let mut entry = Dict::new()
        .with("description", description)
        .with("type", type_name(option.kinds[0]));
    if let [Kind::List, element, ..] = option.kinds[..] {
        entry.insert("elements", type_name(element));
    }
    entry.insert_some("required", option.required.then_some(true));
    entry.extend(
        option
            .default
            .clone()
            .filter(|_| !option.is_secret())
            .map(|default| ("default", default)),
    );
    entry.insert_some("aliases", option.aliases.clone());
    entry.insert_some("version_added", option.version_added.as_ref());
    if configurable {
        let named = |names: &[String]| {
            Value::from_iter(names.iter().map(|name| Dict::new().with("name", name)))
        };
        let ini = option
            .ini
            .iter()
            .map(|(section, key)| Dict::new().with("section", section).with("key", key));
        entry.insert_some("vars", named(&option.vars));
        entry.insert_some("env", named(&option.env));
        entry.insert_some("ini", Value::from_iter(ini));
    }
    if matches!(option.kinds[..], [_] | [Kind::List, _]) {
        entry.insert_some("choices", choices(option, scope));
    }
    if let Some(level) = &option.suboptions {
        let prefix = format!("{}{}.", scope.prefix, super::path_part(option));
        entry.insert(
            "suboptions",
            options(
                Scope {
                    level,
                    prefix: &prefix,
                    ..scope
                },
                false,
            ),
        );
    }
    entry
}

fn documents_choices_by_key(option: &OptionSpec) -> bool {
    option
        .choices
        .iter()
        .all(|(value, doc)| value.as_str().is_some() && !doc.is_empty())
}

fn choices(option: &OptionSpec, scope: Scope<'_>) -> Value {
    if !documents_choices_by_key(option) {
        return option
            .choices
            .iter()
            .map(|(value, _)| value.clone())
            .collect();
    }
    Value::Dict(
        option
            .choices
            .iter()
            .map(|(value, doc)| (python::to_text(value), scope.paragraphs(doc).join(" ")))
            .collect(),
    )
}

fn remarks(option: &OptionSpec, configurable: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    if let [Kind::Dict, item, ..] | [Kind::List, Kind::List | Kind::Dict, item, ..] =
        option.kinds[..]
    {
        let keys = if option.suboptions.is_some() {
            ", with the suboptions below"
        } else {
            ""
        };
        remarks.push(format!(
            "Each inner value is of type C({}){keys}.",
            item.name()
        ));
    }
    remarks.extend(option.content.map(|content| {
        match content {
            Content::File => {
                "The file is read on the controller, where C(files/) is searched too.".into()
            }
            Content::Template => {
                "The template is rendered on the controller, where C(templates/) is searched too."
                    .into()
            }
        }
    }));
    if !option.env.is_empty() && !configurable {
        let names = Vec::from_iter(option.env.iter().map(|name| format!("E({name})"))).join(" or ");
        remarks.push(format!(
            "If it is not given, the environment variable {names} is used."
        ));
    }
    if option.is_secret() {
        remarks.push("The value is secret, and is masked in output and logs.".into());
    }
    remarks.extend(
        option
            .removal
            .iter()
            .map(|removal| format!("This option is {}.", deprecated(removal))),
    );
    let aliases = option.deprecated_aliases.iter();
    remarks.extend(
        aliases.map(|(alias, removal)| format!("The alias C({alias}) is {}.", deprecated(removal))),
    );
    remarks
}

/// The documentation of choices that cannot stand beside them, because some have none or are numbers.
fn choice_paragraphs(option: &OptionSpec, scope: Scope<'_>) -> Vec<String> {
    let documented = option
        .choices
        .iter()
        .filter(|(_, doc)| !doc.is_empty() && !documents_choices_by_key(option));
    documented
        .map(|(value, doc)| {
            scope
                .paragraphs(&format!("`{}`: {doc}", python::to_text(value)))
                .join(" ")
        })
        .collect()
}

fn deprecated(removal: &Removal) -> String {
    match (&removal.version, &removal.date) {
        (Some(version), _) => format!("deprecated, and will be removed in version {version}"),
        (_, date) => format!(
            "deprecated, and will be removed after {}",
            date.as_deref().unwrap_or_default()
        ),
    }
}
