//! The steps of validation, in Python's order, for each level of options.

use indexmap::IndexSet;

use super::constraints::Level;
use super::item::{self, Item, Position};
use super::unknown::UnknownOptions;
use super::{Mode, Rules, choices, coerce, list_text, survey, unquoted};
use crate::declaration::Kind;
use crate::mask::Secrets;
use crate::spec::{OptionSpec, Removal, Spec};
use crate::value::python;
use crate::{Dict, Value};

/// How many of the latest deprecations a new one is compared with. Only a recent one can recur
/// without bound: the same suboption in each item of a list.
const RECENT_DEPRECATIONS: usize = 64;

/// What validation found.
#[derive(Default)]
pub struct Validated {
    /// The arguments, with every option present, and with the aliases that were used.
    pub params: Dict,
    /// The first error. Validation goes on after it, to find every secret.
    pub error: Option<String>,
    /// Warnings that Python gives too.
    pub warnings: IndexSet<String>,
    /// Warnings that Python does not give.
    pub advice: IndexSet<String>,
    /// The values of `str` options that have arrived as numbers or booleans.
    pub unquoted: IndexSet<String>,
    /// A message for each deprecated option or alias that was used.
    pub deprecations: Vec<(String, Removal)>,
    /// The secrets among the arguments, whether those are valid or not.
    pub secrets: Secrets,
}

/// Checks the arguments against the spec, converts them, and fills in those that are left out.
pub fn validate(spec: &Spec, mut params: Dict, rules: Rules<'_>) -> Validated {
    let mut validator = Validator {
        rules,
        found: Validated::default(),
        unknown: UnknownOptions::default(),
    };
    validator.level(spec, &mut params, &Place::default());
    validator.report_unknown_options();

    let mut found = validator.found;
    if rules.mode != Mode::Call {
        for (_, value) in params.iter() {
            found.secrets.add_url_passwords(value);
        }
    }
    found.params = params;
    found
}

/// Where in the tree of suboptions a level stands.
#[derive(Clone, Default)]
struct Place<'a> {
    /// The names of the options that lead here.
    parents: Vec<&'a str>,
    /// Such as `rules[2].`, for warnings.
    prefix: String,
    /// The items of lists and mappings that lead here, for errors.
    items: Vec<Item>,
    /// Whether one of the parents is secret.
    secret: bool,
}

impl Place<'_> {
    /// The place of one item of an option that holds blocks of suboptions.
    fn of_item(
        &self,
        option: &OptionSpec,
        depth: usize,
        position: Position,
        value: &Value,
    ) -> Self {
        let secret = self.secret || option.is_secret();
        let mut place = self.clone();
        place
            .items
            .push(Item::new(option, depth, position, value, secret));
        place
    }

    /// The parents as errors show them. The top level has none.
    fn path(&self) -> Option<String> {
        if self.parents.is_empty() {
            None
        } else {
            Some(self.parents.join(" -> "))
        }
    }
}

struct Validator<'a> {
    rules: Rules<'a>,
    found: Validated,
    unknown: UnknownOptions<'a>,
}

impl<'a> Validator<'a> {
    /// Only the first error is reported, so the order of these steps is part of the behaviour.
    fn level(&mut self, spec: &'a Spec, params: &mut Dict, place: &Place<'a>) {
        let mode = self.rules.mode;

        self.apply_fallbacks(spec, params);
        survey::collect_secrets(spec, params, &mut self.found.secrets);
        let alias_warnings = self.resolve_aliases(spec, params, place);
        if self.found.error.is_none()
            && let Some(malformed) = survey::malformed_block(spec, params, place.secret, mode)
        {
            let items = [place.items.clone(), malformed.items].concat();
            self.fail(malformed.message, &items);
        }
        if place.parents.is_empty() {
            // This covers the suboptions too.
            for (what, removal) in survey::deprecated_options(spec, params, "") {
                self.deprecate(&what, removal);
            }
        } else {
            // A block's warnings come before those of its suboptions, and the top level's come last.
            self.found.warnings.extend(alias_warnings.iter().cloned());
        }
        self.unknown
            .note(spec, params, &place.parents, &place.items);
        for option in &spec.options {
            if option.ignores_null() && params[&option.name].is_null() {
                params.remove(&option.name);
            }
        }

        self.record(Level::new(spec, params, mode).mutually_exclusive(), place);
        self.apply_defaults(spec, params);
        self.record(Level::new(spec, params, mode).required(), place);

        self.convert_options(spec, params, place);
        // Conversion may have given a secret a new form.
        survey::collect_secrets(spec, params, &mut self.found.secrets);
        self.check_choices(spec, params, place);
        self.record(
            Level::new(spec, params, mode).conditional_requirements(),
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

    /// Keeps the error of a check, if it is the first.
    fn record(&mut self, outcome: Result<(), String>, place: &Place<'_>) {
        let Err(message) = outcome else {
            return;
        };
        match place.path() {
            Some(path) => self.fail(format!("{message} found in {path}"), &place.items),
            None => self.fail(message, &place.items),
        }
    }

    fn fail(&mut self, message: String, items: &[Item]) {
        if self.found.error.is_none() {
            self.found.error = Some(message + &item::describe(items));
        }
    }

    fn report_unknown_options(&mut self) {
        let Some(message) = self.unknown.message(self.rules.name, self.rules.kind) else {
            return;
        };
        if self.rules.mode == Mode::Example {
            // A misspelt option is the likelier cause of any other error.
            self.found.error = Some(message);
        } else if !self.rules.ignore_unknown {
            self.fail(message, &[]);
        }
    }

    fn deprecate(&mut self, what: &str, removal: &Removal) {
        let message = format!("{what} is deprecated. See the module docs for more information");
        let entry = (message, removal.clone());
        let deprecations = &mut self.found.deprecations;
        let first_recent = deprecations.len().saturating_sub(RECENT_DEPRECATIONS);
        if !deprecations[first_recent..].contains(&entry) {
            deprecations.push(entry);
        }
    }

    fn apply_fallbacks(&self, spec: &Spec, params: &mut Dict) {
        if self.rules.mode == Mode::Example {
            return;
        }
        for option in &spec.options {
            if !params.contains_key(&option.name)
                && let Some(value) = self.fallback_value(option)
            {
                params.insert(&option.name, value);
            }
        }
    }

    fn fallback_value(&self, option: &OptionSpec) -> Option<Value> {
        for name in &option.env {
            if let Some(text) = (self.rules.env)(name) {
                return Some(Value::from_text_bytes(text));
            }
        }
        let function = option.fallback?;
        function()
    }

    /// Copies each alias's value to its option, and gives a warning wherever that overwrites one.
    fn resolve_aliases(
        &mut self,
        spec: &Spec,
        params: &mut Dict,
        place: &Place<'_>,
    ) -> Vec<String> {
        let prefix = &place.prefix;
        let mut warnings = Vec::new();
        for option in &spec.options {
            let name = &option.name;
            for (alias, removal) in &option.deprecated_aliases {
                if params.contains_key(alias) {
                    self.deprecate(&format!("Alias '{prefix}{alias}'"), removal);
                }
            }
            for alias in &option.aliases {
                let Some(value) = params.get(alias).cloned() else {
                    continue;
                };
                if params.contains_key(name) {
                    warnings.push(format!(
                        "Both option {prefix}{name} and its alias {prefix}{alias} are set."
                    ));
                }
                params.insert(name, value);
            }
        }
        warnings
    }

    fn apply_defaults(&mut self, spec: &Spec, params: &mut Dict) {
        for option in &spec.options {
            if let Some(default) = &option.default
                && !params.contains_key(&option.name)
            {
                if option.is_secret() {
                    self.found.secrets.add(default);
                }
                params.insert(&option.name, default.clone());
            }
        }
    }

    fn convert_options(&mut self, spec: &Spec, params: &mut Dict, place: &Place<'_>) {
        for option in &spec.options {
            let Some(value) = params.get_mut(&option.name) else {
                continue;
            };
            let may_stay_null = !option.required && option.default.is_none();
            if value.is_null() && may_stay_null {
                continue;
            }
            self.convert(option, value, 0, place);
        }
    }

    /// Converts a value to the option's type at `depth`, and its items to the next.
    fn convert(&mut self, option: &OptionSpec, value: &mut Value, depth: usize, place: &Place<'_>) {
        let Some(&kind) = option.kinds.get(depth) else {
            return;
        };
        let mode = self.rules.mode;
        let is_innermost = depth + 1 == option.kinds.len();
        if mode.trusts(value) || (is_innermost && option.is_cleared_by(value)) {
            return;
        }
        let name = &option.name;
        let wanted = kind.name();
        let found = python::type_name(value);

        if mode == Mode::Call && coerce::changes_shape(value, kind) {
            let subject = if depth == 0 { "" } else { "each item of " };
            let message = format!("{subject}'{name}' must be of type {wanted}, not {found}");
            self.record(Err(message), place);
            return;
        }
        if mode == Mode::Task
            && kind == Kind::Str
            && let Some(loss) = unquoted::loss_as_text(option, value)
        {
            let prefix = &place.prefix;
            self.found.advice.insert(format!(
                "Option {prefix}{name} takes a string but was given {loss}. Put the value in quotes."
            ));
        }

        let secret = place.secret || option.holds_secret();
        let is_unquoted = matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_));
        if kind == Kind::Str && is_unquoted && !secret {
            self.found
                .unquoted
                .insert(python::to_text(value).to_string());
        }
        let takes_mappings = option.kinds.get(depth + 1) == Some(&Kind::Dict);
        let is_list_as_text = kind == Kind::List
            && (list_text::is_one(value) || takes_mappings && list_text::is_run_of_mappings(value));
        let outcome = if is_list_as_text {
            Err(list_text::REASON.to_owned())
        } else {
            coerce::coerce(value, kind, secret, self.rules.env)
        };
        if let Err(reason) = outcome {
            let subject = describe_wrong_type(name, found, depth, place);
            let message = format!("{subject} and we were unable to convert to {wanted}: {reason}");
            self.fail(message, &place.items);
            return;
        }

        if is_innermost {
            return;
        }
        for (position, item) in items_of(value) {
            if option.suboptions.is_some() {
                let place = place.of_item(option, depth, position, item);
                self.convert(option, item, depth + 1, &place);
            } else {
                self.convert(option, item, depth + 1, place);
            }
        }
    }

    fn check_choices(&mut self, spec: &Spec, params: &mut Dict, place: &Place<'_>) {
        for option in &spec.options {
            if !option.choices.is_empty()
                && let Some(value) = params.get_mut(&option.name)
            {
                let outcome = choices::check(option, value, place.secret, self.rules.mode);
                self.record(outcome, place);
            }
        }
    }

    fn suboptions(&mut self, spec: &'a Spec, params: &mut Dict, place: &Place<'a>) {
        for option in &spec.options {
            if option.suboptions.is_none() {
                continue;
            }
            let Some(value) = params.get_mut(&option.name) else {
                continue;
            };
            if option.apply_defaults && value.is_null() && option.kinds == [Kind::Dict] {
                *value = Dict::new().into();
            }

            let mut inner = place.clone();
            inner.parents.push(&option.name);
            inner.prefix += &option.name;
            inner.secret |= option.is_secret();
            self.blocks(option, value, 0, inner);
        }
    }

    /// Validates each block of suboptions in a value that is `depth` lists or mappings inside the option.
    fn blocks(
        &mut self,
        option: &'a OptionSpec,
        value: &mut Value,
        depth: usize,
        mut place: Place<'a>,
    ) {
        if depth + 1 == option.kinds.len() {
            if let (Some(spec), Value::Dict(block)) = (&option.suboptions, value) {
                place.prefix.push('.');
                self.level(spec, block, &place);
            }
            return;
        }
        if matches!(value, Value::Dict(_)) && option.kinds[depth] != Kind::Dict {
            // Its conversion has failed.
            return;
        }
        for (position, item) in items_of(value) {
            let subscript = match &position {
                Position::Index(index) => format!("[{index}]"),
                Position::Entry(key) => format!("[{key}]"),
            };
            let mut inner = place.of_item(option, depth, position, item);
            inner.prefix += &subscript;
            self.blocks(option, item, depth + 1, inner);
        }
    }
}

/// The items of a list or a mapping. Any other value has none.
fn items_of(value: &mut Value) -> Box<dyn Iterator<Item = (Position, &mut Value)> + '_> {
    match value {
        Value::List(items) => Box::new((0..).map(Position::Index).zip(items)),
        Value::Dict(dict) => {
            let entries = dict.iter_mut();
            Box::new(entries.map(|(key, item)| (Position::Entry(key.to_owned()), item)))
        }
        _ => Box::new(std::iter::empty()),
    }
}

/// How the error for a failed conversion starts. The punctuation is Python's.
fn describe_wrong_type(name: &str, found: &str, depth: usize, place: &Place<'_>) -> String {
    match (depth, place.path()) {
        (0, None) => format!("argument '{name}' is of type {found}"),
        (0, Some(path)) => format!("argument '{name}' is of type {found} found in '{path}'."),
        (_, None) => format!("Elements value for option '{name}' is of type {found}"),
        (_, Some(path)) => {
            format!("Elements value for option '{name}' found in '{path}' is of type {found}")
        }
    }
}
