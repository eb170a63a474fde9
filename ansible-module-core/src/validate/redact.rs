//! Validated arguments as they may be shown, in the system log and in `invocation`.

use super::for_each_innermost;
use crate::declaration::credential::looks_like_password;
use crate::spec::Spec;
use crate::{Dict, Value};

/// Puts `marker` in place of each secret option and drops unknown ones.
/// Warns of options that look like passwords and do not say whether they are.
pub fn redact(spec: &Spec, params: &Dict, marker: &str, warnings: &mut Vec<String>) -> Dict {
    level(spec, params, marker, "", warnings)
}

fn level(
    spec: &Spec,
    params: &Dict,
    marker: &str,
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
            marker.into()
        } else {
            value.clone()
        };
        if let Some(suboptions) = &option.suboptions {
            let label = format!("{prefix}{name}");
            for_each_innermost(&mut value, &option.kinds, &label, &mut |block, label| {
                if let Value::Dict(block) = block {
                    *block = level(suboptions, block, marker, &format!("{label}."), warnings);
                }
            });
        }
        // What stands under an alias is unconverted, so its secret suboptions may not be found.
        if name != option.name && option.holds_secret() {
            value = marker.into();
        }
        shown.insert(name, value);
    }
    shown
}
