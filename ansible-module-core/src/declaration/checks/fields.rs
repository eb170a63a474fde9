//! Whether a field's settings suit its type.

use super::values::fits;
use crate::declaration::credential::looks_like_credential;
use crate::declaration::{CheckResult, FieldDecl};

/// Ansible has no optional items in a list or a mapping.
pub const fn supported_type(field: &FieldDecl) -> CheckResult {
    let mut ty = &field.ty;
    while let Some(item) = ty.item {
        if item.optional {
            return CheckResult::error(&["the items of `", field.name, "` "])
                .and(&["cannot be optional; remove the inner `Option`"]);
        }
        ty = item;
    }
    CheckResult::OK
}

/// An option with a name or alias like a credential's must say whether it is secret.
pub const fn credential_name(field: &FieldDecl, name: &str) -> CheckResult {
    if field.is_secret() || field.no_log.is_some() || !looks_like_credential(name) {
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
