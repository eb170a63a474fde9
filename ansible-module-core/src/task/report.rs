//! The one way out: everything that a task reports is shaped and masked here.

use indexmap::IndexSet;

use crate::declaration::result_keys::{expected_type, reserved_key};
use crate::error::EXCERPT_LIMIT;
use crate::mask::{HIDDEN, HIDDEN_VALUE, Masker};
use crate::spec::Removal;
use crate::{Context, Dict, Error, Result, Value};

/// How much is kept of stray output.
pub const STRAY_LIMIT: usize = 64 << 10;

/// Ansible 2.19 and later decode a mapping with this key as one of their own types.
const TYPE_TAG: &str = "__ansible_type";

pub struct Report {
    ctx: Context,
    masker: Masker,
    /// Encoded forms of secrets in the return values, which the controller would not recognise.
    disguises: IndexSet<String>,
}

impl Report {
    pub fn new(ctx: Context) -> Self {
        Self {
            masker: Masker::new(&ctx.secrets),
            ctx,
            disguises: IndexSet::new(),
        }
    }

    /// How much stray output [`Self::finish`] needs to see.
    pub fn stray_needed(&self) -> usize {
        STRAY_LIMIT + self.masker.lookahead()
    }

    pub fn finish(mut self, outcome: Result<Value>, [stdout, stderr]: [Vec<u8>; 2]) -> Dict {
        let mut result = Dict::new()
            .with("changed", self.ctx.changed)
            .with("failed", outcome.is_err());
        match outcome {
            Ok(Value::Dict(fields)) => self.add_output(&mut result, fields),
            Ok(_) => {}
            Err(error) => self.add_error(&mut result, error),
        }
        let facts = std::mem::take(&mut self.ctx.facts);
        result.insert_some("ansible_facts", self.returned(facts.into()));
        result.insert_some("diff", self.diff());
        for (key, text) in [("module_stdout", stdout), ("module_stderr", stderr)] {
            result.insert_some(
                key,
                (!text.is_empty()).then(|| self.masker.excerpt(&text, STRAY_LIMIT)),
            );
        }
        if let Some(params) = self.ctx.invocation.take() {
            result.insert(
                "invocation",
                Dict::new().with("module_args", self.scrubbed(params.into())),
            );
        }
        if result.iter_mut().fold(false, |renamed, (_, value)| {
            rename_type_tags(value) | renamed
        }) {
            self.ctx.warn(format!(
                "Renamed the key {TYPE_TAG} in the result to {TYPE_TAG}_, as Ansible reserves it."
            ));
        }
        result.insert_some("warnings", self.warnings());
        result.insert_some("deprecations", self.deprecations());
        result.insert_some(
            "_ansible_new_secrets",
            self.ctx.settings.controller_masks().then(|| self.secrets()),
        );
        result
    }

    pub fn warnings(&self) -> Value {
        self.ctx
            .warnings
            .iter()
            .map(|text| self.masker.text(text))
            .collect()
    }

    pub fn deprecations(&self) -> Value {
        let describe = |(text, removal): &(String, Removal)| {
            let collection = removal
                .collection
                .clone()
                .or_else(|| self.ctx.settings.collection.clone());
            Removal {
                collection,
                ..removal.clone()
            }
            .describe(Dict::new().with("msg", self.masker.text(text)))
        };
        self.ctx.deprecations.iter().map(describe).collect()
    }

    /// What a controller that masks should be told to mask.
    pub fn secrets(&self) -> Value {
        let mut all = IndexSet::new();
        all.extend(
            self.ctx
                .secrets
                .spellings()
                .iter()
                .map(|secret| String::from_utf8_lossy(secret).into_owned()),
        );
        all.extend(self.disguises.iter().map(String::from));
        all.iter().collect()
    }

    pub fn message(&self, error: &Error) -> String {
        let message = self.masker.text(&error.chain());
        match error.excerpt.trim_ascii() {
            [] => message,
            excerpt => format!("{message}: {}", self.masker.excerpt(excerpt, EXCERPT_LIMIT)),
        }
    }

    fn add_output(&mut self, result: &mut Dict, fields: Dict) {
        for (name, value) in fields {
            match name.as_str() {
                "rc" | "stdout" | "stderr" | "msg" if value.is_null() => {}
                "rc" => drop(result.insert(name, value)),
                _ => drop(result.insert(name, self.returned(value))),
            }
        }
    }

    fn add_error(&mut self, result: &mut Dict, error: Error) {
        result.insert("msg", self.message(&error));
        for (name, value) in error.fields {
            match (name, &value) {
                ("exception", Value::String(_)) if !self.ctx.settings.tracebacks => {}
                ("rc", Value::Int(_)) => drop(result.insert(name, value)),
                ("exception" | "stdout" | "stderr", Value::String(_) | Value::Bytes(_)) => {
                    result.insert(name, self.scrubbed(value));
                }
                _ if reserved_key(name).is_some() || expected_type(name).is_some() => {
                    drop(result.insert(format!("error_{name}"), self.scrubbed(value)))
                }
                _ => drop(result.insert(name, self.scrubbed(value))),
            }
        }
    }

    /// A value for `register`: real where the controller masks what it shows, and scrubbed elsewhere.
    fn returned(&mut self, value: Value) -> Value {
        if !self.ctx.settings.controller_masks() {
            return self.scrubbed(value);
        }
        self.masker.value(
            value.clone(),
            &|key| self.ctx.public_keys.contains(key),
            &mut |secret| {
                self.disguises
                    .insert(String::from_utf8_lossy(secret).into_owned());
                String::new()
            },
        );
        with_valid_text(value)
    }

    fn scrubbed(&self, mut value: Value) -> Value {
        value = self.masker.value(
            value,
            &|key| self.ctx.public_keys.contains(key),
            &mut |_| HIDDEN.into(),
        );
        mark_whole_values(&mut value);
        value
    }

    /// Each secret gets a number, so that a changed one differs between the sides.
    fn diff(&mut self) -> Value {
        let mut numbers = Dict::new();
        let mut marker = |secret: &[u8]| {
            let secret = secret.escape_ascii().to_string();
            if !numbers.contains_key(&secret) {
                numbers.insert(&secret, numbers.len() + 1);
            }
            format!("<secret {}>", numbers[&secret])
        };
        let mut diffs = std::mem::take(&mut self.ctx.diffs);
        for (_, side) in diffs.iter_mut().flat_map(Dict::iter_mut) {
            *side = self.masker.value(
                std::mem::take(side),
                &|key| self.ctx.public_keys.contains(key),
                &mut marker,
            );
        }
        if diffs.len() == 1 {
            diffs.remove(0).into()
        } else {
            diffs.into()
        }
    }
}

fn mark_whole_values(value: &mut Value) {
    match value {
        Value::String(text) if text == HIDDEN => *text = HIDDEN_VALUE.into(),
        Value::List(items) => items.iter_mut().for_each(mark_whole_values),
        Value::Dict(dict) => dict
            .iter_mut()
            .for_each(|(_, item)| mark_whole_values(item)),
        _ => {}
    }
}

fn rename_type_tags(value: &mut Value) -> bool {
    match value {
        Value::List(items) => items
            .iter_mut()
            .fold(false, |renamed, item| rename_type_tags(item) | renamed),
        Value::Dict(dict) => {
            let tagged = dict
                .remove(TYPE_TAG)
                .map(|tag| dict.insert(format!("{TYPE_TAG}_"), tag))
                .is_some();
            dict.iter_mut().fold(tagged, |renamed, (_, item)| {
                rename_type_tags(item) | renamed
            })
        }
        _ => false,
    }
}

/// Ansible refuses a result with text that is not UTF-8.
fn with_valid_text(value: Value) -> Value {
    match value {
        Value::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        Value::List(items) => items.into_iter().map(with_valid_text).collect(),
        Value::Dict(dict) => Value::Dict(
            dict.into_iter()
                .map(|(key, item)| (key, with_valid_text(item)))
                .collect(),
        ),
        other => other,
    }
}
