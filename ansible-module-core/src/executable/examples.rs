//! Checking the tasks in `EXAMPLES`, for `cargo ansible build`.

use super::registry::Registry;
use crate::declaration::{StructDecl, TypeDecl};
use crate::plugin::Plugin;
use crate::spec::Spec;
use crate::validate::{Rules, is_template, validate};
use crate::{Dict, Value};

/// For each `{name, args}`, the error or null.
pub fn check(registry: &Registry, tasks: &[Value]) -> Value {
    tasks
        .iter()
        .map(|task| task_error(registry, task))
        .collect()
}

fn task_error(registry: &Registry, task: &Value) -> Option<String> {
    let name = task["name"].as_str()?;
    let plugin = registry
        .plugins
        .iter()
        .find(|plugin| plugin.decl.kind.is_task() && plugin.decl.name() == name)?;
    arguments_error(plugin, task["args"].as_dict()?.clone())
}

fn arguments_error(plugin: &Plugin, params: Dict) -> Option<String> {
    let spec = Spec::from(plugin.decl.declared);
    let rules = Rules {
        name: plugin.decl.name(),
        ..Rules::EXAMPLE
    };
    let validated = validate(&spec, params, rules);
    if validated.error.is_some() {
        return validated.error;
    }
    let params = Value::Dict(validated.params);
    let relies_on_fallback = spec.any(|option| option.has_fallback() && option.required);
    if relies_on_fallback || has_template(&params) {
        // Some values are unknown, so the whole struct cannot be built.
        first_option_error(plugin.decl.declared, &params)
    } else {
        (plugin.conversion_error)(params)
    }
}

/// Converts each option whose value is known to its Rust type.
fn first_option_error(declared: &StructDecl, params: &Value) -> Option<String> {
    declared.fields.iter().find_map(|field| {
        if field.ty.has_variant_options() {
            return field
                .variants()
                .find_map(|variant| first_option_error(variant, params));
        }
        let value = if field.flatten {
            params
        } else {
            &params[field.name]
        };
        if let Some(block) = field.ty.innermost().options {
            return first_block_error(&field.ty, block, value);
        }
        if value.is_null() || has_template(value) {
            return None;
        }
        let problem = (field.round_trip)(value.clone()).err()?;
        Some(format!("argument '{}': {problem}", field.name))
    })
}

/// `ty` is a block of suboptions, or lists and mappings around one.
fn first_block_error(ty: &TypeDecl, block: &StructDecl, value: &Value) -> Option<String> {
    let Some(item_type) = ty.item else {
        return first_option_error(block, value);
    };
    let item_error = |item| first_block_error(item_type, block, item);
    match value {
        Value::Dict(entries) => entries.iter().find_map(|(_, item)| item_error(item)),
        other => other.items().iter().find_map(item_error),
    }
}

fn has_template(value: &Value) -> bool {
    let mut found = false;
    value.for_each_scalar(&mut |scalar| found |= is_template(scalar));
    found
}
