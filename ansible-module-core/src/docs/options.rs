//! The `options` of `DOCUMENTATION`. What its schema has no key for is told in prose.

use super::deprecation::in_words;
use super::markup;
use super::scope::{Scope, path_part};
use crate::declaration::{Changeable, FileUse, Kind, PropertyDecl};
use crate::spec::{EnumRole, OptionSpec};
use crate::value::python;
use crate::{Dict, Value};

/// `configurable` is for a lookup, whose shim reads its options from the sources named here.
pub fn options(scope: Scope<'_>, configurable: bool) -> Dict {
    let mut entries = Dict::new();
    for option in &scope.level.options {
        let scope = Scope {
            option: Some(option),
            ..scope
        };
        entries.insert(&option.name, option_entry(option, scope, configurable));
    }
    entries
}

fn option_entry(option: &OptionSpec, scope: Scope<'_>, configurable: bool) -> Dict {
    let mut description = markup::paragraphs(&option.doc, scope);
    description.extend(choice_paragraphs(option, scope));
    description.extend(
        option
            .enum_roles
            .iter()
            .map(|role| role_remark(role, scope.prefix)),
    );
    description.extend(remarks(option, configurable));

    let mut entry = Dict::new()
        .with("description", description)
        .with("type", type_name(option.kinds[0], configurable));
    if let Some(element) = option.element_kind() {
        entry.insert("elements", type_name(element, configurable));
    }
    if option.required {
        entry.insert("required", true);
    }
    if let Some(default) = &option.default
        && !option.is_secret()
        && !option.default_varies
    {
        entry.insert("default", default.clone());
    }
    entry.insert_some("aliases", option.aliases.clone());
    entry.insert_some("version_added", option.version_added.as_ref());
    if configurable {
        entry.insert_some("vars", named_entries(&option.vars));
        entry.insert_some("env", named_entries(&option.env));
        entry.insert_some("ini", ini_entries(&option.ini));
    }
    if option.is_single_or_list() {
        entry.insert_some("choices", choices(option, scope));
    }
    if let Some(level) = option.documented_options() {
        let prefix = format!("{}{}.", scope.prefix, path_part(option));
        let inner = Scope {
            level,
            prefix: &prefix,
            ..scope
        };
        entry.insert("suboptions", options(inner, false));
    }
    entry
}

fn type_name(kind: Kind, configurable: bool) -> &'static str {
    match kind {
        // Ansible would make a lookup's path absolute, and does not know the other types there.
        Kind::Path | Kind::Json | Kind::JsonArg | Kind::Bytes | Kind::Bits if configurable => "str",
        _ => kind.name(),
    }
}

fn named_entries(names: &[String]) -> Value {
    names
        .iter()
        .map(|name| Dict::new().with("name", name))
        .collect()
}

fn ini_entries(places: &[(String, String)]) -> Value {
    places
        .iter()
        .map(|(section, key)| Dict::new().with("section", section).with("key", key))
        .collect()
}

/// Whether the choices can be a mapping from each to its description.
fn documents_choices_by_key(option: &OptionSpec) -> bool {
    option
        .choices
        .iter()
        .all(|(value, doc)| value.as_str().is_some() && !doc.is_empty())
}

fn choices(option: &OptionSpec, scope: Scope<'_>) -> Value {
    if !documents_choices_by_key(option) {
        return option.choice_values().cloned().collect();
    }
    let mut described = Dict::new();
    for (value, doc) in &option.choices {
        let description = markup::paragraphs(doc, scope).join(" ");
        described.insert(python::to_text(value), description);
    }
    described.into()
}

/// The documentation of choices that cannot stand beside them, because some have none or are numbers.
fn choice_paragraphs(option: &OptionSpec, scope: Scope<'_>) -> Vec<String> {
    if documents_choices_by_key(option) {
        return Vec::new();
    }
    let mut paragraphs = Vec::new();
    for (value, doc) in &option.choices {
        if !doc.is_empty() {
            let text = format!("`{}`: {doc}", python::to_text(value));
            paragraphs.push(markup::paragraphs(&text, scope).join(" "));
        }
    }
    paragraphs
}

/// `prefix` leads to the level of the options that the sentence names.
fn role_remark(role: &EnumRole, prefix: &str) -> String {
    match role {
        EnumRole::InVariant {
            condition,
            is_needed,
        } => {
            let verb = if *is_needed { "Required" } else { "Used" };
            let value = markup::with_escapes(&python::to_text(&condition.value));
            format!("{verb} with O({prefix}{}={value}).", condition.key)
        }
        EnumRole::OneOf { names, is_needed } => {
            let quantity = if *is_needed { "exactly" } else { "at most" };
            let names: Vec<String> = names
                .iter()
                .map(|name| format!("O({prefix}{name})"))
                .collect();
            format!("Give {quantity} one of {}.", names.join(", "))
        }
    }
}

/// Sentences for what the schema has no key for.
fn remarks(option: &OptionSpec, configurable: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(kind) = inner_kind(option) {
        let kind = kind.name();
        let keys = if option.documented_options().is_some() {
            ", with the suboptions below"
        } else {
            ""
        };
        remarks.push(format!("Each inner value is of type C({kind}){keys}."));
    }
    if let Some(content) = option.content {
        remarks.push(content_remark(content).to_owned());
    }
    if !option.env.is_empty() && !configurable {
        let names: Vec<String> = option.env.iter().map(|name| format!("E({name})")).collect();
        let names = names.join(" or ");
        remarks.push(format!(
            "If it is not given, the environment variable {names} is used."
        ));
    }
    if option.default_varies {
        remarks.push("The default is computed when the task runs.".into());
    }
    if option.is_duration {
        remarks.push("Give a number of seconds, or a duration such as V(90s) or V(1h30m).".into());
    }
    remarks.extend(
        property_remarks(&option.property, option.kinds.first() == Some(&Kind::List))
            .into_iter()
            .map(String::from),
    );
    if option.clearable && !option.property.required_to_create {
        remarks.push("The empty string clears the value.".into());
    }
    if option.is_secret() {
        remarks.push("The value is secret, and is masked in output and logs.".into());
    }
    if let Some(removal) = &option.removal {
        remarks.push(format!("This option is {}.", in_words(removal)));
    }
    for (alias, removal) in &option.deprecated_aliases {
        remarks.push(format!("The alias C({alias}) is {}.", in_words(removal)));
    }
    remarks
}

fn property_remarks(property: &PropertyDecl, is_list: bool) -> Vec<&'static str> {
    let mut remarks = Vec::new();
    if property.required_to_create {
        remarks.push("Required for creation, and cannot be cleared.");
    }
    match property.changes {
        Changeable::Always => {}
        Changeable::Never => remarks.push("It cannot be changed after creation."),
        Changeable::UntilSet => remarks.push("It cannot be changed once it has a value."),
    }
    if property.create_only {
        remarks.push("It is used only at creation.");
    }
    if property.computed {
        remarks.push("Only the server sets it. It is accepted, and ignored, so that an export can be given back.");
    }
    if property.exact && is_list {
        remarks.push("A suboption that an item leaves out is removed.");
    } else if property.exact {
        remarks.push("The keys that it does not have are removed.");
    }
    remarks
}

/// The first type that neither `type` nor `elements` can state.
fn inner_kind(option: &OptionSpec) -> Option<Kind> {
    match option.kinds[..] {
        [Kind::Dict, inner, ..] => Some(inner),
        [Kind::List, Kind::List | Kind::Dict, inner, ..] => Some(inner),
        _ => None,
    }
}

fn content_remark(content: FileUse) -> &'static str {
    match content {
        FileUse::File => "The file is read on the controller, where C(files/) is searched too.",
        FileUse::Template => {
            "The template is rendered on the controller, where C(templates/) is searched too."
        }
    }
}
