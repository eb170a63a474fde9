//! The compile-time checks that depend on types, which a macro cannot see.

use super::Kind;
use super::credential::looks_like_credential;
use super::declaration::{FieldDecl, FieldPath, Literal, StructDecl, TypeDecl, same};
use super::verdict::{Suggestion, Verdict};

pub const fn supported_type(field: &FieldDecl) -> Verdict {
    let mut ty = &field.ty;
    while let Some(item) = ty.item {
        if item.optional {
            return Verdict::mistake(&[
                "the items of `",
                field.name,
                "` cannot be optional; remove the inner `Option`",
            ]);
        }
        ty = item;
    }
    Verdict::FINE
}

pub const fn credential_name(field: &FieldDecl, name: &str) -> Verdict {
    if field.is_secret() || field.no_log.is_some() || !looks_like_credential(name) {
        return Verdict::FINE;
    }
    Verdict::mistake(&[
        "`",
        name,
        "` looks like a credential; give it the type `Secret<..>`, ",
    ])
    .and(&["or write `#[arg(no_log = false)]` if it may be logged"])
}

pub const fn no_log(field: &FieldDecl) -> Verdict {
    if matches!(field.no_log, Some(false)) && field.ty.holds_secret() {
        return Verdict::mistake(&[
            "a `Secret` is always masked; remove `no_log = false` or the `Secret`",
        ]);
    }
    Verdict::FINE
}

pub const fn default(field: &FieldDecl) -> Verdict {
    match &field.default {
        Some(_) if field.ty.optional => Verdict::mistake(&[
            "`",
            field.name,
            "` has a default, so it is never `None`; remove the `Option`",
        ]),
        Some(value) => fits(value, &field.ty, field.name),
        None => Verdict::FINE,
    }
}

pub const fn apply_defaults(field: &FieldDecl) -> Verdict {
    if field.ty.options.is_none() {
        Verdict::mistake(&["`apply_defaults` needs a field whose type is a `ModuleArgs` struct"])
    } else if field.ty.optional {
        Verdict::mistake(&[
            "with `apply_defaults`, `",
            field.name,
            "` is never `None`; remove the `Option`",
        ])
    } else {
        Verdict::FINE
    }
}

/// Checks the flattened field at `index` against the plain fields and the flattened ones before it.
pub const fn flatten(parent: &StructDecl, index: usize) -> Verdict {
    let field = &parent.fields[index];
    let (Some(inner), false) = (field.ty.options, field.ty.optional || field.ty.secret) else {
        return Verdict::mistake(&[
            "`flatten` needs a field whose type is a `ModuleArgs` struct, with no wrapper",
        ]);
    };
    let mut position = 0;
    each!(other in parent.fields => {
        if (!other.flatten || position < index) && let Some(name) = shared_name(other, inner) {
            return Verdict::mistake(&["the option name `", name, "` is used twice: by `", other.ident, "`"])
                .and(&[" and inside the flattened `", field.ident, "`; rename one of them"]);
        }
        position += 1;
    });
    Verdict::FINE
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

pub const fn flattened_field(parent: &StructDecl, path: FieldPath) -> Verdict {
    let [outer, rest @ ..] = path else {
        return Verdict::FINE;
    };
    let mut suggestion = Suggestion::new(outer);
    each!(field in parent.fields => {
        match (same(field.ident, outer), field.flattened(), rest) {
            (true, None, []) => return Verdict::FINE,
            (true, Some(inner), [_, ..]) => return flattened_field(inner, rest),
            (true, ..) => {}
            (false, ..) => suggestion.consider(field.ident),
        }
    });
    Verdict::mistake(&["the flattened struct has no option `", outer, "`"]).suggesting(suggestion)
}

pub const fn mutually_exclusive(parent: &StructDecl, group: &[FieldPath]) -> Verdict {
    let mut required = None;
    each!(path in group => {
        if let Some(field) = parent.field(path) && field.is_required() {
            if let Some(first) = required {
                return Verdict::mistake(&["`", first, "` and `", field.name, "` are both required, so they cannot "])
                    .and(&["exclude each other; make them `Option`s and add `required_one_of`"]);
            }
            required = Some(field.name);
        }
    });
    Verdict::FINE
}

pub const fn required_if(parent: &StructDecl, key: FieldPath, value: &Literal) -> Verdict {
    match parent.field(key) {
        Some(field) => fits(value, &field.ty, field.name),
        None => Verdict::FINE,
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

const fn fits(value: &Literal, ty: &TypeDecl, name: &str) -> Verdict {
    let wanted = match (ty.kind, value) {
        (Kind::Raw, _) | (_, Literal::Computed(_)) => return Verdict::FINE,
        (Kind::List, Literal::List(items)) => {
            each!(item in *items => {
                if let Some(ty) = ty.item && fits(item, ty, name).is_mistake() {
                    return fits(item, ty, name);
                }
            });
            return Verdict::FINE;
        }
        (Kind::Dict, Literal::Dict(entries)) => return entries_fit(entries, ty, name),
        _ if !ty.choices.is_empty() => return among_choices(value, ty, name),
        (Kind::Int | Kind::Bytes | Kind::Bits, Literal::Int(number)) => {
            let (least, most) = ty.range;
            if least <= *number && *number <= most {
                return Verdict::FINE;
            }
            let verdict = Verdict::mistake(&["`", name, "` takes an integer from "]);
            return verdict.and_number(least).and(&[" to "]).and_number(most);
        }
        (
            Kind::Str | Kind::Path | Kind::Json | Kind::JsonArg | Kind::Bytes | Kind::Bits,
            Literal::Str(_),
        )
        | (Kind::Bool, Literal::Bool(_))
        | (Kind::Float, Literal::Float(_) | Literal::Int(_)) => return Verdict::FINE,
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
    Verdict::mistake(&["`", name, "` takes ", wanted])
}

const fn entries_fit(entries: &[(&str, Literal)], ty: &TypeDecl, name: &str) -> Verdict {
    each!((key, value) in entries => {
        let verdict = match (ty.item, ty.options) {
            (Some(item), _) => fits(value, item, name),
            (_, Some(options)) => match options.option(key) {
                Some(field) => fits(value, &field.ty, field.name),
                None => Verdict::mistake(&["`", name, "` has no suboption `", key, "`"])
                    .suggesting(nearest_option(options, Suggestion::new(key))),
            },
            _ => Verdict::FINE,
        };
        if verdict.is_mistake() {
            return verdict;
        }
    });
    Verdict::FINE
}

const fn among_choices(value: &Literal, ty: &TypeDecl, name: &str) -> Verdict {
    each!(choice in ty.choices => {
        match (value, &choice.value) {
            (Literal::Str(given), Literal::Str(allowed)) if same(given, allowed) => return Verdict::FINE,
            (Literal::Int(given), Literal::Int(allowed)) if *given == *allowed => return Verdict::FINE,
            _ => {}
        }
    });
    let mut suggestion = Suggestion::new(if let Literal::Str(given) = value {
        given
    } else {
        ""
    });
    let mut verdict = Verdict::mistake(&["`", name, "` takes one of"]);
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
