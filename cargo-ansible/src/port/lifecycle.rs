//! A module's deprecation, its former names, and the releases that its parts came with.

use ansible_module_core::Value;

use super::prose::one_line;
use super::repair::is_date;
use super::writer::Writer;
use crate::project::is_plain_name;

impl Writer<'_> {
    /// `#[module(deprecated(..))]`, or else comments on why there is none.
    pub fn deprecation(&mut self, deprecated: &Value) -> String {
        if deprecated.is_null() {
            return String::new();
        }
        let removal = removal_setting(&deprecated["removed_in"], &deprecated["removed_at_date"]);
        let Some(removal) = removal else {
            let note = format!(
                "the deprecation has no valid version or date, and is left out: {deprecated}"
            );
            return self.finding("deprecated", &note);
        };
        let note = format!(
            "the original is deprecated, so the port is too; check that `{removal}` suits your collection"
        );
        let mut comments = self.finding("", &note);

        let mut why = self.one_paragraph(&deprecated["why"], "deprecated", &mut comments);
        if why.is_empty() {
            why = "TODO: say why.".into();
        }
        let mut settings = format!("{removal}, why = {why:?}");
        // Ansible takes both spellings.
        let mut alternative = &deprecated["alternative"];
        if alternative.is_null() {
            alternative = &deprecated["alternatives"];
        }
        let alternative = self.one_paragraph(alternative, "deprecated", &mut comments);
        if !alternative.is_empty() {
            settings += &format!(", alternative = {alternative:?}");
        }
        format!("{comments}#[module(deprecated({settings}))]\n")
    }

    /// A former name matters only to playbooks that name this very collection.
    pub fn former_names(&mut self, redirects: &Value, is_same_collection: bool) -> String {
        let Some(redirects) = redirects.as_dict() else {
            return String::new();
        };
        let mut source = String::new();
        for (name, deprecation) in redirects.iter() {
            if !is_same_collection || !is_plain_name(name) {
                let note = format!(
                    "the original's collection redirects `{name}` to it, and yours does not; see `former_name`"
                );
                source += &self.finding("", &note);
                continue;
            }
            let removal = removal_setting(
                &deprecation["removal_version"],
                &deprecation["removal_date"],
            );
            source += &match removal {
                Some(removal) => format!("#[module(former_name({name:?}, {removal}))]\n"),
                None => format!("#[module(former_name = {name:?})]\n"),
            };
        }
        source
    }

    /// The setting for the `version_added` of a module, an option or a return value, if that is kept.
    pub fn version_added(&self, documented: &Value) -> Option<String> {
        let collection = self.keeps_versions_of?;
        // A fragment of another collection counts in that one's releases.
        let is_foreign = documented["version_added_collection"]
            .as_str()
            .is_some_and(|other| other != collection);
        let version = one_line(&documented["version_added"]);
        if is_foreign || version.is_empty() {
            return None;
        }
        Some(format!("version_added = {version:?}"))
    }

    /// One comment for all the `version_added` of the documentation and of the return values.
    pub fn versions_added(&mut self, captured: &Value) -> String {
        let has_any =
            has_version_added(&captured["doc"]) || has_version_added(&captured["returns"]);
        if !has_any || self.keeps_versions_of.is_some() {
            return String::new();
        }
        let note = "each `version_added` is left out, as it names a release of the original's \
            collection; add your own";
        self.finding("", note)
    }
}

/// `date = ".."` or `version = ".."`, if either has a form that the derive accepts.
fn removal_setting(version: &Value, date: &Value) -> Option<String> {
    let (version, date) = (one_line(version), one_line(date));
    if is_date(&date) {
        return Some(format!("date = {date:?}"));
    }
    if !version.is_empty() {
        return Some(format!("version = {version:?}"));
    }
    None
}

fn has_version_added(value: &Value) -> bool {
    let Some(entries) = value.as_dict() else {
        return false;
    };
    !entries["version_added"].is_null() || entries.iter().any(|(_, inner)| has_version_added(inner))
}
