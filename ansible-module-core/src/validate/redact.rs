//! Validated arguments as they may be shown, in the system log and in `invocation`.

use super::for_each_innermost;
use crate::declaration::credential::looks_like_password;
use crate::spec::Spec;
use crate::{Dict, Value};

/// How many items, at all depths together, are shown of one option. Nobody reads more, and a copy costs memory.
const MAX_ITEMS: usize = 100_000;

/// Puts `marker` in place of each secret option and drops unknown ones.
/// Warns of options that look like passwords and do not say whether they are.
pub fn redact(spec: &Spec, params: &Dict, marker: &str, warnings: &mut Vec<String>) -> Dict {
    level(spec, params, &|_| marker.into(), "", warnings)
}

/// The same, but a secret that has no value stays null, so that a reader sees whether it has arrived.
pub fn redact_given(spec: &Spec, params: &Dict, marker: &str) -> Dict {
    let hide = |secret: &Value| match secret {
        Value::Null => Value::Null,
        _ => marker.into(),
    };
    level(spec, params, &hide, "", &mut Vec::new())
}

fn level(
    spec: &Spec,
    params: &Dict,
    hide: &dyn Fn(&Value) -> Value,
    prefix: &str,
    warnings: &mut Vec<String>,
) -> Dict {
    let mut shown = Dict::new();
    for (name, value) in params.iter() {
        let Some(option) = spec.option(name) else {
            continue;
        };
        let undeclared = option.no_log.is_none() && looks_like_password(name);
        if undeclared {
            warnings.push(format!("Module did not set no_log for {prefix}{name}"));
        }

        let mut value = if undeclared || option.is_secret() {
            hide(value)
        } else {
            let mut allowance = MAX_ITEMS;
            abridged(value, &mut allowance)
        };
        if let Some(suboptions) = &option.suboptions {
            let label = format!("{prefix}{name}");
            for_each_innermost(&mut value, &option.kinds, &label, &mut |block, label| {
                if let Value::Dict(block) = block {
                    *block = level(suboptions, block, hide, &format!("{label}."), warnings);
                }
            });
        }
        // What stands under an alias is unconverted, so its secret suboptions may not be found.
        if name != option.name && option.holds_secret() {
            value = hide(&value);
        }
        shown.insert(name, value);
    }
    shown
}

/// A copy with no more items than the allowance, and a note where others are left out.
fn abridged(value: &Value, allowance: &mut usize) -> Value {
    match value {
        Value::List(items) => {
            let mut kept = Vec::new();
            for item in items {
                if *allowance == 0 {
                    kept.push(format!("[{} more]", items.len() - kept.len()).into());
                    break;
                }
                *allowance -= 1;
                kept.push(abridged(item, allowance));
            }
            kept.into()
        }
        Value::Dict(dict) => {
            let mut kept = Dict::new();
            for (key, item) in dict.iter() {
                if *allowance == 0 {
                    kept.insert(format!("[{} more]", dict.len() - kept.len()), Value::Null);
                    break;
                }
                *allowance -= 1;
                kept.insert(key, abridged(item, allowance));
            }
            kept.into()
        }
        scalar => scalar.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_allowance_covers_all_depths() {
        let value: Value = r#"[[1, 2], {"a": 3, "b": 4}, 5, 6]"#.parse().unwrap();
        assert_eq!(abridged(&value, &mut 8), value);
        assert_eq!(
            abridged(&value, &mut 5).to_string(),
            r#"[[1, 2], {"a": 3, "[1 more]": null}, "[2 more]"]"#
        );
    }
}
