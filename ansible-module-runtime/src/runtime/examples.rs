//! Checking the tasks in `EXAMPLES`, for `cargo ansible build`.

use super::registry::{Entry, Registry};
use crate::spec::Spec;
use crate::spec::declaration::{StructDecl, TypeDecl};
use crate::validate::{Rules, is_template, validate};
use crate::{Dict, Value};

/// For each `{name, args}`, the error or null.
pub fn check(registry: &Registry, tasks: &Value) -> Value {
    let check = |task: &Value| {
        let plugin = registry
            .plugins()
            .find(|plugin| plugin.is_task() && task["name"].as_str() == Some(plugin.name()))?;
        check_example(plugin, task["args"].as_dict()?.clone())
    };
    tasks.items().iter().map(check).collect()
}

fn check_example(plugin: &Entry, params: Dict) -> Option<String> {
    let spec = Spec::from(plugin.declared);
    let validated = validate(
        &spec,
        params,
        Rules {
            name: plugin.name(),
            ..Rules::EXAMPLE
        },
    );
    let params = Value::Dict(validated.params);
    let complete =
        !spec.any(|option| option.has_fallback() && option.required) && !has_template(&params);
    validated.error.or_else(|| {
        if complete {
            (plugin.refuses)(params)
        } else {
            refused_option(plugin.declared, &params)
        }
    })
}

/// Where the whole struct cannot be built, each option that is known still meets its Rust type.
fn refused_option(declared: &StructDecl, params: &Value) -> Option<String> {
    declared.fields.iter().find_map(|field| {
        let value = if field.flatten {
            params
        } else {
            &params[field.name]
        };
        match field.ty.innermost().options {
            Some(inner) => refused_block(&field.ty, inner, value),
            None if value.is_null() || has_template(value) => None,
            None => (field.refuses)(value.clone())
                .map(|problem| format!("argument '{}': {problem}", field.name)),
        }
    })
}

fn refused_block(ty: &TypeDecl, block: &StructDecl, value: &Value) -> Option<String> {
    match (ty.item, value) {
        (Some(item), Value::Dict(entries)) => entries
            .iter()
            .find_map(|(_, value)| refused_block(item, block, value)),
        (Some(item), _) => value
            .items()
            .iter()
            .find_map(|value| refused_block(item, block, value)),
        (None, _) => refused_option(block, value),
    }
}

fn has_template(value: &Value) -> bool {
    let mut found = false;
    value.for_each_scalar(&mut |scalar| found |= is_template(scalar));
    found
}
