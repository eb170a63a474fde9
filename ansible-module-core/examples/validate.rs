//! Runs the validator that modules use on specs in Python's form.
//!
//! Each line of input is `{module, spec, params, env}`. Each line of output has `failed`, `warnings`,
//! `deprecations`, and either `msg` or `params` and `no_log_values`. `advice` holds the warnings that
//! Python does not give.

use std::io::{BufRead, Write};

use ansible_module_core::__private::tool::{Mode, Rules, Spec, redact, validate};
use ansible_module_core::prelude::*;

fn main() -> Result<()> {
    let mut output = std::io::stdout().lock();
    for (index, line) in std::io::stdin().lock().lines().enumerate() {
        let line = line?;
        if !line.trim().is_empty() {
            let case = line
                .trim_start_matches('\u{feff}')
                .parse()
                .and_then(|case| verdict(&case));
            writeln!(
                output,
                "{}",
                case.with_context(|| format!("line {}", index + 1))?
            )?;
        }
    }
    Ok(())
}

fn verdict(case: &Value) -> Result<Dict> {
    let spec = ansible_module_core::__private::tool::spec_from_python(&case["spec"])?;
    let env = |name: &str| case["env"][name].as_str().map(Into::into);
    let name = case["module"].as_str().unwrap_or_default();
    let params = case["params"]
        .as_dict()
        .context("`params` is not a mapping")?
        .clone();
    let validated = validate(
        &spec,
        params,
        Rules {
            name,
            kind: "module",
            env: &env,
            mode: Mode::Task,
            ignore_unknown: false,
        },
    );

    let mut warnings = Vec::from_iter(validated.warnings.iter().map(String::from));
    let mut verdict = Dict::new().with("failed", validated.error.is_some());
    if let Some(message) = validated.error {
        verdict.insert("msg", message);
    } else {
        redact(&spec, &validated.params, "", &mut warnings);
        verdict.insert("params", canonical(Some(&spec), &validated.params.into()));
        let secrets = Vec::from_iter(validated.secrets.texts());
        verdict.extend((!secrets.is_empty()).then_some(("no_log_values", secrets)));
    }
    let deprecations = validated
        .deprecations
        .iter()
        .map(|(text, removal)| removal.describe(Dict::new().with("msg", text)));
    verdict.extend([
        ("warnings", warnings.into()),
        ("deprecations", Value::from_iter(deprecations)),
    ]);
    verdict.extend(
        (!validated.advice.is_empty())
            .then(|| ("advice", Value::from_iter(validated.advice.iter()))),
    );
    Ok(verdict)
}

/// Drops the aliases.
fn canonical(spec: Option<&Spec>, value: &Value) -> Value {
    match (spec, value) {
        (Some(_), Value::List(items)) => items.iter().map(|item| canonical(spec, item)).collect(),
        (Some(spec), Value::Dict(params)) => {
            let entries = spec.options.iter().map(|option| {
                (
                    &option.name,
                    canonical(option.suboptions.as_ref(), &params[&option.name]),
                )
            });
            Value::Dict(entries.collect())
        }
        _ => value.clone(),
    }
}
