//! Whether a field can be a property of a resource.

use super::values::fits;
use crate::declaration::{
    Changeable, CheckResult, FieldDecl, Kind, PropertyDecl, StructDecl, TypeDecl, same,
};

/// Checks a field of a struct that derives `Properties`.
pub const fn property(field: &FieldDecl) -> CheckResult {
    if let Some(inner) = field.flattened() {
        return block(inner, field.ident);
    }
    let name = field.name;
    if !field.ty.optional {
        return CheckResult::error(&[
            "a task that leaves `",
            name,
            "` out must leave it as it is; ",
        ])
        .and(&["make it an `Option` with no default, and add "])
        .and(&["`#[property(required_to_create)]` if a new resource needs it"]);
    }
    if field.property.write_only && !field.is_secret() {
        return CheckResult::error(&["a write-only property is a secret; "]).and(&[
            "give `",
            name,
            "` the type `Option<Secret<..>>`",
        ]);
    }
    return_if_error!(comparable(field));
    match field.ty.innermost().options {
        Some(inner) => {
            return_if_error!(all_compared(inner));
            if is_in_list(&field.ty) {
                list_item(inner)
            } else {
                block(inner, name)
            }
        }
        None => CheckResult::OK,
    }
}

const fn comparable(field: &FieldDecl) -> CheckResult {
    let innermost = field.ty.innermost();
    if innermost.content.is_some() || innermost.has_variant_options() {
        return CheckResult::error(&[
            "`",
            field.name,
            "` cannot be compared with what a server has; ",
        ])
        .and(&["make it an option of the module, and fill a plain property from it"]);
    }
    CheckResult::OK
}

/// A list is replaced whole, so its items may have required fields, and no rules of their own.
const fn list_item(item: &StructDecl) -> CheckResult {
    each!(field in item.fields => {
        return_if_error!(comparable(field));
        let is_fixed = !matches!(field.property.changes, Changeable::Always);
        if is_fixed || field.property.required_to_create {
            return CheckResult::error(&["`", field.name, "` is inside a list, which is replaced whole; "])
                .and(&["put `fixed` or `required_to_create` on the list itself"]);
        }
        if let Some(deeper) = field.ty.innermost().options {
            return_if_error!(list_item(deeper));
        }
    });
    CheckResult::OK
}

/// The fields of a flattened struct, or of a block that is merged, are properties too.
const fn block(inner: &StructDecl, owner: &str) -> CheckResult {
    if inner.has_validate {
        return CheckResult::error(&["`", owner, "` also holds partial changes, "])
            .and(&["which its `validate` would reject; put that check on the module's struct"]);
    }
    if inner.is_one_of {
        return CheckResult::error(&["`", owner, "` is an enum, which cannot be merged; "])
            .and(&["use a struct of `Option`s with `mutually_exclusive`"]);
    }
    each!(field in inner.fields => {
        return_if_error!(property(field));
    });
    CheckResult::OK
}

const fn all_compared(inner: &StructDecl) -> CheckResult {
    each!(field in inner.fields => {
        if !field.property.is_compared() || field.property.is_reference {
            let kind = match &field.property {
                PropertyDecl { write_only: true, .. } => "write-only",
                PropertyDecl { create_only: true, .. } => "`create_only`",
                PropertyDecl { computed: true, .. } => "`computed`",
                _ => "a reference",
            };
            return CheckResult::error(&["`", field.name, "` is ", kind, ", "])
                .and(&["so it cannot be a suboption; move it to the top, or flatten its struct"]);
        }
        if let Some(deeper) = field.ty.innermost().options {
            return_if_error!(all_compared(deeper));
        }
    });
    CheckResult::OK
}

const fn is_in_list(ty: &TypeDecl) -> bool {
    match ty.item {
        Some(item) => matches!(ty.kind, Kind::List) || is_in_list(item),
        None => false,
    }
}

/// `exact` is for a mapping of values or of lists, and for a list of structs.
pub const fn exact(field: &FieldDecl) -> CheckResult {
    let merges_blocks = field.ty.innermost().options.is_some() && !is_in_list(&field.ty);
    let is_mapping = matches!(field.ty.kind, Kind::Dict) && !merges_blocks;
    if !is_mapping && item_struct(&field.ty).is_none() {
        return CheckResult::error(&["`exact` is for a `Dict`, a map of values or lists, "])
            .and(&["or a list of structs; remove it from `", field.name, "`"]);
    }
    CheckResult::OK
}

/// The struct that a list or a set has as its items.
const fn item_struct(ty: &TypeDecl) -> Option<&'static StructDecl> {
    match (ty.kind, ty.item) {
        (Kind::List, Some(item)) => item.options,
        _ => None,
    }
}

/// The option's name for a field of a list's items. An unknown one stays as it is, for [`item_key`] to report.
pub const fn name_in_item(list: &TypeDecl, ident: &'static str) -> &'static str {
    if let Some(item) = item_struct(list)
        && let Some(field) = item.field(&[ident])
    {
        return field.name;
    }
    ident
}

/// `item_key` must name a single value that every item has.
pub const fn item_key(field: &FieldDecl) -> CheckResult {
    let Some(key) = field.property.item_key else {
        return CheckResult::OK;
    };
    let Some(item) = item_struct(&field.ty) else {
        return CheckResult::error(&[
            "`item_key` is for a list or a set of structs; remove it from `",
        ])
        .and(&[field.name, "`"]);
    };
    match item.option(key) {
        None => CheckResult::error(&["the items of `", field.name, "` have no field `", key, "`"]),
        Some(found) if found.ty.optional || matches!(found.ty.kind, Kind::List | Kind::Dict) => {
            CheckResult::error(&["`", key, "` cannot tell the items apart; "])
                .and(&["make it a single value, and no `Option`"])
        }
        Some(_) => CheckResult::OK,
    }
}

/// A reference is a name, or a list of names.
pub const fn reference(field: &FieldDecl) -> CheckResult {
    let name = match (field.ty.kind, field.ty.item) {
        (Kind::List, Some(item)) => item,
        _ => &field.ty,
    };
    if !matches!(name.kind, Kind::Str) || !name.choices.is_empty() || field.is_secret() {
        return CheckResult::error(&["a task gives a reference by name; make `", field.name])
            .and(&["` an `Option` of a `String`, or of a set or a list of them"]);
    }
    CheckResult::OK
}

/// The value of `if_missing` must fit the type.
pub const fn if_missing(field: &FieldDecl) -> CheckResult {
    match &field.property.if_missing {
        Some(value) => fits(value, &field.ty, field.name),
        None => CheckResult::OK,
    }
}

/// The function of `#[property(compare = ..)]` must take the property's single values.
pub const fn comparison(field: &FieldDecl, compared: &TypeDecl) -> CheckResult {
    let single = field.ty.innermost();
    if single.options.is_some() || matches!(single.kind, Kind::Dict) {
        return CheckResult::error(&["`compare` is for single values; put it on a field inside `"])
            .and(&[field.name, "`"]);
    }
    if !same(single.kind.name(), compared.kind.name()) {
        return CheckResult::error(&[
            "this function compares values of type ",
            compared.kind.name(),
        ])
        .and(&[", but `", field.name, "` holds ", single.kind.name()])
        .and(&["; write `fn(&T, &T) -> bool` for the type of one value, or of one item"]);
    }
    CheckResult::OK
}
