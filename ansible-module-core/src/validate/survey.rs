//! Passes over a tree of arguments that change nothing: for secrets, deprecations and malformed blocks.

use super::innermost::innermost;
use super::item::{Item, Position};
use super::{Mode, list_text, mapping_text};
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
                if let Some(list) = list_text::parse(block) {
                    collect_from_blocks(spec, &list, &[Kind::Dict], secrets);
                }
            }
            _ => {}
        }
    }
}

/// A block of suboptions that is no mapping.
pub struct Malformed {
    pub message: String,
    /// The items that lead to it.
    pub items: Vec<Item>,
}

impl Malformed {
    fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            items: Vec::new(),
        }
    }
}

/// The first malformed block. Python reports it before any other error.
pub fn malformed_block(
    spec: &Spec,
    params: &Dict,
    in_secret: bool,
    mode: Mode,
) -> Option<Malformed> {
    for option in &spec.options {
        let Some(suboptions) = &option.suboptions else {
            continue;
        };
        let value = &params[&option.name];
        if value.is_null() || !option.is_single_or_list() {
            continue;
        }
        let takes_list = option.kinds[0] == Kind::List;
        if takes_list && list_text::is_one(value) {
            // Its conversion will fail, and say why.
            continue;
        }

        let secret = in_secret || option.holds_secret();
        for (index, block) in innermost(value, &option.kinds).into_iter().enumerate() {
            if mode.trusts(block) {
                continue;
            }
            let found = match block {
                Value::Dict(block) => malformed_block(suboptions, block, secret, mode),
                Value::String(text) => match mapping_text::parse(text) {
                    Ok(block) => malformed_block(suboptions, &block, secret, mode),
                    Err(reason) => Some(Malformed::new(reason)),
                },
                other => Some(Malformed::new(not_a_block(option, other, secret))),
            };
            let Some(mut malformed) = found else {
                continue;
            };
            if takes_list && matches!(value, Value::List(_)) {
                let hides_key = in_secret || option.is_secret();
                let item = Item::new(option, 0, Position::Index(index), block, hides_key);
                malformed.items.insert(0, item);
            }
            return Some(malformed);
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
