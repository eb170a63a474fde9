//! Bringing a Python spec to what the derive can say, as near to its behaviour as possible.
//! Every change gives a sentence.

use ansible_module_core::__private::tool::looks_like_credential;
use ansible_module_core::__private::tool::{Kind, OptionSpec, Removal, coerce, python};
use ansible_module_core::{Dict, Value};

const CONSTRAINTS: [&str; 5] = [
    "mutually_exclusive",
    "required_together",
    "required_one_of",
    "required_if",
    "required_by",
];
const OPTION_KEYS: &str = "type elements required default choices aliases no_log fallback options apply_defaults context \
                           deprecated_aliases removed_in_version removed_at_date removed_from_collection";

/// Where [`remove_inexpressible`] leaves an option's sentences.
pub const NOTES: &str = "port notes";

/// Notes what reading the spec would refuse or ignore. Gives the sentences about the module as a whole.
pub fn remove_inexpressible(spec: &mut Value, docs: &Value) -> Vec<String> {
    let Value::Dict(spec) = spec else {
        return Vec::new();
    };
    annotate_options(spec, "argument_spec", docs);
    let is_known = |key: &str| {
        CONSTRAINTS.contains(&key)
            || matches!(
                key,
                "argument_spec" | "supports_check_mode" | "add_file_common_args"
            )
    };
    spec.iter()
        .filter(|(key, _)| !is_known(key))
        .map(|(key, value)| format!("`{key}={}` has no counterpart", python::repr(value)))
        .collect()
}

fn annotate_options(level: &mut Dict, key: &str, docs: &Value) {
    let Some(Value::Dict(options)) = level.get_mut(key) else {
        return;
    };
    let mut renames = Vec::new();
    for (mut name, mut option) in options.clone() {
        options.remove(&name);
        if let Value::Dict(option) = &mut option {
            let mut notes = inexpressible(option);
            if let Some(documented) =
                documented_alias(option, &name, docs).filter(|alias| !options.contains_key(alias))
            {
                notes.push(format!("the spec calls it `{name}` and the documentation `{documented}`; `{name}` is the alias now"));
                option
                    .get_mut("aliases")
                    .into_iter()
                    .for_each(|aliases| rename(aliases, &documented, &name));
                renames.push((std::mem::replace(&mut name, documented.clone()), documented));
            }
            option.insert(NOTES, notes);
            annotate_options(option, "options", &docs[name.as_str()]["suboptions"]);
        }
        options.insert(name, option);
    }
    for (kind, rules) in level
        .iter_mut()
        .filter(|(kind, _)| CONSTRAINTS.contains(kind))
    {
        for (old, new) in &renames {
            match rules {
                // The second part is a value, not a name.
                Value::List(rules) if kind == "required_if" => {
                    let parts = rules.iter_mut().filter_map(|rule| {
                        if let Value::List(parts) = rule {
                            Some(parts)
                        } else {
                            None
                        }
                    });
                    parts
                        .flat_map(|parts| parts.iter_mut().step_by(2))
                        .for_each(|part| rename(part, old, new));
                }
                _ => rename(rules, old, new),
            }
        }
    }
}

/// The alias under which an option is documented, if its own name is not. Users know it by that one.
fn documented_alias(option: &Dict, name: &str, docs: &Value) -> Option<String> {
    let mut aliases = option["aliases"]
        .as_list()?
        .iter()
        .filter_map(Value::as_str);
    aliases
        .find(|alias| docs[name].is_null() && !docs[*alias].is_null())
        .map(Into::into)
}

fn rename(names: &mut Value, old: &str, new: &str) {
    match names {
        Value::String(name) if name == old => *name = new.into(),
        Value::List(items) => items.iter_mut().for_each(|item| rename(item, old, new)),
        Value::Dict(dict) => {
            dict.iter_mut().for_each(|(_, item)| rename(item, old, new));
            dict.remove(old)
                .into_iter()
                .for_each(|item| drop(dict.insert(new, item)));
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
    let is = |key: &str, kind: &str| option[key].as_str() == Some(kind);
    let has_suboptions = !option["options"].is_null()
        && (is("type", "dict") || (is("type", "list") && is("elements", "dict")));
    for (key, value) in option
        .iter()
        .filter(|(_, value)| !value.is_null() && **value != false.into())
    {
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

/// `taken` holds the names of this level's options, and the aliases so far.
pub fn repair(option: &mut OptionSpec, taken: &mut Vec<String>) -> Vec<String> {
    let mut notes = Vec::new();
    for step in [choices, default, secrecy] {
        step(option, &mut notes);
    }
    option.aliases.retain(|alias| {
        let is_free =
            !taken.contains(alias) && !alias.is_empty() && !alias.starts_with("_ansible_");
        if is_free {
            taken.push(alias.clone())
        } else {
            notes.push(format!("the alias `{alias}` is taken, and is left out"))
        }
        is_free
    });
    option.deprecated_aliases.retain_mut(|(alias, removal)| {
        let is_alias = option.aliases.contains(alias);
        notes.extend(
            (!is_alias)
                .then(|| format!("the deprecated alias `{alias}` is no alias, and is left out")),
        );
        is_alias && is_usable(removal, &mut notes)
    });
    option
        .removal
        .take_if(|removal| !is_usable(removal, &mut notes));
    notes
}

fn is_usable(removal: &mut Removal, notes: &mut Vec<String>) -> bool {
    if let Some(collection) = removal
        .collection
        .take_if(|name| crate::project::split_collection_name(name).is_err())
    {
        notes.push(format!(
            "a deprecation names `{collection}`, which is no collection, and is left out"
        ));
    }
    let is_date = |date: &String| date.len() == 10 && date.split('-').map(str::len).eq([4, 2, 2]);
    let is_usable = removal.date.as_ref().map_or(
        removal
            .version
            .as_ref()
            .is_some_and(|version| !version.is_empty()),
        is_date,
    );
    notes.extend(
        (!is_usable)
            .then(|| "a deprecation has no version or date of removal, and is left out".into()),
    );
    is_usable
}

/// The value as the option's types would have it. Paths and sizes stay as they are written.
fn converted(value: &Value, kinds: &[Kind]) -> Option<Value> {
    let mut value = value.clone();
    match (kinds, &value) {
        ([] | [Kind::Float, ..], Value::Int(_))
        | ([], _)
        | ([Kind::Bytes | Kind::Bits, ..], Value::Int(_) | Value::String(_)) => {}
        ([Kind::Int, ..], Value::Bool(flag)) => value = i64::from(*flag).into(),
        ([Kind::Path, ..], _) => coerce(&mut value, Kind::Str, false, &|_| None).ok()?,
        ([kind, ..], _) => coerce(&mut value, *kind, false, &|_| None).ok()?,
    }
    match (kinds, value) {
        ([Kind::List, inner @ ..], Value::List(items)) => {
            items.iter().map(|item| converted(item, inner)).collect()
        }
        (_, value) => Some(value),
    }
}

fn choices(option: &mut OptionSpec, notes: &mut Vec<String>) {
    let original = Vec::from_iter(
        std::mem::take(&mut option.choices)
            .into_iter()
            .map(|(value, _)| value),
    );
    if original.is_empty() {
        return;
    }
    let listed = python::repr(&original.clone().into());
    if option.kinds == [Kind::List] {
        option.kinds.push(Kind::Raw);
    }
    let Some(kind) = option.kinds.last_mut() else {
        return;
    };
    let uniform = [Kind::Str, Kind::Int].into_iter().find(|kind| {
        original
            .iter()
            .all(|value| python::type_name(value) == kind.name())
    });
    if let (Kind::Raw, Some(uniform)) = (*kind, uniform) {
        notes.push(format!(
            "it had no type, and has that of its choices now: {}",
            uniform.name()
        ));
        *kind = uniform;
    }
    if !matches!(kind, Kind::Str | Kind::Int) {
        return notes.push(format!(
            "choices are strings or integers in Rust; check for {listed} in a `validate` hook"
        ));
    }
    for choice in original
        .iter()
        .filter(|choice| !choice.is_null())
        .filter_map(|choice| converted(choice, &[*kind]))
    {
        if option.choices.iter().all(|(earlier, _)| *earlier != choice) {
            option.choices.push((choice, String::new()));
        }
    }
    if !option
        .choices
        .iter()
        .map(|(choice, _)| choice)
        .eq(&original)
    {
        notes.push(format!(
            "the choices {listed} held repeats, or values of another type than the option's"
        ));
    }
}

fn default(option: &mut OptionSpec, notes: &mut Vec<String>) {
    if option.apply_defaults
        && (option.kinds != [Kind::Dict] || option.required || option.default.is_some())
    {
        option.apply_defaults = false;
        notes.push(
            "`apply_defaults` is for an optional dict with no default, and is left out".into(),
        );
    }
    let Some(original) = option.default.take() else {
        return;
    };
    let shown = python::repr(&original);
    if std::mem::take(&mut option.required) {
        notes.push(
            "it was both required and defaulted, which Python refuses; it keeps the default".into(),
        );
    }
    option.default = converted(&original, &option.kinds).filter(|value| can_take(option, value));
    match &option.default {
        None => notes.push(format!(
            "the default {shown} is no value that it can take, and is left out"
        )),
        Some(value) if *value != original => notes.push(format!(
            "the default {shown} was of another type, and is {value} now"
        )),
        Some(_) => {}
    }
}

/// The spec decides what a module does, so it wins over documentation that says otherwise.
pub fn documented_default(option: &OptionSpec, docs: &Value) -> Option<String> {
    docs.as_dict()?;
    let (actual, documented) = (Value::from(option.default.clone()), &docs["default"]);
    let agrees = python::equal(&actual, documented)
        || (!documented.is_null()
            && converted(documented, &option.kinds).as_ref() == Some(&actual));
    (!agrees).then(|| {
        format!(
            "the documentation gives the default as {documented}, and the code, which is kept, as {actual}"
        )
    })
}

/// Whether the option can hold exactly this value once it is validated.
pub fn can_take(option: &OptionSpec, value: &Value) -> bool {
    let items = value
        .as_list()
        .filter(|_| option.kinds[0] == Kind::List)
        .unwrap_or(std::slice::from_ref(value));
    let is_choice =
        |item| option.choices.is_empty() || option.choices.iter().any(|(choice, _)| choice == item);
    converted(value, &option.kinds).as_ref() == Some(value) && items.iter().all(is_choice)
}

fn secrecy(option: &mut OptionSpec, notes: &mut Vec<String>) {
    if option.no_log.is_some() || !option.names().any(|name| looks_like_credential(name)) {
        return;
    }
    // `db_password` is a credential, and `password_file` is about one.
    let is_about_one = option
        .name
        .rsplit_once(['_', '-'])
        .is_some_and(|(start, _)| looks_like_credential(start));
    let is_secret = option.kinds == [Kind::Str]
        && option.choices.is_empty()
        && !is_about_one
        && looks_like_credential(&option.name);
    option.no_log = Some(is_secret);
    let now = if is_secret {
        "a `Secret`"
    } else {
        "`no_log = false`"
    };
    notes.push(format!(
        "it is named like a credential and did not set no_log; it is {now} now, so check that"
    ));
}
