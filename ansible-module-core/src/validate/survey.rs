//! Passes over a tree of arguments that change nothing: for secrets, deprecations and malformed blocks.

use super::mapping_text;
use crate::declaration::Kind;
use crate::mask::{HIDDEN, Secrets};
use crate::spec::{OptionSpec, Removal, Spec};
use crate::value::python;
use crate::{Dict, Value};

/// The places where an option's innermost values stand, or would stand if they were well formed.
fn innermost<'a>(value: &'a Value, kinds: &[Kind]) -> Vec<&'a Value> {
    match (value, kinds) {
        (Value::List(items), _) => items
            .iter()
            .flat_map(|item| innermost_below(item, kinds))
            .collect(),
        (Value::Dict(dict), [Kind::Dict, _, ..]) => dict
            .iter()
            .flat_map(|(_, item)| innermost_below(item, kinds))
            .collect(),
        _ => vec![value],
    }
}

fn innermost_below<'a>(item: &'a Value, kinds: &[Kind]) -> Vec<&'a Value> {
    if kinds.len() > 2 {
        innermost(item, &kinds[1..])
    } else {
        vec![item]
    }
}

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
                mapping_text::parse(text)
                    .iter()
                    .for_each(|block| collect_secrets(spec, block, secrets));
            }
            _ => {}
        }
    }
}

/// The first block of suboptions that is no mapping. Python reports it before any other error.
pub fn malformed_block(
    spec: &Spec,
    params: &Dict,
    secret: bool,
    skip: &dyn Fn(&Value) -> bool,
) -> Option<String> {
    spec.options.iter().find_map(|option| {
        let (sub, value) = (option.suboptions.as_ref()?, params.get(&option.name)?);
        if value.is_null() || !matches!(option.kinds[..], [_] | [Kind::List, _]) {
            return None;
        }
        let secret = secret || option.holds_secret();
        innermost(value, &option.kinds)
            .into_iter()
            .filter(|block| !skip(block))
            .find_map(|block| match block {
                Value::Dict(block) => malformed_block(sub, block, secret, skip),
                Value::String(text) => match mapping_text::parse(text) {
                    Ok(block) => malformed_block(sub, &block, secret, skip),
                    Err(reason) => Some(reason.into()),
                },
                other => Some(not_a_block(option, other, secret)),
            })
    })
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
    let (name, kind, found) = (
        &option.name,
        option.kinds[0].name(),
        python::type_name(value),
    );
    format!("Value '{shown}' in the sub parameter field '{name}' must be a {kind}, not '{found}'")
}

pub fn deprecated_options(
    spec: &Spec,
    params: &Dict,
    prefix: &str,
    found: &mut dyn FnMut(String, &Removal),
) {
    for option in spec
        .options
        .iter()
        .filter(|option| option.removal.is_some() || option.suboptions.is_some())
    {
        let Some(value) = params.get(&option.name) else {
            continue;
        };
        let name = if prefix.is_empty() {
            option.name.clone()
        } else {
            format!("{prefix}[\"{}\"]", option.name)
        };
        if let Some(removal) = &option.removal {
            found(format!("Param '{name}'"), removal);
        }
        if let Some(sub) = &option.suboptions {
            for block in innermost(value, &option.kinds)
                .into_iter()
                .filter_map(Value::as_dict)
            {
                deprecated_options(sub, block, &name, found);
            }
        }
    }
}
