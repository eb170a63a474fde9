//! Whether a constraint suits the options that it names.

use super::values::fits;
use crate::declaration::{CheckResult, FieldPath, Literal, StructDecl, Suggestion, same};

/// A path such as `shared.field` must lead through flattened structs to an option.
pub const fn flattened_field(parent: &StructDecl, path: FieldPath) -> CheckResult {
    let [first, rest @ ..] = path else {
        return CheckResult::OK;
    };
    let mut suggestion = Suggestion::new(first);
    each!(field in parent.fields => {
        if !same(field.ident, first) {
            suggestion.consider(field.ident);
            continue;
        }
        match field.flattened() {
            None if rest.is_empty() => return CheckResult::OK,
            Some(inner) if !rest.is_empty() => return flattened_field(inner, rest),
            _ => {}
        }
    });
    CheckResult::error(&["the flattened struct has no option `", first, "`"]).suggesting(suggestion)
}

/// No task could satisfy a group with two required options.
pub const fn mutually_exclusive(parent: &StructDecl, group: &[FieldPath]) -> CheckResult {
    let mut first_required = None;
    each!(path in group => {
        if let Some(field) = parent.field(path) && field.is_required() {
            if let Some(first) = first_required {
                return CheckResult::error(&["`", first, "` and `", field.name, "` "])
                    .and(&["are both required, so they cannot exclude each other; "])
                    .and(&["make them `Option`s and add `required_one_of`"]);
            }
            first_required = Some(field.name);
        }
    });
    CheckResult::OK
}

/// The value of a `required_if` must be one that its key can have.
pub const fn required_if(parent: &StructDecl, key: FieldPath, value: &Literal) -> CheckResult {
    match parent.field(key) {
        Some(field) => fits(value, &field.ty, field.name),
        None => CheckResult::OK,
    }
}

/// Whether a default always satisfies a `required_one_of` over this group.
pub const fn any_has_default(parent: &StructDecl, group: &[FieldPath]) -> bool {
    each!(path in group => {
        if let Some(field) = parent.field(path) && field.default.is_some() {
            return true;
        }
    });
    false
}
