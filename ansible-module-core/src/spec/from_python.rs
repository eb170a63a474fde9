//! A spec from the JSON form that [`Spec::to_python`] writes, with `add_file_common_args` too.

use super::{OptionSpec, Removal, RequiredIf, Spec};
use crate::Value;
use crate::declaration::Kind;
use crate::value::python;

impl Spec {
    /// `file_options` are those that `add_file_common_args` stands for.
    pub(crate) fn from_python(arguments: &Value, file_options: Self) -> Result<Self, String> {
        let mut spec = read_level(arguments, "argument_spec")?;
        if is_true(&arguments["add_file_common_args"]) {
            for common in file_options.options {
                if spec.options.iter().all(|option| option.name != common.name) {
                    spec.options.push(common);
                }
            }
        }
        Ok(spec)
    }
}

fn is_true(value: &Value) -> bool {
    python::equal(value, &Value::Bool(true))
}

fn text(value: &Value) -> Option<String> {
    if value.is_null() {
        None
    } else {
        Some(python::to_text(value))
    }
}

fn unless_null(value: &Value) -> Option<Value> {
    if value.is_null() {
        None
    } else {
        Some(value.clone())
    }
}

/// A list of names, or one name alone.
fn names(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::List(items) => items.iter().filter_map(text).collect(),
        name => vec![python::to_text(name)],
    }
}

fn groups(value: &Value) -> Vec<Vec<String>> {
    value.items().iter().map(names).collect()
}

fn read_level(level: &Value, options_key: &str) -> Result<Spec, String> {
    let Some(options) = level[options_key].as_dict() else {
        return Err(format!("`{options_key}` is not a mapping"));
    };
    let mut spec = Spec {
        mutually_exclusive: groups(&level["mutually_exclusive"]),
        required_together: groups(&level["required_together"]),
        required_one_of: groups(&level["required_one_of"]),
        ..Spec::default()
    };

    for (name, entry) in options.iter() {
        let option =
            read_option(name, entry).map_err(|error| format!("option `{name}`: {error}"))?;
        spec.options.push(option);
    }
    for rule in level["required_if"].items() {
        spec.required_if.push(RequiredIf {
            only_when: Vec::new(),
            key: python::to_text(&rule[0]),
            value: rule[1].clone(),
            needs: names(&rule[2]),
            any: is_true(&rule[3]),
        });
    }
    if let Some(rules) = level["required_by"].as_dict() {
        for (key, needs) in rules.iter() {
            spec.required_by.push((key.to_owned(), names(needs)));
        }
    }
    Ok(spec)
}

fn read_option(name: &str, entry: &Value) -> Result<OptionSpec, String> {
    let mut option = OptionSpec {
        name: name.to_owned(),
        kinds: read_kinds(entry)?,
        required: is_true(&entry["required"]),
        default: unless_null(&entry["default"]),
        aliases: names(&entry["aliases"]),
        env: names(&entry["fallback"]["env"]),
        context: unless_null(&entry["context"]),
        ..OptionSpec::default()
    };

    if option.kinds.last() == Some(&Kind::Dict) && !entry["options"].is_null() {
        option.suboptions = Some(read_level(entry, "options")?);
        option.apply_defaults = is_true(&entry["apply_defaults"]);
    }
    if !entry["no_log"].is_null() {
        option.no_log = Some(is_true(&entry["no_log"]));
    }
    for choice in entry["choices"].items() {
        option.choices.push((choice.clone(), String::new()));
    }

    for alias in entry["deprecated_aliases"].items() {
        let name = python::to_text(&alias["name"]);
        let removal = read_removal(&alias["version"], &alias["date"], &alias["collection_name"]);
        option.deprecated_aliases.push((name, removal));
    }
    let removal = read_removal(
        &entry["removed_in_version"],
        &entry["removed_at_date"],
        &entry["removed_from_collection"],
    );
    if removal.version.is_some() || removal.date.is_some() {
        option.removal = Some(removal);
    }
    Ok(option)
}

fn read_kinds(entry: &Value) -> Result<Vec<Kind>, String> {
    let kind = read_kind(&entry["type"])?.unwrap_or(Kind::Str);
    if kind == Kind::List
        && let Some(element) = read_kind(&entry["elements"])?
    {
        return Ok(vec![kind, element]);
    }
    Ok(vec![kind])
}

fn read_kind(value: &Value) -> Result<Option<Kind>, String> {
    let Some(name) = text(value) else {
        return Ok(None);
    };
    match Kind::named(&name) {
        Some(kind) => Ok(Some(kind)),
        None => Err(format!("unknown type `{name}`")),
    }
}

/// A date overrides a version.
fn read_removal(version: &Value, date: &Value, collection: &Value) -> Removal {
    Removal {
        version: if date.is_null() { text(version) } else { None },
        date: text(date),
        collection: text(collection),
    }
}
