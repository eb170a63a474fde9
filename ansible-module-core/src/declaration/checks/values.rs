//! Whether a literal in an attribute fits an option's type.

use crate::declaration::{CheckResult, Kind, Literal, Suggestion, TypeDecl, same};

/// `name` is the option's, for the message.
pub const fn fits(value: &Literal, ty: &TypeDecl, name: &str) -> CheckResult {
    match (ty.kind, value) {
        (_, Literal::Null | Literal::Bool(_) | Literal::List(_) | Literal::Dict(_))
            if ty.is_duration =>
        {
            CheckResult::error(&["`", name, "` takes a duration; write `90` or `\"1h30m\"`"])
        }
        (Kind::Raw, _) | (_, Literal::Computed(_)) => CheckResult::OK,
        (_, Literal::Str(text)) if ty.clearable && text.is_empty() => CheckResult::OK,
        (Kind::List, Literal::List(items)) => items_fit(items, ty, name),
        (Kind::Dict, Literal::Dict(entries)) => entries_fit(entries, ty, name),
        _ if !ty.choices.is_empty() => among_choices(value, ty, name),
        (Kind::Int | Kind::Bytes | Kind::Bits, Literal::Int(number)) => in_range(*number, ty, name),
        (Kind::Str | Kind::Path | Kind::Json | Kind::JsonArg, Literal::Str(_))
        | (Kind::Bytes | Kind::Bits, Literal::Str(_))
        | (Kind::Bool, Literal::Bool(_))
        | (Kind::Float, Literal::Float(_) | Literal::Int(_)) => CheckResult::OK,
        (kind, _) => CheckResult::error(&["`", name, "` takes ", what_to_write(kind)]),
    }
}

const fn what_to_write(kind: Kind) -> &'static str {
    match kind {
        Kind::Str | Kind::Path | Kind::Json | Kind::JsonArg => "a string; put the value in quotes",
        Kind::Bool => "a boolean; write `true` or `false`",
        Kind::Int => "an integer; write one without quotes, such as `30`",
        Kind::Float => "a number; write one without quotes, such as `1.5`",
        Kind::Bytes | Kind::Bits => "a size; write `1024` or `\"1K\"`",
        Kind::List => "a list; put the value in square brackets",
        Kind::Dict => "a mapping; write `{}` or `{\"key\": value}`",
        Kind::Raw => "anything",
    }
}

const fn in_range(number: i128, ty: &TypeDecl, name: &str) -> CheckResult {
    let (least, most) = ty.range;
    if least <= number && number <= most {
        return CheckResult::OK;
    }
    CheckResult::error(&["`", name, "` takes an integer from "])
        .and_number(least)
        .and(&[" to "])
        .and_number(most)
}

const fn items_fit(items: &[Literal], ty: &TypeDecl, name: &str) -> CheckResult {
    if let Some(item_type) = ty.item {
        each!(item in items => {
            return_if_error!(fits(item, item_type, name));
        });
    }
    CheckResult::OK
}

const fn entries_fit(entries: &[(&str, Literal)], ty: &TypeDecl, name: &str) -> CheckResult {
    each!((key, value) in entries => {
        if let Some(item_type) = ty.item {
            return_if_error!(fits(value, item_type, name));
        } else if let Some(options) = ty.options {
            let Some(field) = options.option(key) else {
                return CheckResult::error(&["`", name, "` has no suboption `", key, "`"])
                    .suggesting(Suggestion::among_options(key, options));
            };
            return_if_error!(fits(value, &field.ty, field.name));
        }
    });
    CheckResult::OK
}

const fn among_choices(value: &Literal, ty: &TypeDecl, name: &str) -> CheckResult {
    each!(choice in ty.choices => {
        if is_same_choice(value, &choice.value) {
            return CheckResult::OK;
        }
    });

    let mut suggestion = match value {
        Literal::Str(given) => Suggestion::new(given),
        _ => Suggestion::new(""),
    };
    let mut error = CheckResult::error(&["`", name, "` takes one of"]);
    let mut separator = ": ";
    each!(choice in ty.choices => {
        error = error.and(&[separator]);
        separator = ", ";
        if let Literal::Str(allowed) = choice.value {
            error = error.and(&[allowed]);
            suggestion.consider(allowed);
        } else if let Literal::Int(allowed) = choice.value {
            error = error.and_number(allowed);
        }
    });
    error.suggesting(suggestion)
}

pub const fn is_same_choice(left: &Literal, right: &Literal) -> bool {
    match (left, right) {
        (Literal::Str(left), Literal::Str(right)) => same(left, right),
        (Literal::Int(left), Literal::Int(right)) => *left == *right,
        _ => false,
    }
}
