//! The checks of a struct of result fields.

use std::collections::HashSet;

use super::require_docs;
use crate::errors::Errors;
use crate::model::output::OutputStruct;

pub fn output(output: &OutputStruct, errors: &Errors) {
    let mut names = HashSet::new();
    for field in &output.fields {
        require_docs(&field.ident, &field.docs, errors);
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
