//! Repairs to a spec's JSON, for what reading it would reject or ignore.

use ansible_module_core::__private::tool::{Kind, python};
use ansible_module_core::{Dict, Value};

pub const CONSTRAINTS: [&str; 5] = [
    "mutually_exclusive",
    "required_together",
    "required_one_of",
    "required_if",
    "required_by",
];
const MODULE_KEYS: [&str; 3] = [
    "argument_spec",
    "supports_check_mode",
    "add_file_common_args",
];
const OPTION_KEYS: &str = "type elements required default choices aliases no_log fallback options \
    apply_defaults context deprecated_aliases removed_in_version removed_at_date \
    removed_from_collection";

/// The key under which [`remove_inexpressible`] leaves an option's notes.
pub const NOTES: &str = "port notes";

/// Repairs every option, and returns the notes about the module as a whole.
pub fn remove_inexpressible(spec: &mut Value, docs: &Value) -> Vec<String> {
    let Value::Dict(spec) = spec else {
        return Vec::new();
    };
    repair_level(spec, "argument_spec", docs);

    let mut notes = Vec::new();
    for (key, value) in spec.iter() {
        if !CONSTRAINTS.contains(&key) && !MODULE_KEYS.contains(&key) {
            notes.push(format!(
                "`{key}={}` has no counterpart",
                python::repr(value)
            ));
        }
    }
    notes
}

/// `level` has options under `options_key`, and their constraints beside them.
fn repair_level(level: &mut Dict, options_key: &str, docs: &Value) {
    let Some(Value::Dict(options)) = level.get_mut(options_key) else {
        return;
    };
    let mut renames = Vec::new();
    // Each option is taken out and put back at the end, so that a renamed one keeps its place.
    for (mut name, mut option) in options.clone() {
        options.remove(&name);
        if let Value::Dict(option) = &mut option {
            let mut notes = inexpressible(option);
            if let Some(documented) = documented_alias(option, &name, docs)
                && !options.contains_key(&documented)
            {
                notes.push(format!(
                    "the spec calls it `{name}` and the documentation `{documented}`; \
                     `{name}` is the alias now"
                ));
                if let Some(aliases) = option.get_mut("aliases") {
                    rename(aliases, &documented, &name);
                }
                renames.push((name, documented.clone()));
                name = documented;
            }
            option.insert(NOTES, notes);
            repair_level(option, "options", &docs[name.as_str()]["suboptions"]);
        }
        options.insert(name, option);
    }
    for (old, new) in renames {
        rename_in_constraints(level, &old, &new);
    }
}

/// The alias under which an option is documented, if its own name is not. Users know it by that.
fn documented_alias(option: &Dict, name: &str, docs: &Value) -> Option<String> {
    if !docs[name].is_null() {
        return None;
    }
    let aliases = option["aliases"].as_list()?;
    aliases
        .iter()
        .filter_map(Value::as_str)
        .find(|alias| !docs[*alias].is_null())
        .map(String::from)
}

fn rename_in_constraints(level: &mut Dict, old: &str, new: &str) {
    for keyword in CONSTRAINTS {
        match level.get_mut(keyword) {
            Some(Value::List(rules)) if keyword == "required_if" => {
                for rule in rules {
                    let Value::List(parts) = rule else { continue };
                    // Of `[name, value, names, any]`, only every second part holds names.
                    for part in parts.iter_mut().step_by(2) {
                        rename(part, old, new);
                    }
                }
            }
            Some(rules) => rename(rules, old, new),
            None => {}
        }
    }
}

/// Replaces a name wherever it stands, as a string or as a key.
fn rename(names: &mut Value, old: &str, new: &str) {
    match names {
        Value::String(name) if name == old => *name = new.into(),
        Value::List(items) => {
            for item in items {
                rename(item, old, new);
            }
        }
        Value::Dict(dict) => {
            for (_, item) in dict.iter_mut() {
                rename(item, old, new);
            }
            if let Some(item) = dict.remove(old) {
                dict.insert(new, item);
            }
        }
        _ => {}
    }
}

fn inexpressible(option: &mut Dict) -> Vec<String> {
    let mut notes = Vec::new();
    for key in ["type", "elements"] {
        if !option[key].is_null() && option[key].as_str().and_then(Kind::named).is_none() {
            notes.push(format!(
                "Ansible has no type {}, so it takes any value now",
                option[key]
            ));
            option.insert(key, "raw");
        }
    }
    if let Some(name) = option.remove("callable") {
        notes.push(format!(
            "the Python callable {name} converted it; redo that with `CustomArg` if the plain type does not"
        ));
    }
    if !option["fallback"].is_null() && option["fallback"]["env"].is_null() {
        notes.push(format!(
            "the fallback {} was Python code; redo it with `#[arg(fallback = ..)]`",
            option["fallback"]
        ));
    }
    if !option["removed_in_version"].is_null() && !option["removed_at_date"].is_null() {
        notes.push("its removal had both a version and a date; Python goes by the date".into());
    }
    notes.extend(ignored_keys(option));
    notes
}

/// A note for each key that has no effect in Python.
fn ignored_keys(option: &Dict) -> Vec<String> {
    let is = |key: &str, kind: &str| option[key].as_str() == Some(kind);
    let has_suboptions = !option["options"].is_null()
        && (is("type", "dict") || (is("type", "list") && is("elements", "dict")));

    let mut notes = Vec::new();
    for (key, value) in option.iter() {
        if matches!(value, Value::Null | Value::Bool(false)) {
            continue;
        }
        let needs_suboptions =
            CONSTRAINTS.contains(&key) || matches!(key, "options" | "apply_defaults");
        if (needs_suboptions && !has_suboptions) || (key == "elements" && !is("type", "list")) {
            notes.push(format!(
                "`{key}={}` does not apply to an option of this type, and is left out",
                python::repr(value)
            ));
        } else if !needs_suboptions && !OPTION_KEYS.split(' ').any(|known| known == key) {
            notes.push(format!(
                "Python ignores `{key}={}`, which is left out",
                python::repr(value)
            ));
        }
    }
    notes
}
