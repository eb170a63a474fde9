//! What an author's `run` works with: it makes changes, and collects what the task reports.

use std::path::Path;

use indexmap::IndexSet;
use serde_core::Serialize;

use super::claims::Claims;
use super::hiding::mask_given;
use super::known_secrets::KnownSecrets;
use super::scratch::Scratch;
use super::settings::Settings;
use super::to_report::ToReport;
use super::trace::Trace;
use super::{Change, Deprecation, Permit, diff, dropped, old_secrets, permit, stored_secrets};
use crate::dry_run::files::PredictedFiles;
use crate::dry_run::memory::Memory;
use crate::error::located;
use crate::types::{ArgType, ModuleOutput, OutputType, Secret};
use crate::validate::Validated;
use crate::value::IntoValue;
use crate::{Dict, Error, Result, Value};

/// One run of a module: how Ansible called it, and what it has to report.
pub struct Context {
    pub(crate) settings: Settings,
    pub(crate) to_report: ToReport,
    pub(crate) secrets: KnownSecrets,
    /// The values of `str` options that have arrived as numbers or booleans.
    pub(crate) unquoted: IndexSet<String>,
    #[cfg(feature = "session")]
    pub(super) sessions: super::session::Sessions,
    pub(crate) predicted: PredictedFiles,
    /// What the earlier tasks would have done. A real run has none.
    pub(crate) memory: Option<Memory>,
    pub(crate) claims: Claims,
    /// The module's name, if it is declared `read_only`.
    pub(super) read_only_module: Option<String>,
    pub(crate) trace: Trace,
    pub(super) scratch: Option<Scratch>,
}

impl Context {
    pub(crate) fn new(mut settings: Settings) -> Self {
        let memory = Memory::new(std::mem::take(&mut settings.memory));
        Self {
            memory: memory.filter(|_| settings.check_mode),
            #[cfg(feature = "session")]
            sessions: super::session::Sessions::new(std::mem::take(&mut settings.sessions)),
            trace: Trace::new(settings.wants_debug_lines()),
            secrets: KnownSecrets::new(std::mem::take(&mut settings.controller_secrets)),
            settings,
            to_report: ToReport::default(),
            unquoted: IndexSet::new(),
            predicted: PredictedFiles::default(),
            claims: Claims::default(),
            read_only_module: None,
            scratch: None,
        }
    }

    /// Takes over what validation found, and gives the arguments if they are valid.
    pub(crate) fn absorb(&mut self, validated: Validated) -> Result<Dict> {
        self.secrets.of_options.merge(validated.secrets);
        self.unquoted.extend(validated.unquoted);
        self.to_report.warnings.extend(validated.warnings);
        self.to_report.warnings.extend(validated.advice);
        self.to_report.deprecations.extend(validated.deprecations);
        if let Some(message) = validated.error {
            return Err(message.into());
        }
        if self.secrets.of_options.has_mask() {
            for (name, value) in &validated.params {
                if self.secrets.of_options.has_mask_in(value) {
                    return Err(mask_given(format!("the option {name}")));
                }
            }
        }
        Ok(validated.params)
    }

    /// Hides in the diffs the secrets that nobody has declared. It comes last, when all secrets are known.
    pub(super) fn hide_old_secrets(&mut self) {
        if self.to_report.diffs.is_empty() {
            return;
        }
        let finder = self.secrets.finder();
        for diff in &mut self.to_report.diffs {
            old_secrets::hide_in(diff, &finder);
            stored_secrets::hide_in(diff, &finder);
        }
    }

    /// Whether this run can get a permit.
    pub(crate) fn may_write(&self) -> bool {
        !self.check_mode() && self.read_only_module.is_none()
    }

    /// Fails in a module that has promised to change nothing.
    #[track_caller]
    pub(super) fn refuse_if_read_only(&self) -> Result<()> {
        match &self.read_only_module {
            Some(name) => Err(Error::msg(format!(
                "{name} is declared `read_only`, but has a change to make. Declare `check_mode` instead."
            ))),
            None => Ok(()),
        }
    }

    /// Whether this is a dry run (`--check`).
    pub fn check_mode(&self) -> bool {
        self.settings.check_mode
    }

    /// Whether the user asked for diffs (`--diff`). It is false in a module that declares `diff_mode(none)`.
    pub fn diff_mode(&self) -> bool {
        self.settings.diff
    }

    /// The number of `-v` flags.
    pub fn verbosity(&self) -> u8 {
        self.settings.verbosity
    }

    /// Whether a change has been recorded so far.
    pub fn changed(&self) -> bool {
        self.to_report.changed
    }

    /// Brings something from its `current` state to the `desired` one.
    ///
    /// If the two are equal, nothing happens. Otherwise the task is `changed`, `--diff` shows both, and
    /// `apply` is called unless this is a dry run. The task stays `changed` if `apply` fails, since it
    /// may have got part of the way.
    ///
    /// ```
    /// # use ansible_module_core::prelude::*;
    /// # fn replicas() -> Result<u32> { Ok(1) }
    /// # fn scale(_: &Permit, _: u32) -> Result<()> { Ok(()) }
    /// fn ensure_replicas(ctx: &mut Context, wanted: u32) -> Result<()> {
    ///     ctx.converge(&replicas()?, &wanted, |permit| scale(permit, wanted))?;
    ///     Ok(())
    /// }
    /// ```
    #[track_caller]
    pub fn converge<S, T>(
        &mut self,
        current: &S,
        desired: &S,
        apply: impl FnOnce(&Permit) -> Result<T>,
    ) -> Result<Change<T>>
    where
        S: Serialize + PartialEq + ?Sized,
    {
        if current == desired {
            return Ok(Change::Unneeded);
        }
        self.refuse_if_read_only()?;
        if self.diff_mode() {
            let before = Value::from_serialize(current)?;
            let after = Value::from_serialize(desired)?;
            self.to_report.diffs.push(diff::between(before, after));
        }
        self.to_report.changed = true;
        self.unless_dry_run(apply)
    }

    /// Makes a change that has no state to compare, such as a restart. `--diff` shows `what`.
    #[track_caller]
    pub fn change<T>(
        &mut self,
        what: impl std::fmt::Display,
        apply: impl FnOnce(&Permit) -> Result<T>,
    ) -> Result<Change<T>> {
        self.refuse_if_read_only()?;
        self.record([Dict::new().with("prepared", format!("{what}\n"))]);
        self.unless_dry_run(apply)
    }

    /// Returns this as the task's `diff`, even without `--diff`, in place of the one from its changes.
    ///
    /// It is for playbooks that read `result.diff` of a Python module that this one replaces. Give a mapping with
    /// `before` and `after`, and perhaps `before_header` and `after_header`, or a list of those. Secrets are masked.
    pub fn set_diff(&mut self, diff: impl IntoValue) {
        self.to_report.own_diff = Some(diff.into());
    }

    /// Marks the task as changed, and keeps the diffs if the user asked for them.
    pub(crate) fn record(&mut self, diffs: impl IntoIterator<Item = Dict>) {
        self.to_report.changed = true;
        if self.diff_mode() {
            self.to_report.diffs.extend(diffs);
        }
    }

    /// Calls `apply` with a permit. The caller has recorded the change.
    #[track_caller]
    pub(crate) fn unless_dry_run<T>(
        &mut self,
        apply: impl FnOnce(&Permit) -> Result<T>,
    ) -> Result<Change<T>> {
        self.refuse_if_read_only()?;
        if self.check_mode() {
            self.predicted.note_other_change();
            Ok(Change::Predicted)
        } else {
            let value = located(permit::lend(apply))?;
            dropped::note(&value);
            Ok(Change::Applied(value))
        }
    }

    /// Notes a line that `-vvv` shows, in order with each command and request.
    ///
    /// Secrets are masked, even those that are learnt later. Under `no_log` nothing is shown.
    ///
    /// ```
    /// # use ansible_module_core::prelude::*;
    /// # fn report(ctx: &mut Context, sites: &[String]) {
    /// ctx.debug(format!("found {} sites", sites.len()));
    /// # }
    /// ```
    pub fn debug(&self, text: impl std::fmt::Display) {
        self.trace.add(text);
    }

    /// Shows a warning, once however often it is repeated.
    pub fn warn(&mut self, text: impl std::fmt::Display) {
        self.to_report.warnings.insert(text.to_string());
    }

    /// Says that something which the task uses goes away in this `version` of the collection.
    pub fn deprecate(&mut self, text: impl std::fmt::Display, version: &str) {
        self.deprecate_with(Deprecation::in_version(text, version));
    }

    /// Says that something which the task uses goes away after this `date`, such as `2030-01-31`.
    pub fn deprecate_after(&mut self, text: impl std::fmt::Display, date: &str) {
        self.deprecate_with(Deprecation::after(text, date));
    }

    /// The same, on behalf of another collection or with advice.
    pub fn deprecate_with(&mut self, deprecation: Deprecation) {
        self.to_report
            .deprecations
            .push((deprecation.text, deprecation.removal));
    }

    /// Has masking leave these keys of the result alone, since they come from the source code.
    pub(crate) fn make_public(&mut self, keys: Vec<&'static str>) {
        self.to_report
            .public_keys
            .extend(keys.into_iter().map(String::from));
    }

    /// Sets a fact about the host.
    #[doc(alias = "ansible_facts")]
    pub fn set_fact<T: OutputType>(&mut self, name: &'static str, value: T) {
        self.make_public(T::RETURN.field_names());
        self.to_report.public_keys.insert(name.to_owned());
        self.to_report.facts.insert(name, value.to_output());
    }

    /// Has the task return this output if it fails from here on. A later call replaces it.
    pub fn keep_output<O: ModuleOutput>(&mut self, output: &O) {
        self.make_public(O::RETURN.field_names());
        self.to_report.kept_output = match output.to_output() {
            Value::Dict(fields) => fields,
            _ => Dict::new(),
        };
    }

    /// Masks a secret that was learnt at run time, such as an old password or a fresh token.
    /// It is the same as [`Secret::new`].
    pub fn secret<T: ArgType>(&mut self, value: T) -> Secret<T> {
        Secret::new(value)
    }

    /// A private directory that is removed when the task ends. It may be used in a dry run.
    #[doc(alias = "tmpdir")]
    pub fn scratch_dir(&mut self) -> Result<&Path> {
        let scratch = match self.scratch.take() {
            Some(scratch) => scratch,
            None => Scratch::create(&self.settings)?,
        };
        Ok(self.scratch.insert(scratch).path())
    }
}
