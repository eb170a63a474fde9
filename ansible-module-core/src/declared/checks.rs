//! The compile-time checks of a declaration that depend on its types.

use super::declaration::{Declaration, Declared, KeyOf};
use crate::declaration::{CheckResult, StructDecl, checks, same};
use crate::resource::Key;
use crate::resource::key::KeyShape;

/// Checks the key, and that no two options of a module have one name.
pub const fn check_declaration<D: Declaration>() -> CheckResult {
    let resource = D::RESOURCE;
    match KeyOf::<D>::SHAPE {
        KeyShape::Tuple => {
            return CheckResult::error(&["a tuple gives a key's options no names; "])
                .and(&["make the key a struct that derives `ModuleArgs`"]);
        }
        KeyShape::Empty if resource.many.name.is_some() || resource.renames => {
            return CheckResult::error(&["the key is `()`, so there is only one object; "])
                .and(&["remove `many` and `renames`"]);
        }
        KeyShape::Empty | KeyShape::Option(_) => {}
    }
    each!(module in D::MODULES => {
        return_if_error!(distinct_names(module.decl.declared));
    });
    CheckResult::OK
}

const fn distinct_names(declared: &StructDecl) -> CheckResult {
    let mut index = 0;
    each!(field in declared.fields => {
        if field.flatten {
            return_if_error!(checks::flatten(declared, index));
        }
        if let Some(inner) = field.ty.innermost().options {
            return_if_error!(distinct_names(inner));
        }
        index += 1;
    });
    CheckResult::OK
}

/// What a property refers to must have an id.
pub const fn check_target<T: Declared>(type_name: &str) -> CheckResult {
    each!(field in T::DECL.fields => {
        if same(field.name, "id") && field.property.computed {
            return CheckResult::OK;
        }
    });
    CheckResult::error(&["`", type_name, "` has no id to refer to; "])
        .and(&["give it a property `id` with `#[property(computed)]`"])
}
