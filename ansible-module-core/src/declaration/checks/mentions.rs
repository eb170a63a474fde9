//! Whether `O(..)` markup names an option.

use crate::declaration::const_text::split_at_dot;
use crate::declaration::{CheckResult, FieldDecl, ReturnDecl, StructDecl, Suggestion};

/// Checks the dotted option name in `O(..)` markup.
pub const fn mention(options: &StructDecl, path: &str) -> CheckResult {
    let (name, rest) = match split_at_dot(path) {
        Some((name, rest)) => (name, Some(rest)),
        None => (path, None),
    };
    let Some(field) = options.option(name) else {
        return CheckResult::error(&["the documentation's `O(..)` markup names "])
            .and(&["`", name, "`, which is no option"])
            .suggesting(Suggestion::among_options(name, options));
    };
    match (rest, field.documented_options()) {
        (None, _) => CheckResult::OK,
        (Some(rest), Some(suboptions)) => mention(suboptions, rest),
        (Some(rest), None) => mention(&StructDecl::BLANK, rest),
    }
}

/// Checks the markup in the type of a `field` that `module` has at `level`.
pub const fn nested_mentions(
    module: &StructDecl,
    level: &StructDecl,
    field: &FieldDecl,
) -> CheckResult {
    let ty = field.ty.innermost();
    each!(choice in ty.choices => {
        return_if_error!(all_known(module, level, choice.mentions));
        if let Some(variant) = choice.options {
            return_if_error!(all_known(module, level, variant.mentions));
            each!(inner_field in variant.fields => {
                return_if_error!(nested_mentions(module, level, inner_field));
            });
        }
    });
    if let Some(inner) = field.documented_options() {
        return_if_error!(all_known(module, inner, inner.mentions));
        each!(inner_field in inner.fields => {
            return_if_error!(nested_mentions(module, inner, inner_field));
        });
    }
    CheckResult::OK
}

/// Checks the markup in what `module` returns.
pub const fn returned_mentions(module: &StructDecl, returned: &ReturnDecl) -> CheckResult {
    each!(field in returned.fields => {
        return_if_error!(all_known(module, module, field.mentions));
        return_if_error!(returned_mentions(module, &field.ty));
    });
    if let Some(properties) = returned.properties {
        return_if_error!(all_known(module, module, properties.mentions));
    }
    match returned.item {
        Some(item) => returned_mentions(module, item),
        None => CheckResult::OK,
    }
}

/// Each path must name an option of the `level`, or else of the `module`.
const fn all_known(module: &StructDecl, level: &StructDecl, paths: &[&str]) -> CheckResult {
    each!(path in paths => {
        if mention(level, path).is_error() {
            return_if_error!(mention(module, path));
        }
    });
    CheckResult::OK
}
