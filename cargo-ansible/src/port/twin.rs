//! How a Rust module's spec differs from that of the Python module that it is to replace.

use std::collections::BTreeSet;

use ansible_module_core::__private::tool::{OptionSpec, Spec, spec_from_python};
use ansible_module_core::{Dict, ErrorContext, Result, Value};

use super::capture::Importer;
use super::prose::texts;
use super::repair::{self, CONSTRAINTS, converted};
use crate::describe::Plugin;
use crate::project::Existing;

pub struct Comparison {
    pub differences: Vec<String>,
    /// The Python module and the collection's `module_utils` that it imports, by their paths in the collection.
    pub python_files: Vec<String>,
}

pub fn compare(importer: &Importer, existing: &Existing, twin: &Plugin) -> Result<Comparison> {
    let path = existing.python_module(&twin.name);
    let doing = || format!("cannot compare {} with its Python module", twin.name);
    let captured = importer
        .capture(&path.to_string_lossy())
        .with_context(doing)?;

    let mut python_files = vec![path.strip_prefix(&existing.root)?.display().to_string()];
    python_files.extend(texts(&captured["utilities"]));
    Ok(Comparison {
        differences: differences(&captured, &twin.spec).with_context(doing)?,
        python_files,
    })
}

/// One line for each difference. `captured` is what `capture.py` prints.
fn differences(captured: &Value, rust: &Value) -> Result<Vec<String>> {
    let mut python = captured["spec"].clone();
    let mut lines = Vec::new();
    let [in_python, in_rust] =
        [&python, rust].map(|spec| spec["supports_check_mode"] == Value::Bool(true));
    if in_python != in_rust {
        lines.push(format!(
            "supports_check_mode is {in_python} in Python, and {in_rust} in Rust"
        ));
    }

    repair::remove_inexpressible(&mut python, &Value::Null);
    let (python, rust) = (
        spec_from_python(&python)?,
        spec_from_python(&without_functions(rust))?,
    );
    compare_level(&python, &rust, "", &mut lines);
    Ok(lines)
}

/// A fallback that is a function cannot be compared, on either side.
fn without_functions(spec: &Value) -> Value {
    let mut spec = spec.clone();
    repair::remove_inexpressible(&mut spec, &Value::Null);
    spec
}

fn compare_level(python: &Spec, rust: &Spec, prefix: &str, lines: &mut Vec<String>) {
    for theirs in &python.options {
        let name = format!("{prefix}{}", theirs.name);
        let Some(ours) = rust
            .options
            .iter()
            .find(|option| option.name == theirs.name)
        else {
            lines.push(format!("the option {name} is only in Python"));
            continue;
        };
        let (in_python, in_rust) = (aspects(theirs), aspects(ours));
        let keys: BTreeSet<&str> = in_python.keys().chain(in_rust.keys()).collect();
        for key in keys {
            if in_python[key] != in_rust[key] {
                lines.push(format!(
                    "{name}: `{key}` is {} in Python, and {} in Rust",
                    in_python[key], in_rust[key]
                ));
            }
        }
        let none = Spec::default();
        let [theirs, ours] =
            [theirs, ours].map(|option| option.suboptions.as_ref().unwrap_or(&none));
        compare_level(theirs, ours, &format!("{name}."), lines);
    }
    for ours in &rust.options {
        if !python.options.iter().any(|option| option.name == ours.name) {
            lines.push(format!("the option {prefix}{} is only in Rust", ours.name));
        }
    }

    let place = match prefix.strip_suffix('.') {
        Some(option) => format!("{option}: "),
        None => String::new(),
    };
    let (in_python, in_rust) = (constraints(python), constraints(rust));
    for rule in in_python.difference(&in_rust) {
        lines.push(format!("{place}{rule} is only in Python"));
    }
    for rule in in_rust.difference(&in_python) {
        lines.push(format!("{place}{rule} is only in Rust"));
    }
}

/// What an option's spec says of the option itself, without what makes no difference to a task.
fn aspects(option: &OptionSpec) -> Dict {
    let alone = Spec {
        options: vec![OptionSpec {
            suboptions: None,
            ..option.clone()
        }],
        ..Spec::default()
    };
    let mut aspects = alone.to_python()["argument_spec"][option.name.as_str()]
        .as_dict()
        .cloned()
        .unwrap_or_default();
    if let Some(default) = &option.default {
        aspects.insert(
            "default",
            converted(default, &option.kinds).unwrap_or_else(|| default.clone()),
        );
    }
    for (key, says_nothing) in [("no_log", Value::Bool(false)), ("elements", "raw".into())] {
        if aspects[key] == says_nothing {
            aspects.remove(key);
        }
    }
    for key in ["choices", "aliases", "deprecated_aliases"] {
        if let Some(unordered) = aspects.get_mut(key) {
            *unordered = sorted(unordered);
        }
    }
    aspects
}

/// Each rule as text, with its names in order.
fn constraints(spec: &Spec) -> BTreeSet<String> {
    let all = spec.to_python();
    let mut rules = BTreeSet::new();
    for kind in CONSTRAINTS {
        for (name, needs) in all[kind].as_dict().into_iter().flatten() {
            rules.insert(format!("`{kind}` {name}: {}", sorted(needs)));
        }
        for rule in all[kind].as_list().unwrap_or_default() {
            let rule = match kind {
                "required_if" => rule
                    .as_list()
                    .unwrap_or_default()
                    .iter()
                    .map(sorted)
                    .collect(),
                _ => sorted(rule),
            };
            rules.insert(format!("`{kind}` {rule}"));
        }
    }
    rules
}

fn sorted(value: &Value) -> Value {
    let mut value = value.clone();
    if let Value::List(items) = &mut value {
        items.sort_by_key(Value::to_string);
    }
    value
}
