//! Whether the options that a field brings, by `flatten` or in its variants, can stand among its neighbours.

use super::values::is_same_choice;
use crate::declaration::{CheckResult, FieldDecl, StructDecl, TypeDecl, same};

/// Checks the flattened field at `index`.
pub const fn flatten(parent: &StructDecl, index: usize) -> CheckResult {
    let field = &parent.fields[index];
    match field.ty.options {
        Some(inner) if !field.ty.secret && (inner.is_one_of || !field.ty.optional) => {
            no_clash(parent, index, inner, "inside the flattened")
        }
        _ => CheckResult::error(&[
            "`flatten` needs a field whose type is a `ModuleArgs` struct, with no wrapper",
        ]),
    }
}

/// Checks the fields of the variants, if any, in the type of the field at `index`.
pub const fn variant_options(parent: &StructDecl, index: usize) -> CheckResult {
    let field = &parent.fields[index];
    each!(choice in field.ty.choices => {
        let Some(variant) = choice.options else { continue };
        if let Some(name) = own_name_in(field, variant) {
            return clash(name, field, "in a variant of", field);
        }
        return_if_error!(no_clash(parent, index, variant, "in a variant of"));
    });
    CheckResult::OK
}

/// `brought` are options of the field at `index`, and `place` says where, for the message.
const fn no_clash(
    parent: &StructDecl,
    index: usize,
    brought: &StructDecl,
    place: &str,
) -> CheckResult {
    let mut position = 0;
    each!(other in parent.fields => {
        // A later flattened field reports the clash itself.
        let is_checked_here = position < index || (position > index && !other.flatten);
        if is_checked_here && let Some(name) = any_name_in(other, brought) {
            return clash(name, other, place, &parent.fields[index]);
        }
        position += 1;
    });
    CheckResult::OK
}

const fn clash(name: &str, user: &FieldDecl, place: &str, bringer: &FieldDecl) -> CheckResult {
    CheckResult::error(&["the option name `", name, "` is used twice: "])
        .and(&[
            "by `",
            user.ident,
            "` and ",
            place,
            " `",
            bringer.ident,
            "`",
        ])
        .and(&["; rename one of them"])
}

/// A name that `other` uses, and so does any option that `field` declares.
const fn any_name_in(field: &FieldDecl, other: &StructDecl) -> Option<&'static str> {
    if let Some(inner) = field.flattened() {
        return shared_name(inner, other);
    }
    each!(choice in field.ty.choices => {
        if let Some(variant) = choice.options && let Some(name) = shared_name(variant, other) {
            return Some(name);
        }
    });
    own_name_in(field, other)
}

const fn shared_name(options: &StructDecl, other: &StructDecl) -> Option<&'static str> {
    each!(field in options.fields => {
        if let Some(name) = any_name_in(field, other) {
            return Some(name);
        }
    });
    None
}

/// The field's own name or alias, if `other` uses it too.
const fn own_name_in(field: &FieldDecl, other: &StructDecl) -> Option<&'static str> {
    each!((alias, _) in field.aliases => {
        if other.option(alias).is_some() {
            return Some(alias);
        }
    });
    if other.option(field.name).is_some() {
        return Some(field.name);
    }
    None
}

/// Where two variants of an enum declare the same option, they must agree on it.
pub const fn variants_agree(later: &StructDecl, earlier: &StructDecl) -> CheckResult {
    each!(field in later.fields => {
        if let Some(inner) = field.flattened() {
            return_if_error!(variants_agree(inner, earlier));
            continue;
        }
        if let Some(name) = own_name_in(field, earlier)
            && let Some(twin) = earlier.option(name)
            && !same_option(field, twin)
        {
            return CheckResult::error(&["an earlier variant has the option `", name, "` too; "])
                .and(&["give both the same type and `#[arg(..)]`, or rename one"]);
        }
        each!(choice in field.ty.choices => {
            if let Some(variant) = choice.options {
                return_if_error!(variants_agree(variant, earlier));
            }
        });
    });
    CheckResult::OK
}

/// One variant may need what is optional in another, so `Option` makes no difference.
const fn same_option(left: &FieldDecl, right: &FieldDecl) -> bool {
    same(left.name, right.name)
        && same(left.settings_text, right.settings_text)
        && same_type(&left.ty, &right.ty)
}

const fn same_type(left: &TypeDecl, right: &TypeDecl) -> bool {
    let same_items = match (left.item, right.item) {
        (Some(left), Some(right)) => same_type(left, right),
        (left, right) => left.is_none() && right.is_none(),
    };
    let same_suboptions = match (left.options, right.options) {
        (Some(left), Some(right)) => same_fields(left.fields, right.fields),
        (left, right) => left.is_none() && right.is_none(),
    };
    let same_content = match (left.content, right.content) {
        (Some(left), Some(right)) => same(left.name(), right.name()),
        (left, right) => left.is_none() && right.is_none(),
    };
    same_items
        && same_suboptions
        && same_content
        && same_choices(left, right)
        && same(left.kind.name(), right.kind.name())
        && left.secret == right.secret
        && left.clearable == right.clearable
}

const fn same_fields(left: &[FieldDecl], right: &[FieldDecl]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let mut index = 0;
    while index < left.len() {
        let (first, second) = (&left[index], &right[index]);
        if !same_option(first, second) || first.ty.optional != second.ty.optional {
            return false;
        }
        index += 1;
    }
    true
}

const fn same_choices(left: &TypeDecl, right: &TypeDecl) -> bool {
    if left.choices.len() != right.choices.len() {
        return false;
    }
    let mut index = 0;
    while index < left.choices.len() {
        if !is_same_choice(&left.choices[index].value, &right.choices[index].value) {
            return false;
        }
        index += 1;
    }
    true
}
