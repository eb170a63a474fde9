//! Argument validation, in the order and with the messages of ansible-core 2.22.

mod choices;
pub mod coerce;
mod constraints;
mod mapping_text;
mod number;
mod path;
pub mod redact;
pub mod survey;
mod unknown;

use indexmap::IndexSet;

use crate::declaration::Kind;
use crate::mask::Secrets;
use crate::spec::{OptionSpec, Removal, Spec};
use crate::value::python;
use crate::{Dict, Value};
use constraints::Level;
use unknown::UnknownOptions;

/// Looks up an environment variable.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

pub fn process_environment(name: &str) -> Option<Vec<u8>> {
    std::env::var_os(name).map(std::ffi::OsString::into_encoded_bytes)
}

/// Whose arguments these are.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Task,
    /// A task in the documentation: templates and fallbacks are taken on trust.
    Example,
    /// A filter or test, whose arguments are already typed: no conversion changes a value's shape.
    Call,
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// The plugin's name as the user spelled it, and its kind, for messages.
    pub name: &'a str,
    pub kind: &'a str,
    pub env: Environment<'a>,
    pub mode: Mode,
    pub ignore_unknown: bool,
}

impl Rules<'_> {
    pub const EXAMPLE: Self = Self {
        name: "",
        kind: "module",
        env: &|_| None,
        mode: Mode::Example,
        ignore_unknown: false,
    };
}

#[derive(Default)]
pub struct Validated {
    /// With every option present, and with the aliases that were used.
    pub params: Dict,
    /// The first error. Validation goes on after it, to find every secret.
    pub error: Option<String>,
    pub warnings: IndexSet<String>,
    /// Warnings that Python does not give.
    pub advice: IndexSet<String>,
    pub deprecations: Vec<(String, Removal)>,
    pub secrets: Secrets,
}

pub fn validate(spec: &Spec, mut params: Dict, rules: Rules<'_>) -> Validated {
    let mut validator = Validator {
        rules,
        found: Validated::default(),
        unknown: UnknownOptions::default(),
    };
    validator.level(spec, &mut params, &Place::default());
    let Validator {
        mut found, unknown, ..
    } = validator;
    if rules.mode == Mode::Example {
        // A misspelt option is the likelier cause of any other error.
        found.error = unknown.message(rules.name, rules.kind).or(found.error);
    } else if found.error.is_none() && !rules.ignore_unknown {
        found.error = unknown.message(rules.name, rules.kind);
    }
    if rules.mode != Mode::Call {
        params
            .iter()
            .for_each(|(_, value)| found.secrets.add_url_passwords(value));
    }
    Validated { params, ..found }
}

pub fn is_template(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| text.contains("{{") || text.contains("{%"))
}

/// Where in the tree of suboptions a level stands.
#[derive(Default)]
struct Place<'a> {
    parents: Vec<&'a str>,
    /// Such as `rules[2].`, for warnings.
    prefix: String,
    secret: bool,
}

impl Place<'_> {
    fn found_in(&self, before: &str, after: &str) -> String {
        if self.parents.is_empty() {
            String::new()
        } else {
            format!(" found in {before}{}{after}", self.parents.join(" -> "))
        }
    }
}

struct Validator<'a> {
    rules: Rules<'a>,
    found: Validated,
    unknown: UnknownOptions<'a>,
}

impl<'a> Validator<'a> {
    fn level(&mut self, spec: &'a Spec, params: &mut Dict, place: &Place<'a>) {
        let mode = self.rules.mode;
        let trust_fallbacks = mode == Mode::Example;
        self.apply_fallbacks(spec, params);
        survey::collect_secrets(spec, params, &mut self.found.secrets);
        let alias_warnings = self.resolve_aliases(spec, params, place);
        if self.found.error.is_none() {
            let trusted = |value: &Value| mode == Mode::Example && is_template(value);
            self.found.error = survey::malformed_block(spec, params, place.secret, &trusted);
        }
        if place.parents.is_empty() {
            survey::deprecated_options(spec, params, "", &mut |what, removal| {
                self.deprecate(&what, removal)
            });
        } else {
            self.found.warnings.extend(alias_warnings.iter().cloned());
        }
        self.unknown.note(spec, params, &place.parents);
        self.breach(
            Level {
                spec,
                params,
                trust_fallbacks,
            }
            .mutually_exclusive(),
            place,
        );
        self.apply_defaults(spec, params);
        self.breach(
            Level {
                spec,
                params,
                trust_fallbacks,
            }
            .required(),
            place,
        );
        for option in &spec.options {
            let may_stay_null = !option.required && option.default.is_none();
            if let Some(value) = params
                .get_mut(&option.name)
                .filter(|value| !(value.is_null() && may_stay_null))
            {
                self.convert(option, value, 0, place);
            }
        }
        survey::collect_secrets(spec, params, &mut self.found.secrets);
        for option in spec
            .options
            .iter()
            .filter(|option| !option.choices.is_empty())
        {
            if let Some(value) = params.get_mut(&option.name) {
                self.breach(choices::check(option, value, place.secret, mode), place);
            }
        }
        self.breach(
            Level {
                spec,
                params,
                trust_fallbacks,
            }
            .conditional_requirements(),
            place,
        );
        for option in &spec.options {
            if !params.contains_key(&option.name) {
                params.insert(&option.name, Value::Null);
            }
        }
        self.suboptions(spec, params, place);
        self.found.warnings.extend(alias_warnings);
    }

    fn breach(&mut self, message: Option<String>, place: &Place<'_>) {
        if let Some(message) = message {
            self.found
                .error
                .get_or_insert_with(|| message + &place.found_in("", ""));
        }
    }

    fn deprecate(&mut self, what: &str, removal: &Removal) {
        let entry = (
            format!("{what} is deprecated. See the module docs for more information"),
            removal.clone(),
        );
        // Only a recent entry can recur without bound: the same suboption in each item of a list.
        if !self
            .found
            .deprecations
            .iter()
            .rev()
            .take(64)
            .any(|recent| *recent == entry)
        {
            self.found.deprecations.push(entry);
        }
    }

    fn apply_fallbacks(&mut self, spec: &Spec, params: &mut Dict) {
        if self.rules.mode == Mode::Example {
            return;
        }
        for option in spec.options.iter().filter(|option| option.has_fallback()) {
            if !params.contains_key(&option.name) {
                let from_env = option
                    .env
                    .iter()
                    .find_map(|name| (self.rules.env)(name))
                    .map(Value::from_text_bytes);
                params.extend(
                    from_env
                        .or_else(|| option.fallback?())
                        .map(|value| (&option.name, value)),
                );
            }
        }
    }

    fn resolve_aliases(
        &mut self,
        spec: &Spec,
        params: &mut Dict,
        place: &Place<'_>,
    ) -> Vec<String> {
        let prefix = &place.prefix;
        let mut warnings = Vec::new();
        for option in &spec.options {
            for (alias, removal) in option
                .deprecated_aliases
                .iter()
                .filter(|(alias, _)| params.contains_key(alias))
            {
                self.deprecate(&format!("Alias '{prefix}{alias}'"), removal);
            }
            for alias in &option.aliases {
                let Some(value) = params.get(alias).cloned() else {
                    continue;
                };
                if params.insert(&option.name, value).is_some() {
                    warnings.push(format!(
                        "Both option {prefix}{} and its alias {prefix}{alias} are set.",
                        option.name
                    ));
                }
            }
        }
        warnings
    }

    fn apply_defaults(&mut self, spec: &Spec, params: &mut Dict) {
        for option in &spec.options {
            if let Some(default) = option
                .default
                .as_ref()
                .filter(|_| !params.contains_key(&option.name))
            {
                if option.is_secret() {
                    self.found.secrets.add(default);
                }
                params.insert(&option.name, default.clone());
            }
        }
    }

    /// Converts a value to the option's type at `depth`, and its items to the next.
    fn convert(&mut self, option: &OptionSpec, value: &mut Value, depth: usize, place: &Place<'_>) {
        let Some(&kind) = option.kinds.get(depth) else {
            return;
        };
        let (name, found) = (&option.name, python::type_name(value));
        match self.rules.mode {
            Mode::Example if is_template(value) => return,
            Mode::Call if coerce::changes_shape(value, kind) => {
                let subject = if depth == 0 { "" } else { "each item of " };
                return self.breach(
                    Some(format!(
                        "{subject}'{name}' must be of type {}, not {found}",
                        kind.name()
                    )),
                    place,
                );
            }
            Mode::Task if kind == Kind::Str && matches!(value, Value::Float(_)) => {
                self.found.advice.insert(format!(
                    "Option {}{name} takes a string but was given a float, which loses trailing zeros \
                     (1.10 becomes 1.1). Put the value in quotes.",
                    place.prefix
                ));
            }
            _ => {}
        }
        let secret = place.secret || option.holds_secret();
        if let Err(reason) = coerce::coerce(value, kind, secret, self.rules.env) {
            let subject = match depth {
                0 => format!(
                    "argument '{name}' is of type {found}{}",
                    place.found_in("'", "'.")
                ),
                _ => format!(
                    "Elements value for option '{name}'{} is of type {found}",
                    place.found_in("'", "'")
                ),
            };
            self.found.error.get_or_insert(format!(
                "{subject} and we were unable to convert to {}: {reason}",
                kind.name()
            ));
            return;
        }
        match value {
            Value::List(items) => items
                .iter_mut()
                .for_each(|item| self.convert(option, item, depth + 1, place)),
            Value::Dict(dict) => dict
                .iter_mut()
                .for_each(|(_, item)| self.convert(option, item, depth + 1, place)),
            _ => {}
        }
    }

    fn suboptions(&mut self, spec: &'a Spec, params: &mut Dict, place: &Place<'a>) {
        for option in &spec.options {
            let (Some(sub), Some(value)) = (&option.suboptions, params.get_mut(&option.name))
            else {
                continue;
            };
            if option.apply_defaults && value.is_null() && option.kinds == [Kind::Dict] {
                *value = Dict::new().into();
            }
            let mut inner = Place {
                parents: [&place.parents[..], &[option.name.as_str()]].concat(),
                prefix: String::new(),
                secret: place.secret || option.is_secret(),
            };
            for_each_innermost(
                value,
                &option.kinds,
                &format!("{}{}", place.prefix, option.name),
                &mut |block, label| {
                    if let Value::Dict(block) = block {
                        inner.prefix = format!("{label}.");
                        self.level(sub, block, &inner);
                    }
                },
            );
        }
    }
}

/// Visits the innermost values of a converted option, each with a label such as `rules[2]`.
pub fn for_each_innermost(
    value: &mut Value,
    kinds: &[Kind],
    label: &str,
    visit: &mut dyn FnMut(&mut Value, &str),
) {
    match (value, kinds) {
        (Value::List(items), [_, inner @ ..]) if !inner.is_empty() => {
            for (index, item) in items.iter_mut().enumerate() {
                for_each_innermost(item, inner, &format!("{label}[{index}]"), visit);
            }
        }
        (Value::Dict(dict), [Kind::Dict, inner @ ..]) if !inner.is_empty() => {
            for (key, item) in dict.iter_mut() {
                for_each_innermost(item, inner, &format!("{label}[{key}]"), visit);
            }
        }
        (value, [_]) => visit(value, label),
        _ => {}
    }
}
