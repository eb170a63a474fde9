//! Whether a field's settings suit its type.

use super::values::fits;
use crate::declaration::credential::may_hold_credential;
use crate::declaration::{CheckResult, FieldDecl, Kind, StructDecl, TypeDecl};

/// Some types cannot stand inside others.
pub const fn supported_type(field: &FieldDecl) -> CheckResult {
    let mut ty = &field.ty;
    while let Some(item) = ty.item {
        if ty.clearable {
            return cannot_be_cleared(field);
        }
        if item.optional {
            return CheckResult::error(&["the items of `", field.name, "` "])
                .and(&["cannot be optional; remove the inner `Option`"]);
        }
        if item.has_variant_options() {
            return CheckResult::error(&[
                "the items of `",
                field.name,
                "` have variants with fields, ",
            ])
            .and(&["which need a place beside them; "])
            .and(&["make each item a `ModuleArgs` struct with a field of the enum"]);
        }
        ty = item;
    }
    if ty.clearable && (matches!(ty.kind, Kind::List | Kind::Dict) || ty.has_variant_options()) {
        return cannot_be_cleared(field);
    }
    CheckResult::OK
}

const fn cannot_be_cleared(field: &FieldDecl) -> CheckResult {
    CheckResult::error(&["`Clearable` is for a single value, so remove it from `", field.name, "`; "])
        .and(&["a task clears a list with `[]`, and a key of a `BTreeMap<String, Clearable<T>>` with `\"\"`"])
}

/// An option with a name or alias like a credential's must say whether it is secret.
pub const fn credential_name(field: &FieldDecl, name: &str) -> CheckResult {
    let is_decided = field.is_secret() || field.no_log.is_some();
    if is_decided || !may_hold_credential(name, &field.ty) {
        return CheckResult::OK;
    }
    CheckResult::error(&["`", name, "` looks like a credential; "])
        .and(&["give it the type `Secret<..>`, "])
        .and(&["or write `#[arg(no_log = false)]` if it may be logged"])
}

/// `no_log = false` contradicts a `Secret`.
pub const fn no_log(field: &FieldDecl) -> CheckResult {
    if matches!(field.no_log, Some(false)) && field.ty.holds_secret() {
        return CheckResult::error(&[
            "a `Secret` is always masked; remove `no_log = false` or the `Secret`",
        ]);
    }
    CheckResult::OK
}

/// A default must fit the type, and leaves no room for `None`.
pub const fn default(field: &FieldDecl) -> CheckResult {
    let Some(value) = &field.default else {
        return CheckResult::OK;
    };
    if field.ty.optional {
        return CheckResult::error(&["`", field.name, "` has a default, "])
            .and(&["so it is never `None`; remove the `Option`"]);
    }
    fits(value, &field.ty, field.name)
}

/// `apply_defaults` is for a block of suboptions, and leaves no room for `None`.
pub const fn apply_defaults(field: &FieldDecl) -> CheckResult {
    if field.ty.options.is_none() {
        return CheckResult::error(&[
            "`apply_defaults` needs a field whose type is a `ModuleArgs` struct",
        ]);
    }
    if field.ty.optional {
        return CheckResult::error(&["with `apply_defaults`, `", field.name, "` "])
            .and(&["is never `None`; remove the `Option`"]);
    }
    CheckResult::OK
}

/// `documented_keys` is for a free-form value, in which no key is masked by itself.
pub const fn documented_keys(field: &FieldDecl) -> CheckResult {
    let Some(keys) = field.documented_keys else {
        return CheckResult::OK;
    };
    if !is_free_form(&field.ty) {
        return CheckResult::error(&["`documented_keys` needs a field whose type is "])
            .and(&["`Dict`, `Value` or a list of them"]);
    }
    if !field.is_secret()
        && let Some(key) = secret_option(keys)
    {
        return CheckResult::error(&[
            "`",
            key,
            "` is only documented, so it would not be masked; ",
        ])
        .and(&["make all of `", field.name, "` a `Secret`, "])
        .and(&["or give it the struct as its type"]);
    }
    CheckResult::OK
}

const fn is_free_form(ty: &TypeDecl) -> bool {
    match (ty.kind, ty.item) {
        (Kind::List, Some(item)) => is_free_form(item),
        (Kind::Dict | Kind::Raw, None) => ty.options.is_none(),
        _ => false,
    }
}

/// The name of a secret option at any depth.
const fn secret_option(declared: &StructDecl) -> Option<&'static str> {
    each!(field in declared.fields => {
        if field.is_secret() {
            return Some(field.name);
        }
        if let Some(inner) = field.ty.innermost().options && let Some(name) = secret_option(inner) {
            return Some(name);
        }
        each!(choice in field.ty.choices => {
            if let Some(variant) = choice.options && let Some(name) = secret_option(variant) {
                return Some(name);
            }
        });
    });
    None
}

/// A variant of a `ModuleArgs` enum is there only if it has a value.
pub const fn variant_value(ty: &TypeDecl) -> CheckResult {
    if ty.optional {
        return CheckResult::error(&["a variant always has its value, so remove the `Option`; "])
            .and(&["to make the whole choice optional, put the enum in an `Option`"]);
    }
    CheckResult::OK
}

/// For a default that is written as `Type { .. }`, which must not be a variant with fields.
pub const fn no_variant_with_fields(field: &FieldDecl) -> CheckResult {
    if field.ty.has_variant_options() {
        return CheckResult::error(&[
            "write only the choice here, in quotes, as a playbook would; ",
        ])
        .and(&["the variant's fields can have defaults of their own"]);
    }
    CheckResult::OK
}
