//! What the launcher asks of a module that has a Python twin, and the note that answers it.
//!
//! To compare the two, the launcher has Rust predict, lets Python run, and then has Rust inspect the same files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::error::Obstacle;
use crate::task::Context;
use crate::task::settings::Settings;
use crate::{Dict, Result, Value};

const REQUEST_KEY: &str = "_ansible_rust_twin";
/// The launcher takes this out of the result.
pub const NOTE_KEY: &str = "__ansible_rust_twin";

const TOO_LATE: &str = "Python cannot take over, as the task has made a change. \
    Call `Error::hand_back` before the first one.";

pub enum Request {
    /// The module is no twin.
    Nothing,
    Run,
    /// A dry run, whose note says how it would leave the files.
    Predict,
    /// No run. The note says what is at these paths.
    Inspect(Vec<PathBuf>),
}

impl Request {
    pub fn of(arguments: &Dict) -> Self {
        let request = &arguments[REQUEST_KEY];
        match (request.as_str(), request.as_list()) {
            (Some("run"), _) => Self::Run,
            (Some("predict"), _) => Self::Predict,
            (_, Some(paths)) => {
                let paths = paths.iter().filter_map(Value::as_str);
                Self::Inspect(paths.map(PathBuf::from).collect())
            }
            _ => Self::Nothing,
        }
    }

    pub fn adjust(&self, settings: &mut Settings) {
        // The options, with their defaults, tell which files Python may write.
        if matches!(self, Self::Predict) {
            settings.inject_invocation = true;
        }
    }

    /// What the launcher needs to know of a finished run.
    pub fn note(&self, ctx: &mut Context, outcome: &mut Result<Value>) -> Dict {
        let mut note = Dict::new();
        if matches!(self, Self::Nothing) {
            return note;
        }
        if let Err(error) = outcome {
            match error.details.obstacle {
                Some(Obstacle::HandedBack) if ctx.changed() => {
                    error.details.advice = Some(TOO_LATE);
                }
                Some(Obstacle::HandedBack) => note = note.with("obstacle", "handed_back"),
                Some(Obstacle::NoSandbox) => note = note.with("obstacle", "no_sandbox"),
                None => {}
            }
        }
        if matches!(self, Self::Predict) {
            note.extend(prediction(ctx));
        }
        // Python is about to run the task, and Ansible would add these to that result.
        if !note.is_empty() {
            ctx.to_report.warnings.clear();
            ctx.to_report.deprecations.clear();
        }
        note
    }
}

/// The whole result of [`Request::Inspect`].
pub fn inspection(paths: &[PathBuf]) -> Dict {
    let mut files = Dict::new();
    for path in paths {
        files.insert(path.to_string_lossy(), snapshot::on_disk(path));
    }
    let note = Dict::new().with("files", files);
    Dict::new().with("changed", false).with(NOTE_KEY, note)
}

fn prediction(ctx: &Context) -> Dict {
    let mut paths = ctx.predicted.paths();
    for (_, value) in ctx.to_report.invocation.iter().flatten() {
        add_named_paths(value, &mut paths);
    }

    let masker = ctx.secrets.masker();
    let mut has_other_changes = ctx.predicted.has_other_changes();
    let mut makes_backup = false;
    let mut files = Dict::new();
    for path in &paths {
        let (before, after) = (snapshot::on_disk(path), snapshot::predicted(ctx, path));
        // A backup is named after the process and the moment, so Python's has another name.
        let is_backup = path.to_string_lossy().ends_with('~') && before["kind"] == "absent".into();
        makes_backup |= is_backup && before != after;
        // The note is not masked, and holds only text.
        match path.to_str().filter(|text| masker.text(text) == *text) {
            Some(_) if is_backup => {}
            Some(text) => {
                let states = Dict::new().with("before", before).with("after", after);
                files.insert(text, states);
            }
            None => has_other_changes |= before != after,
        }
    }
    Dict::new()
        .with("files", files)
        .with("has_other_changes", has_other_changes)
        .with("makes_backup", makes_backup)
        .with("has_own_diff", ctx.to_report.own_diff.is_some())
        .with("has_secrets", !ctx.secrets.reportable().is_empty())
}

/// Adds each path that an option names and that leads somewhere, with the file that a link there leads to.
fn add_named_paths(value: &Value, paths: &mut BTreeSet<PathBuf>) {
    match value {
        Value::String(text) if text.starts_with('/') && !text.contains('\n') => {
            let path = PathBuf::from(text);
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
            let mut found = Vec::from_iter(path.canonicalize().ok());
            if let (Some(folder), Some(name)) = (folder, path.file_name()) {
                found.push(folder.join(name));
            }
            // What the kernel shows as files changes by itself.
            found.retain(|path| !path.starts_with("/proc") && !path.starts_with("/sys"));
            paths.extend(found);
        }
        Value::List(items) => {
            for item in items {
                add_named_paths(item, paths);
            }
        }
        Value::Dict(entries) => {
            for (_, item) in entries {
                add_named_paths(item, paths);
            }
        }
        _ => {}
    }
}

#[cfg(feature = "files")]
use crate::files::snapshot;

/// Without that feature a module predicts no file, and cannot take a checksum.
#[cfg(not(feature = "files"))]
mod snapshot {
    use std::path::Path;

    use crate::Dict;
    use crate::task::Context;

    pub fn on_disk(_: &Path) -> Dict {
        Dict::new()
    }

    pub fn predicted(_: &Context, _: &Path) -> Dict {
        Dict::new()
    }
}
