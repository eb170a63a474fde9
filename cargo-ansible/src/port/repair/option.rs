//! Repairs to one option, for what Python accepts and the derive rejects.

use ansible_module_core::__private::tool::{
    Kind, OptionSpec, Removal, TypeDecl, looks_like_credential, may_hold_credential, python,
};
use ansible_module_core::Value;

use super::values::{can_take, converted, is_date};
use crate::port::names::is_reserved;
use crate::project::split_collection_name;

/// Returns a note for each change. `taken` holds this level's names, and its aliases so far.
pub fn repair(option: &mut OptionSpec, taken: &mut Vec<String>) -> Vec<String> {
    let mut notes = Vec::new();
    repair_choices(option, &mut notes);
    repair_default(option, &mut notes);
    repair_no_log(option, &mut notes);
    repair_aliases(option, taken, &mut notes);
    if let Some(removal) = option.removal.take() {
        option.removal = repaired_removal(removal, &mut notes);
    }
    notes
}

fn repair_choices(option: &mut OptionSpec, notes: &mut Vec<String>) {
    let original: Vec<Value> = option.choices.drain(..).map(|(value, _)| value).collect();
    if original.is_empty() {
        return;
    }
    let listed = python::repr(&Value::List(original.clone()));
    if option.kinds == [Kind::List] {
        option.kinds.push(Kind::Raw);
    }
    let Some(kind) = option.kinds.last_mut() else {
        return;
    };
    if *kind == Kind::Raw
        && let Some(common) = common_kind(&original)
    {
        notes.push(format!(
            "it had no type, and has that of its choices now: {}",
            common.name()
        ));
        *kind = common;
    }
    if !matches!(kind, Kind::Str | Kind::Int) {
        notes.push(format!(
            "choices are strings or integers in Rust; check for {listed} in a `validate` hook"
        ));
        return;
    }

    let mut kept = Vec::new();
    for choice in &original {
        if !choice.is_null()
            && let Some(choice) = converted(choice, &[*kind])
            && !kept.contains(&choice)
        {
            kept.push(choice);
        }
    }
    if kept != original {
        notes.push(format!(
            "the choices {listed} held repeats, or values of another type than the option's"
        ));
    }
    for choice in kept {
        option.choices.push((choice, String::new()));
    }
}

/// The type of the values, if all are strings or all are integers.
fn common_kind(values: &[Value]) -> Option<Kind> {
    let all_are = |kind: &Kind| {
        values
            .iter()
            .all(|value| python::type_name(value) == kind.name())
    };
    [Kind::Str, Kind::Int].into_iter().find(all_are)
}

fn repair_default(option: &mut OptionSpec, notes: &mut Vec<String>) {
    let can_apply_defaults =
        option.kinds == [Kind::Dict] && !option.required && option.default.is_none();
    if option.apply_defaults && !can_apply_defaults {
        option.apply_defaults = false;
        notes.push(
            "`apply_defaults` is for an optional dict with no default, and is left out".into(),
        );
    }
    let Some(original) = option.default.take() else {
        return;
    };
    if option.required {
        option.required = false;
        notes.push(
            "it was both required and defaulted, which Python refuses; it keeps the default".into(),
        );
    }

    let shown = python::repr(&original);
    match converted(&original, &option.kinds) {
        Some(value) if can_take(option, &value) => {
            if value != original {
                notes.push(format!(
                    "the default {shown} was of another type, and is {value} now"
                ));
            }
            option.default = Some(value);
        }
        _ => notes.push(format!(
            "the default {shown} is no value that it can take, and is left out"
        )),
    }
}

fn repair_no_log(option: &mut OptionSpec, notes: &mut Vec<String>) {
    // Choices are in the documentation, so they are no secret.
    let is_decided = option.no_log.is_some() || !option.choices.is_empty();
    if is_decided || !option.names().any(|name| looks_like_credential(name)) {
        return;
    }
    let is_secret = may_be_secret(option);
    option.no_log = Some(is_secret);

    let now = if is_secret {
        "a `Secret`"
    } else {
        "`no_log = false`"
    };
    notes.push(format!(
        "it is named like a credential and did not set no_log; it is {now} now, so check that"
    ));
}

/// Whether the compiler would ask about the option. In doubt it is a secret, since a mask is noticed and a leak is not.
fn may_be_secret(option: &OptionSpec) -> bool {
    let Some(&kind) = option.kinds.last() else {
        return false;
    };
    // A path only leads to a credential, and suboptions are judged one by one.
    if kind == Kind::Path || option.suboptions.is_some() {
        return false;
    }
    let ty = TypeDecl::of(kind);
    option.names().any(|name| may_hold_credential(name, &ty))
}

fn repair_aliases(option: &mut OptionSpec, taken: &mut Vec<String>, notes: &mut Vec<String>) {
    for alias in std::mem::take(&mut option.aliases) {
        if taken.contains(&alias) || is_reserved(&alias) {
            notes.push(format!("the alias `{alias}` is taken, and is left out"));
        } else {
            taken.push(alias.clone());
            option.aliases.push(alias);
        }
    }
    for (alias, removal) in std::mem::take(&mut option.deprecated_aliases) {
        if !option.aliases.contains(&alias) {
            notes.push(format!(
                "the deprecated alias `{alias}` is no alias, and is left out"
            ));
        } else if let Some(removal) = repaired_removal(removal, notes) {
            option.deprecated_aliases.push((alias, removal));
        }
    }
}

/// `None` if it does not say when the removal is.
fn repaired_removal(mut removal: Removal, notes: &mut Vec<String>) -> Option<Removal> {
    if let Some(collection) = &removal.collection
        && split_collection_name(collection).is_err()
    {
        notes.push(format!(
            "a deprecation names `{collection}`, which is no collection, and is left out"
        ));
        removal.collection = None;
    }
    let says_when = match (&removal.date, &removal.version) {
        (Some(date), _) => is_date(date),
        (None, Some(version)) => !version.is_empty(),
        (None, None) => false,
    };
    if !says_when {
        notes.push("a deprecation has no version or date of removal, and is left out".into());
        return None;
    }
    Some(removal)
}

#[cfg(test)]
mod tests {
    use ansible_module_core::__private::tool::spec_from_python;

    use super::*;

    #[test]
    fn an_undecided_option_that_may_hold_a_credential_becomes_a_secret() {
        for (name, settings, is_secret) in [
            ("db_password", "{}", true),
            ("secret_key", "{}", true),
            ("secret_access_key", "{}", true),
            ("password_hash", "{}", true),
            ("login", r#"{"aliases": ["api_token"]}"#, true),
            ("passwords", r#"{"type": "list", "elements": "str"}"#, true),
            ("credentials", r#"{"type": "dict"}"#, true),
            ("password", r#"{"type": "int"}"#, true),
            ("password_file", "{}", false),
            ("private_key", r#"{"type": "path"}"#, false),
            ("token_uses", r#"{"type": "int"}"#, false),
            ("reset_password", r#"{"type": "bool"}"#, false),
            (
                "credentials",
                r#"{"type": "dict", "options": {"user": {}}}"#,
                false,
            ),
            ("secret_key", r#"{"no_log": false}"#, false),
        ] {
            let python = format!(r#"{{"argument_spec": {{"{name}": {settings}}}}}"#);
            let arguments: Value = serde_json::from_str(&python).unwrap();
            let mut spec = spec_from_python(&arguments).unwrap();
            let option = &mut spec.options[0];
            repair_no_log(option, &mut Vec::new());
            assert_eq!(option.no_log, Some(is_secret), "{name}: {settings}");
        }
    }
}
