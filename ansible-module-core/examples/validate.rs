//! Runs the validator that modules use on specs in Python's form.
//!
//! Each line of input is `{module, spec, params, env}`. Each line of output has `failed`, `warnings`,
//! `deprecations`, and either `msg` or `params` and `no_log_values`. `advice` holds the warnings that
//! Python does not give.

use std::io::{BufRead, Write};

use ansible_module_core::__private::tool::{Mode, Rules, Spec, redact, spec_from_python, validate};
use ansible_module_core::prelude::*;

fn main() -> Result<()> {
    let mut output = std::io::stdout().lock();
    for (index, line) in std::io::stdin().lock().lines().enumerate() {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        let answer = answer(&line).with_context(|| format!("line {}", index + 1))?;
        writeln!(output, "{answer}")?;
    }
    Ok(())
}

/// Validates the case on one line of input.
fn answer(line: &str) -> Result<Dict> {
    let case: Value = line.trim_start_matches('\u{feff}').parse()?;
    let spec = spec_from_python(&case["spec"])?;
    let params = case["params"]
        .as_dict()
        .context("`params` is not a mapping")?;
    let rules = Rules {
        name: case["module"].as_str().unwrap_or_default(),
        kind: "module",
        env: &|name| case["env"][name].as_str().map(Vec::from),
        mode: Mode::Task,
        ignore_unknown: false,
    };
    let validated = validate(&spec, params.clone(), rules);

    let mut warnings: Vec<String> = validated.warnings.into_iter().collect();
    let mut answer = Dict::new().with("failed", validated.error.is_some());
    if let Some(message) = validated.error {
        answer.insert("msg", message);
    } else {
        // Only for its warnings about options that look like passwords.
        redact(&spec, &validated.params, "", &mut warnings);
        answer.insert("params", without_aliases(&spec, &validated.params.into()));
        let secrets: Vec<_> = validated.secrets.texts().collect();
        if !secrets.is_empty() {
            answer.insert("no_log_values", secrets);
        }
    }
    answer.insert("warnings", warnings);

    let mut deprecations = Vec::new();
    for (text, removal) in &validated.deprecations {
        deprecations.push(removal.describe(Dict::new().with("msg", text)));
    }
    answer.insert("deprecations", deprecations);
    if !validated.advice.is_empty() {
        let advice: Value = validated.advice.iter().collect();
        answer.insert("advice", advice);
    }
    Ok(answer)
}

/// A block of arguments, or a list of blocks, with each option under its own name only.
fn without_aliases(spec: &Spec, value: &Value) -> Value {
    match value {
        Value::List(items) => items
            .iter()
            .map(|item| without_aliases(spec, item))
            .collect(),
        Value::Dict(params) => {
            let mut block = Dict::new();
            for option in &spec.options {
                let given = &params[&option.name];
                let kept = match &option.suboptions {
                    Some(suboptions) => without_aliases(suboptions, given),
                    None => given.clone(),
                };
                block.insert(&option.name, kept);
            }
            block.into()
        }
        _ => value.clone(),
    }
}
