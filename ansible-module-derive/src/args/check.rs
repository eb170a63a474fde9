//! The checks that need no knowledge of types.

use std::collections::HashMap;

use super::container::Container;
use crate::errors::Errors;

pub fn check(container: &Container<'_>, errors: &Errors) {
    plugin_name(container, errors);
    option_names(container, errors);
    for field in container
        .fields
        .iter()
        .filter(|field| field.flatten.is_none())
    {
        field.docs.require(field.ident, errors);
    }
}

fn plugin_name(container: &Container<'_>, errors: &Errors) {
    let Some(name) = &container.name else { return };
    container.docs.require(container.ident, errors);
    let text = name.value();
    let allowed = |character: char| matches!(character, 'a'..='z' | '0'..='9' | '_');
    if text.starts_with(|first: char| first.is_ascii_lowercase()) && text.chars().all(allowed) {
        return;
    }
    let short = text
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .to_lowercase()
        .replace(|character| !allowed(character), "_");
    let hint = match short.trim_start_matches(|first: char| !first.is_ascii_lowercase()) {
        "" => String::new(),
        repaired => format!("; did you mean \"{repaired}\"?"),
    };
    errors.at(
        name,
        format!(
            "a name has lower-case letters, digits and underscores, and starts with a letter{hint}"
        ),
    );
}

fn option_names(container: &Container<'_>, errors: &Errors) {
    let mut owners = HashMap::new();
    for field in &container.fields {
        for name in field.names() {
            let text = name.value();
            if text.starts_with("_ansible_") {
                errors.at(
                    name,
                    "Ansible keeps names that start with `_ansible_` for itself; choose another",
                );
            } else if let Some(owner) = owners.insert(text.clone(), field.ident) {
                errors.at(
                    name,
                    format!("the name `{text}` is already used by the field `{owner}`; rename or remove one"),
                );
            }
        }
    }
}
