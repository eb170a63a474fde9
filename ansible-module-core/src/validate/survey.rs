//! Passes over a tree of arguments that change nothing: for secrets, deprecations and malformed blocks.

use super::innermost::innermost;
use super::{Mode, mapping_text};
use crate::declaration::Kind;
use crate::mask::{HIDDEN, Secrets};
use crate::spec::{OptionSpec, Removal, Spec};
use crate::value::python;
use crate::{Dict, Value};

/// Collects under every name of an option, and carries on past anything malformed.
pub fn collect_secrets(spec: &Spec, params: &Dict, secrets: &mut Secrets) {
    for option in spec.options.iter().filter(|option| option.holds_secret()) {
        for value in option.names().filter_map(|name| params.get(name)) {
            if option.is_secret() {
                secrets.add(value);
            }
            if let Some(sub) = &option.suboptions {
                collect_from_blocks(sub, value, &option.kinds, secrets);
            }
        }
    }
}

fn collect_from_blocks(spec: &Spec, value: &Value, kinds: &[Kind], secrets: &mut Secrets) {
    for block in innermost(value, kinds) {
        match block {
            Value::Dict(block) => collect_secrets(spec, block, secrets),
            Value::List(_) => collect_from_blocks(spec, block, &[Kind::Dict], secrets),
            Value::String(text) => {
                if let Ok(block) = mapping_text::parse(text) {
                    collect_secrets(spec, &block, secrets);
                }
            }
            _ => {}
        }
    }
}

/// The first block of suboptions that is no mapping. Python reports it before any other error.
pub fn malformed_block(spec: &Spec, params: &Dict, in_secret: bool, mode: Mode) -> Option<String> {
    for option in &spec.options {
        let Some(suboptions) = &option.suboptions else {
            continue;
        };
        let value = &params[&option.name];
        if value.is_null() || !option.is_single_or_list() {
            continue;
        }

        let secret = in_secret || option.holds_secret();
        for block in innermost(value, &option.kinds) {
            if mode.trusts(block) {
                continue;
            }
            let error = match block {
                Value::Dict(block) => malformed_block(suboptions, block, secret, mode),
                Value::String(text) => match mapping_text::parse(text) {
                    Ok(block) => malformed_block(suboptions, &block, secret, mode),
                    Err(reason) => Some(reason.to_owned()),
                },
                other => Some(not_a_block(option, other, secret)),
            };
            if error.is_some() {
                return error;
            }
        }
    }
    None
}

fn not_a_block(option: &OptionSpec, value: &Value, secret: bool) -> String {
    let may_hold_text = matches!(
        value,
        Value::List(_) | Value::Bytes(_) | Value::Int(_) | Value::BigInt(_) | Value::Float(_)
    );
    let shown = if secret && may_hold_text {
        HIDDEN.into()
    } else {
        python::to_text(value)
    };
    let name = &option.name;
    let kind = option.kinds[0].name();
    let found = python::type_name(value);
    format!("Value '{shown}' in the sub parameter field '{name}' must be a {kind}, not '{found}'")
}

/// The deprecated options that are given, at any depth, as messages name them.
pub fn deprecated_options<'a>(
    spec: &'a Spec,
    params: &Dict,
    prefix: &str,
) -> Vec<(String, &'a Removal)> {
    let mut found = Vec::new();
    for option in &spec.options {
        let Some(value) = params.get(&option.name) else {
            continue;
        };
        let name = if prefix.is_empty() {
            option.name.clone()
        } else {
            format!("{prefix}[\"{}\"]", option.name)
        };
        if let Some(removal) = &option.removal {
            found.push((format!("Param '{name}'"), removal));
        }
        if let Some(suboptions) = &option.suboptions {
            for block in innermost(value, &option.kinds) {
                if let Value::Dict(block) = block {
                    found.extend(deprecated_options(suboptions, block, &name));
                }
            }
        }
    }
    found
}
