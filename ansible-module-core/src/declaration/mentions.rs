//! The compile-time check that `O(..)` markup names an option.

use super::checks::nearest_option;
use super::{CheckResult, FieldDecl, ReturnDecl, StructDecl, Suggestion};

/// Checks the dotted option name in `O(..)` markup.
pub const fn mention(options: &StructDecl, path: &str) -> CheckResult {
    let mut length = 0;
    while length < path.len() && path.as_bytes()[length] != b'.' {
        length += 1;
    }
    let (name, rest) = path.split_at(length);
    match options.option(name) {
        Some(_) if rest.is_empty() => CheckResult::OK,
        Some(field) => match field.ty.innermost().options {
            Some(inner) => mention(inner, rest.split_at(1).1),
            None => mention(&StructDecl::BLANK, rest.split_at(1).1),
        },
        None => CheckResult::error(&[
            "the documentation's `O(..)` markup names `",
            name,
            "`, which is no option",
        ])
        .suggesting(nearest_option(options, Suggestion::new(name))),
    }
}

/// Checks the markup in a type that `module` uses at `level`, where a name may be the level's or the module's.
pub const fn nested_mentions(
    module: &StructDecl,
    level: &StructDecl,
    field: &FieldDecl,
) -> CheckResult {
    let ty = field.ty.innermost();
    each!(choice in ty.choices => {
        if let Some(verdict) = unknown_mention(module, level, choice.mentions) {
            return verdict;
        }
    });
    let Some(inner) = ty.options else {
        return CheckResult::OK;
    };
    if let Some(verdict) = unknown_mention(module, inner, inner.mentions) {
        return verdict;
    }
    each!(field in inner.fields => {
        let verdict = nested_mentions(module, inner, field);
        if verdict.is_error() {
            return verdict;
        }
    });
    CheckResult::OK
}

/// Checks the markup in what `module` returns.
pub const fn returned_mentions(module: &StructDecl, returned: &ReturnDecl) -> CheckResult {
    each!(field in returned.fields => {
        if let Some(verdict) = unknown_mention(module, module, field.mentions) {
            return verdict;
        }
        let verdict = returned_mentions(module, &field.ty);
        if verdict.is_error() {
            return verdict;
        }
    });
    match returned.item {
        Some(item) => returned_mentions(module, item),
        None => CheckResult::OK,
    }
}

const fn unknown_mention(
    module: &StructDecl,
    level: &StructDecl,
    paths: &[&str],
) -> Option<CheckResult> {
    each!(path in paths => {
        if mention(level, path).is_error() && mention(module, path).is_error() {
            return Some(mention(module, path));
        }
    });
    None
}
