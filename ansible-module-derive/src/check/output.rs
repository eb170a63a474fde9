//! The checks of a struct of result fields.

use std::collections::HashSet;

use super::require_docs;
use crate::errors::Errors;
use crate::model::output::OutputStruct;

pub fn output(output: &OutputStruct, errors: &Errors) {
    let mut names = HashSet::new();
    for field in &output.fields {
        if field.flatten.is_some() {
            continue;
        }
        require_docs(&field.ident, &field.docs, errors);
        if let Some(facts) = &field.facts
            && output.nested.is_some()
        {
            errors.at(
                facts,
                "facts stand at the top of a result; remove `facts`, or `nested` from the struct",
            );
        }
        let name = field.name.value();
        if !names.insert(name.clone()) {
            errors.at(
                &field.name,
                format!("two fields are returned as `{name}`; rename one"),
            );
        } else if name == "__ansible_type" {
            errors.at(
                &field.name,
                "Ansible reserves `__ansible_type` at every depth; choose another name",
            );
        }
    }
}
