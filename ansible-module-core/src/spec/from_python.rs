//! A spec from the JSON form that [`Spec::to_python`] writes, with `add_file_common_args` too.

use super::{OptionSpec, Removal, RequiredIf, Spec};
use crate::declaration::Kind;
use crate::value::python;
use crate::{Dict, Value};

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
    (!value.is_null()).then(|| python::to_text(value))
}

/// A list of names, or one name alone.
fn names(value: &Value) -> Vec<String> {
    value
        .as_list()
        .unwrap_or(std::slice::from_ref(value))
        .iter()
        .filter_map(text)
        .collect()
}

fn read_level(level: &Value, options_key: &str) -> Result<Spec, String> {
    let options = level[options_key]
        .as_dict()
        .ok_or_else(|| format!("`{options_key}` is not a mapping"))?;
    let option = |(name, entry)| {
        read_option(name, entry).map_err(|error| format!("option `{name}`: {error}"))
    };
    let groups = |key: &str| level[key].items().iter().map(names).collect();
    let condition = |rule: &Value| RequiredIf {
        key: python::to_text(&rule[0]),
        value: rule[1].clone(),
        needs: names(&rule[2]),
        any: is_true(&rule[3]),
    };
    Ok(Spec {
        options: options.iter().map(option).collect::<Result<_, _>>()?,
        mutually_exclusive: groups("mutually_exclusive"),
        required_together: groups("required_together"),
        required_one_of: groups("required_one_of"),
        required_if: level["required_if"].items().iter().map(condition).collect(),
        required_by: (level["required_by"]
            .as_dict()
            .into_iter()
            .flat_map(Dict::iter))
        .map(|(key, needs)| (key.into(), names(needs)))
        .collect(),
    })
}

fn read_option(name: &str, entry: &Value) -> Result<OptionSpec, String> {
    let kind = |key: &str| {
        text(&entry[key])
            .map(|name| Kind::named(&name).ok_or(format!("unknown type `{name}`")))
            .transpose()
    };
    let mut kinds = vec![kind("type")?.unwrap_or(Kind::Str)];
    if kinds == [Kind::List] {
        kinds.extend(kind("elements")?);
    }
    let has_suboptions = kinds.last() == Some(&Kind::Dict) && !entry["options"].is_null();
    let removal = |entry: &Value, [version, date, collection]: [&str; 3]| Removal {
        version: text(&entry[version]).filter(|_| entry[date].is_null()),
        date: text(&entry[date]),
        collection: text(&entry[collection]),
    };
    let alias = |alias: &Value| {
        (
            python::to_text(&alias["name"]),
            removal(alias, ["version", "date", "collection_name"]),
        )
    };
    Ok(OptionSpec {
        name: name.into(),
        kinds,
        choices: entry["choices"]
            .items()
            .iter()
            .map(|choice| (choice.clone(), String::new()))
            .collect(),
        suboptions: has_suboptions
            .then(|| read_level(entry, "options"))
            .transpose()?,
        required: is_true(&entry["required"]),
        default: Some(entry["default"].clone()).filter(|default| !default.is_null()),
        apply_defaults: has_suboptions && is_true(&entry["apply_defaults"]),
        aliases: names(&entry["aliases"]),
        deprecated_aliases: entry["deprecated_aliases"]
            .items()
            .iter()
            .map(alias)
            .collect(),
        env: names(&entry["fallback"]["env"]),
        no_log: (!entry["no_log"].is_null()).then(|| is_true(&entry["no_log"])),
        removal: Some(removal(
            entry,
            [
                "removed_in_version",
                "removed_at_date",
                "removed_from_collection",
            ],
        ))
        .filter(|removal| removal.version.is_some() || removal.date.is_some()),
        context: Some(entry["context"].clone()).filter(|context| !context.is_null()),
        ..OptionSpec::default()
    })
}
