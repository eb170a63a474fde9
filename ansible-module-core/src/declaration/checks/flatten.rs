//! Whether a flattened field's options can stand among its neighbours.

use crate::declaration::{CheckResult, FieldDecl, StructDecl};

/// Checks the flattened field at `index` against the plain fields and the flattened ones before it.
pub const fn flatten(parent: &StructDecl, index: usize) -> CheckResult {
    let field = &parent.fields[index];
    let inner = match field.ty.options {
        Some(inner) if !field.ty.optional && !field.ty.secret => inner,
        _ => {
            return CheckResult::error(&[
                "`flatten` needs a field whose type is a `ModuleArgs` struct, with no wrapper",
            ]);
        }
    };
    let mut position = 0;
    each!(other in parent.fields => {
        // A later flattened field reports the clash itself.
        let is_checked_here = !other.flatten || position < index;
        if is_checked_here && let Some(name) = shared_name(other, inner) {
            return CheckResult::error(&["the option name `", name, "` is used twice: "])
                .and(&["by `", other.ident, "` and inside the flattened `", field.ident, "`"])
                .and(&["; rename one of them"]);
        }
        position += 1;
    });
    CheckResult::OK
}

/// A name or alias that both `field` and `other` use.
const fn shared_name(field: &FieldDecl, other: &StructDecl) -> Option<&'static str> {
    if let Some(inner) = field.flattened() {
        each!(inner_field in inner.fields => {
            if let Some(name) = shared_name(inner_field, other) {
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
        return Some(field.name);
    }
    None
}
