//! The one way out: everything that a task reports is shaped and masked here.

use indexmap::IndexSet;

use super::Context;
use super::hiding::{self, HIDDEN_KEY, Hiding};
use super::result_values::{TYPE_TAG, mark_whole_values, rename_type_tags, with_valid_text};
use super::shorten::shorten;
use crate::declaration::result_keys::{
    MEMORY_KEY, PREDICTION_KEY, SESSIONS_KEY, expected_type, reserved_key,
};
use crate::error::EXCERPT_LIMIT;
use crate::mask::{HIDDEN, Masker, REDACTED, Secrets};
use crate::{Dict, Error, Result, Value};

/// How much is kept of stray output.
pub const STRAY_LIMIT: usize = 64 * 1024;
/// How much is kept of a debug line.
const DEBUG_LINE_LIMIT: usize = 4096;

/// The keys of a diff that Ansible reads.
const DIFF_KEYS: [&str; 5] = [
    "before",
    "after",
    "before_header",
    "after_header",
    "prepared",
];

/// A finished run, ready to be told to Ansible.
pub struct Report {
    ctx: Context,
    masker: Masker,
    /// For the options' own secrets, which are masked in return values before ansible-core 2.22.
    option_masker: Option<Masker>,
    /// The secrets in the return values, in whatever form they have there.
    returned_secrets: IndexSet<String>,
    /// The passwords of the URLs in the return values.
    returned_passwords: Secrets,
    /// The return values that were left out, as nothing could hide their secrets.
    left_out: Vec<String>,
}

impl Report {
    pub fn new(ctx: Context) -> Self {
        Self {
            masker: ctx.secrets.masker(),
            option_masker: option_masker(&ctx),
            ctx,
            returned_secrets: IndexSet::new(),
            returned_passwords: Secrets::default(),
            left_out: Vec::new(),
        }
    }

    /// How much stray output [`Self::finish`] needs to see.
    pub fn stray_needed(&self) -> usize {
        STRAY_LIMIT + self.masker.lookahead()
    }

    /// The whole result. `stray` is what the run printed by itself, on stdout and on stderr.
    pub fn finish(mut self, outcome: Result<Value>, stray: [Vec<u8>; 2]) -> Dict {
        let mut result = Dict::new()
            .with("changed", self.ctx.to_report.changed)
            .with("failed", outcome.is_err());
        let traceback = outcome.as_ref().err().and_then(traceback);
        match outcome {
            Ok(Value::Dict(fields)) => self.add_output(&mut result, fields),
            Ok(_) => {}
            Err(error) => {
                let kept = std::mem::take(&mut self.ctx.to_report.kept_output);
                self.add_output(&mut result, kept);
                self.add_error(&mut result, error);
            }
        }
        let facts = std::mem::take(&mut self.ctx.to_report.facts);
        result.insert_some(
            "ansible_facts",
            self.returned("ansible_facts", facts.into()),
        );
        result.insert_some("diff", self.diff());
        let [stdout, stderr] = stray;
        self.add_stray(&mut result, "module_stdout", &stdout);
        self.add_stray(&mut result, "module_stderr", &stderr);
        if let Some(traceback) = traceback {
            self.add_traceback(&mut result, &traceback);
        }
        result.insert_some("invocation", self.invocation());

        let mut renamed = false;
        for (_, value) in result.iter_mut() {
            renamed |= rename_type_tags(value);
        }
        if renamed {
            self.ctx.warn(format!(
                "Renamed the key {TYPE_TAG} in the result to {TYPE_TAG}_, as Ansible reserves it."
            ));
        }

        result.insert_some("warnings", self.warnings());
        result.insert_some("deprecations", self.deprecations());
        result.insert_some(
            SESSIONS_KEY,
            std::mem::take(&mut self.ctx.to_report.sealed_sessions),
        );
        if let Some(memory) = self.ctx.memory.take() {
            if memory.relied_on.is_noted() {
                result.insert(PREDICTION_KEY, true);
            }
            result.insert_some(MEMORY_KEY, memory.answer());
        }
        self.with_secrets_hidden(result)
    }

    /// Asks whoever can to hide the secrets that the result returns. If nobody can, the task fails.
    fn with_secrets_hidden(&self, mut result: Dict) -> Dict {
        match self.ctx.settings.hiding {
            Hiding::ByController => {
                result.insert_some("_ansible_new_secrets", self.secrets());
            }
            Hiding::ByLauncher if !self.returned_secrets.is_empty() => {
                // It comes first, so that the launcher sees it before any secret.
                let secrets: Value = self.returned_secrets.iter().collect();
                let mut marked = Dict::new().with(HIDDEN_KEY, secrets);
                marked.extend(result);
                return marked;
            }
            Hiding::Impossible(obstacle) if !self.left_out.is_empty() => {
                let mut message = hiding::refusal(&self.left_out, obstacle);
                if result["failed"] == Value::Bool(true) {
                    let failure = result["msg"].as_str().unwrap_or_default();
                    message = format!("{}. {message}", failure.trim_end_matches('.'));
                }
                result.insert("failed", true);
                result.insert("msg", message);
            }
            _ => {}
        }
        result
    }

    /// The warnings, masked.
    pub fn warnings(&self) -> Value {
        let warnings = self.ctx.to_report.warnings.iter();
        warnings.map(|text| self.masker.text(text)).collect()
    }

    /// The deprecations, masked. One that names no collection is from the task's own.
    pub fn deprecations(&self) -> Value {
        let mut entries = Vec::new();
        for (text, removal) in &self.ctx.to_report.deprecations {
            let mut removal = removal.clone();
            if removal.collection.is_none() {
                removal.collection = self.ctx.settings.collection.clone();
            }
            let entry = Dict::new().with("msg", self.masker.text(text));
            entries.push(removal.describe(entry));
        }
        entries.into()
    }

    /// What a controller that masks should be told to mask.
    pub fn secrets(&self) -> Value {
        let mut secrets = self.ctx.secrets.reportable();
        secrets.merge(self.returned_passwords.clone());
        let mut all = IndexSet::new();
        for secret in secrets.spellings().iter() {
            all.insert(String::from_utf8_lossy(secret).into_owned());
        }
        all.extend(self.returned_secrets.iter().cloned());
        all.iter()
            .map(|spelling| secrets.for_whole_run(spelling))
            .collect()
    }

    /// An error with its causes and its excerpt of output, masked.
    pub fn message(&self, error: &Error) -> String {
        let mut message = self.masker.text(&error.chain());
        let excerpt = error.excerpt.trim_ascii();
        if !excerpt.is_empty() {
            message += ": ";
            message += &self.masker.excerpt(excerpt, EXCERPT_LIMIT);
        }
        match error.details.advice {
            Some(advice) => format!("{}. {advice}", message.trim_end_matches('.')),
            None => message,
        }
    }

    fn add_output(&mut self, result: &mut Dict, fields: Dict) {
        let mut free_form = Dict::new();
        for (name, value) in fields {
            let is_from_source = self.ctx.to_report.public_keys.contains(&name)
                || reserved_key(&name).is_some()
                || expected_type(&name).is_some();
            match (name.as_str(), value) {
                ("rc" | "stdout" | "stderr" | "msg", Value::Null) => {}
                // Masking could turn the number into text.
                ("rc", value) => {
                    result.insert(name, value);
                }
                ("ansible_facts", Value::Dict(facts)) => self.ctx.to_report.facts.extend(facts),
                // Ansible prints a failed task's message, even if its result is hidden.
                ("msg", value) if !self.ctx.settings.controller_masks() => {
                    result.insert(name, self.scrubbed(value));
                }
                (_, value) if is_from_source => {
                    if let Some(value) = self.returned(&name, value) {
                        result.insert(name, value);
                    }
                }
                (_, value) => {
                    free_form.insert(name, value);
                }
            }
        }
        // As one mapping, so that its keys are masked too.
        if let Some(Value::Dict(entries)) = self.returned("its free-form keys", free_form.into()) {
            result.extend(entries);
        }
    }

    fn add_error(&self, result: &mut Dict, error: Error) {
        result.insert("msg", self.message(&error));
        for (name, value) in error.fields {
            let name = name.as_ref();
            let means_something_to_ansible =
                reserved_key(name).is_some() || expected_type(name).is_some();
            match (name, &value) {
                ("exception", Value::String(_) | Value::Bytes(_)) => {}
                ("rc", Value::Int(_)) => {
                    result.insert(name, value);
                }
                ("stdout" | "stderr", Value::String(_) | Value::Bytes(_)) => {
                    let output = value.text_bytes().unwrap_or_default();
                    let mut shown =
                        shorten(output, error.details.output_is_cut_off, &self.masker).into();
                    mark_whole_values(&mut shown);
                    result.insert(name, shown);
                }
                _ if means_something_to_ansible => {
                    result.insert(format!("error_{name}"), self.scrubbed(value));
                }
                _ => {
                    result.insert(name, self.scrubbed(value));
                }
            }
        }
    }

    fn add_traceback(&self, result: &mut Dict, traceback: &str) {
        let traceback = self.masker.text(traceback);
        if self.ctx.settings.tracebacks {
            result.insert("exception", traceback);
        } else if self.ctx.settings.rust_backtrace {
            // Ansible hides an `exception` that it has not asked for.
            let printed = result["module_stderr"].as_str().unwrap_or_default();
            result.insert("module_stderr", format!("{printed}{traceback}"));
        }
    }

    /// The arguments and the debug lines. No module's output can have this key, and only `-vvv` shows it.
    fn invocation(&mut self) -> Dict {
        let mut invocation = Dict::new();
        if let Some(params) = self.ctx.to_report.invocation.take() {
            invocation.insert("module_args", self.module_args(params));
        }
        let mut lines = Vec::new();
        for line in self.ctx.trace.take() {
            lines.push(self.masker.excerpt(line.as_bytes(), DEBUG_LINE_LIMIT));
        }
        invocation.insert_some("debug", lines);
        invocation
    }

    fn module_args(&self, params: Dict) -> Value {
        if !self.ctx.settings.controller_masks() {
            return self.scrubbed(params.into());
        }
        let is_public = |key: &str| self.ctx.to_report.public_keys.contains(key);
        self.masker
            .value(params.into(), &is_public, &mut |_| REDACTED.into())
    }

    fn add_stray(&self, result: &mut Dict, key: &str, text: &[u8]) {
        if !text.is_empty() {
            result.insert(key, self.masker.excerpt(text, STRAY_LIMIT));
        }
    }

    /// A value for `register`. There is none if it holds a secret that nothing would hide.
    fn returned(&mut self, name: &str, mut value: Value) -> Option<Value> {
        let hiding = self.ctx.settings.hiding;
        if hiding == Hiding::ByMasking {
            return Some(self.scrubbed(value));
        }
        if let Some(masker) = &self.option_masker {
            let is_public = |key: &str| self.ctx.to_report.public_keys.contains(key);
            value = masker.value(value, &is_public, &mut |_| HIDDEN.into());
        }
        let has_secret = self.note_secrets(&value);
        if has_secret && matches!(hiding, Hiding::Impossible(_)) {
            self.left_out.push(name.to_owned());
            return None;
        }
        if self.option_masker.is_some() {
            mark_whole_values(&mut value);
        }
        Some(with_valid_text(value))
    }

    /// Masks a copy of the value, only to learn whether it holds secrets, and in which forms.
    fn note_secrets(&mut self, value: &Value) -> bool {
        let mut has_secret = false;
        let is_public = |key: &str| self.ctx.to_report.public_keys.contains(key);
        let mut note = |secret: &[u8]| {
            // A mask in the place of a URL's password is found as that password.
            if secret != HIDDEN.as_bytes() {
                has_secret = true;
                let form = String::from_utf8_lossy(secret).into_owned();
                self.returned_secrets.insert(form);
            }
            String::new()
        };
        self.masker.value(value.clone(), &is_public, &mut note);
        if has_secret {
            self.returned_passwords.add_url_passwords(value);
        }
        has_secret
    }

    /// The value with every secret hidden.
    fn scrubbed(&self, value: Value) -> Value {
        let is_public = |key: &str| self.ctx.to_report.public_keys.contains(key);
        let mut masked = self.masker.value(value, &is_public, &mut |_| HIDDEN.into());
        mark_whole_values(&mut masked);
        masked
    }

    /// Each secret gets a number, so that a changed one differs between the sides.
    fn diff(&mut self) -> Value {
        let mut diffs = std::mem::take(&mut self.ctx.to_report.diffs);
        let diff = match self.ctx.to_report.own_diff.take() {
            Some(own) => own,
            None if diffs.len() == 1 => diffs.remove(0).into(),
            None => diffs.into(),
        };
        let is_public =
            |key: &str| DIFF_KEYS.contains(&key) || self.ctx.to_report.public_keys.contains(key);
        let mut seen = IndexSet::new();
        let mut numbered = |secret: &[u8]| {
            let (index, _is_new) = seen.insert_full(secret.to_vec());
            format!("<secret {}>", index + 1)
        };
        self.masker.value(diff, &is_public, &mut numbered)
    }
}

/// A short password may occur in a token by chance, and must not break it.
fn option_masker(ctx: &Context) -> Option<Masker> {
    if matches!(
        ctx.settings.hiding,
        Hiding::ByController | Hiding::ByMasking
    ) {
        return None;
    }
    let secrets = ctx.secrets.of_options.declared();
    if secrets.is_empty() {
        return None;
    }
    Some(Masker::only(&secrets).sparing_parts_of(ctx.secrets.masker()))
}

/// The error's own `exception`, as a panic has, or else its places in the author's source.
fn traceback(error: &Error) -> Option<String> {
    if let Some(text) = error.field("exception").and_then(Value::lossy_text) {
        return Some(text.into_owned());
    }
    let (origin, callers) = error.details.places.split_first()?;
    let mut text = format!("failed at {origin}");
    for place in callers {
        text += &format!("\npassed on at {place}");
    }
    Some(text)
}
