//! The compile-time checks that depend on types, which a macro cannot see.

use super::credential::looks_like_credential;
use super::{
    CheckResult, FieldDecl, FieldPath, Kind, Literal, StructDecl, Suggestion, TypeDecl, same,
};

pub const fn supported_type(field: &FieldDecl) -> CheckResult {
    let mut ty = &field.ty;
    while let Some(item) = ty.item {
        if item.optional {
            return CheckResult::error(&[
                "the items of `",
                field.name,
                "` cannot be optional; remove the inner `Option`",
            ]);
        }
        ty = item;
    }
    CheckResult::OK
}

pub const fn credential_name(field: &FieldDecl, name: &str) -> CheckResult {
    if field.is_secret() || field.no_log.is_some() || !looks_like_credential(name) {
        return CheckResult::OK;
    }
    CheckResult::error(&[
        "`",
        name,
        "` looks like a credential; give it the type `Secret<..>`, ",
    ])
    .and(&["or write `#[arg(no_log = false)]` if it may be logged"])
}

pub const fn no_log(field: &FieldDecl) -> CheckResult {
    if matches!(field.no_log, Some(false)) && field.ty.holds_secret() {
        return CheckResult::error(&[
            "a `Secret` is always masked; remove `no_log = false` or the `Secret`",
        ]);
    }
    CheckResult::OK
}

pub const fn default(field: &FieldDecl) -> CheckResult {
    match &field.default {
        Some(_) if field.ty.optional => CheckResult::error(&[
            "`",
            field.name,
            "` has a default, so it is never `None`; remove the `Option`",
        ]),
        Some(value) => fits(value, &field.ty, field.name),
        None => CheckResult::OK,
    }
}

pub const fn apply_defaults(field: &FieldDecl) -> CheckResult {
    if field.ty.options.is_none() {
        CheckResult::error(&["`apply_defaults` needs a field whose type is a `ModuleArgs` struct"])
    } else if field.ty.optional {
        CheckResult::error(&[
            "with `apply_defaults`, `",
            field.name,
            "` is never `None`; remove the `Option`",
        ])
    } else {
        CheckResult::OK
    }
}

/// Checks the flattened field at `index` against the plain fields and the flattened ones before it.
pub const fn flatten(parent: &StructDecl, index: usize) -> CheckResult {
    let field = &parent.fields[index];
    let (Some(inner), false) = (field.ty.options, field.ty.optional || field.ty.secret) else {
        return CheckResult::error(&[
            "`flatten` needs a field whose type is a `ModuleArgs` struct, with no wrapper",
        ]);
    };
    let mut position = 0;
    each!(other in parent.fields => {
        if (!other.flatten || position < index) && let Some(name) = shared_name(other, inner) {
            return CheckResult::error(&["the option name `", name, "` is used twice: by `", other.ident, "`"])
                .and(&[" and inside the flattened `", field.ident, "`; rename one of them"]);
        }
        position += 1;
    });
    CheckResult::OK
}

const fn shared_name(field: &FieldDecl, other: &StructDecl) -> Option<&'static str> {
    if let Some(inner) = field.flattened() {
        each!(field in inner.fields => {
            if let Some(name) = shared_name(field, other) {
                return Some(name);
            }
        });
        return None;
    }
    each!((alias, _) in field.aliases => {
        if other.option(alias).is_some() {
            return Some(alias);
        }
    });
    if other.option(field.name).is_some() {
        Some(field.name)
    } else {
        None
    }
}

pub const fn flattened_field(parent: &StructDecl, path: FieldPath) -> CheckResult {
    let [outer, rest @ ..] = path else {
        return CheckResult::OK;
    };
    let mut suggestion = Suggestion::new(outer);
    each!(field in parent.fields => {
        match (same(field.ident, outer), field.flattened(), rest) {
            (true, None, []) => return CheckResult::OK,
            (true, Some(inner), [_, ..]) => return flattened_field(inner, rest),
            (true, ..) => {}
            (false, ..) => suggestion.consider(field.ident),
        }
    });
    CheckResult::error(&["the flattened struct has no option `", outer, "`"]).suggesting(suggestion)
}

pub const fn mutually_exclusive(parent: &StructDecl, group: &[FieldPath]) -> CheckResult {
    let mut required = None;
    each!(path in group => {
        if let Some(field) = parent.field(path) && field.is_required() {
            if let Some(first) = required {
                return CheckResult::error(&["`", first, "` and `", field.name, "` are both required, so they cannot "])
                    .and(&["exclude each other; make them `Option`s and add `required_one_of`"]);
            }
            required = Some(field.name);
        }
    });
    CheckResult::OK
}

pub const fn required_if(parent: &StructDecl, key: FieldPath, value: &Literal) -> CheckResult {
    match parent.field(key) {
        Some(field) => fits(value, &field.ty, field.name),
        None => CheckResult::OK,
    }
}

pub const fn any_has_default(parent: &StructDecl, group: &[FieldPath]) -> bool {
    each!(path in group => {
        if let Some(field) = parent.field(path) && field.default.is_some() {
            return true;
        }
    });
    false
}

/// A macro can raise a warning only by using something deprecated.
pub struct RequiredOneOf<const HAS_DEFAULT: bool>;

impl RequiredOneOf<false> {
    pub const fn always_satisfied() {}
}

impl RequiredOneOf<true> {
    #[deprecated = "one of these options has a default, so this `required_one_of` can never fail; \
                    remove the default or the constraint, or write `#[module(allow(always_satisfied))]`"]
    pub const fn always_satisfied() {}
}

const fn fits(value: &Literal, ty: &TypeDecl, name: &str) -> CheckResult {
    let wanted = match (ty.kind, value) {
        (Kind::Raw, _) | (_, Literal::Computed(_)) => return CheckResult::OK,
        (Kind::List, Literal::List(items)) => {
            each!(item in *items => {
                if let Some(ty) = ty.item && fits(item, ty, name).is_error() {
                    return fits(item, ty, name);
                }
            });
            return CheckResult::OK;
        }
        (Kind::Dict, Literal::Dict(entries)) => return entries_fit(entries, ty, name),
        _ if !ty.choices.is_empty() => return among_choices(value, ty, name),
        (Kind::Int | Kind::Bytes | Kind::Bits, Literal::Int(number)) => {
            let (least, most) = ty.range;
            if least <= *number && *number <= most {
                return CheckResult::OK;
            }
            let verdict = CheckResult::error(&["`", name, "` takes an integer from "]);
            return verdict.and_number(least).and(&[" to "]).and_number(most);
        }
        (
            Kind::Str | Kind::Path | Kind::Json | Kind::JsonArg | Kind::Bytes | Kind::Bits,
            Literal::Str(_),
        )
        | (Kind::Bool, Literal::Bool(_))
        | (Kind::Float, Literal::Float(_) | Literal::Int(_)) => return CheckResult::OK,
        (Kind::Str | Kind::Path | Kind::Json | Kind::JsonArg, _) => {
            "a string; put the value in quotes"
        }
        (Kind::Bool, _) => "a boolean; write `true` or `false`",
        (Kind::Int, _) => "an integer; write one without quotes, such as `30`",
        (Kind::Float, _) => "a number; write one without quotes, such as `1.5`",
        (Kind::Bytes | Kind::Bits, _) => "a size; write `1024` or `\"1K\"`",
        (Kind::List, _) => "a list; put the value in square brackets",
        (Kind::Dict, _) => "a mapping; write `{}` or `{\"key\": value}`",
    };
    CheckResult::error(&["`", name, "` takes ", wanted])
}

const fn entries_fit(entries: &[(&str, Literal)], ty: &TypeDecl, name: &str) -> CheckResult {
    each!((key, value) in entries => {
        let verdict = match (ty.item, ty.options) {
            (Some(item), _) => fits(value, item, name),
            (_, Some(options)) => match options.option(key) {
                Some(field) => fits(value, &field.ty, field.name),
                None => CheckResult::error(&["`", name, "` has no suboption `", key, "`"])
                    .suggesting(nearest_option(options, Suggestion::new(key))),
            },
            _ => CheckResult::OK,
        };
        if verdict.is_error() {
            return verdict;
        }
    });
    CheckResult::OK
}

const fn among_choices(value: &Literal, ty: &TypeDecl, name: &str) -> CheckResult {
    each!(choice in ty.choices => {
        match (value, &choice.value) {
            (Literal::Str(given), Literal::Str(allowed)) if same(given, allowed) => return CheckResult::OK,
            (Literal::Int(given), Literal::Int(allowed)) if *given == *allowed => return CheckResult::OK,
            _ => {}
        }
    });
    let mut suggestion = Suggestion::new(if let Literal::Str(given) = value {
        given
    } else {
        ""
    });
    let mut verdict = CheckResult::error(&["`", name, "` takes one of"]);
    let mut separator = ": ";
    each!(choice in ty.choices => {
        verdict = verdict.and(&[separator]);
        separator = ", ";
        if let Literal::Str(allowed) = choice.value {
            verdict = verdict.and(&[allowed]);
            suggestion.consider(allowed);
        } else if let Literal::Int(allowed) = choice.value {
            verdict = verdict.and_number(allowed);
        }
    });
    verdict.suggesting(suggestion)
}

pub(super) const fn nearest_option<'a>(
    options: &StructDecl,
    mut suggestion: Suggestion<'a>,
) -> Suggestion<'a> {
    each!(field in options.fields => {
        match field.flattened() {
            Some(inner) => suggestion = nearest_option(inner, suggestion),
            None => suggestion.consider(field.name),
        }
    });
    suggestion
}
