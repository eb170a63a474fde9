//! Several tasks as one dry run.

use super::TaskResult;
use super::task::{Flags, Task};
use crate::plugin::module::Module;
use crate::value::base64;
use crate::{Dict, Value};

/// One `ansible-playbook --check`: each task sees the files and resources that the earlier ones would have made.
///
/// The tasks may be of different modules. [`Task::check`] by itself remembers nothing.
#[derive(Default)]
pub struct DryRun {
    /// The sealed notes and parcels, as the launcher would keep them.
    notes: String,
    parcels: Dict,
}

impl DryRun {
    /// A dry run that has had no task yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs its next task.
    pub fn check<M: Module>(&mut self, task: &Task<'_, M>) -> TaskResult {
        let memory = Dict::new()
            .with("key", base64::encode(&[0; 32]))
            .with("room", i64::MAX)
            .with("notes", &self.notes)
            .with("kept", self.parcels.clone());
        let flags = Flags {
            check: true,
            diff: task.diff,
        };
        let (result, answer) = task.execute_with(flags, memory.into());

        for note in answer["notes"].items().iter().filter_map(Value::as_str) {
            self.notes += note;
            self.notes.push('\n');
        }
        if let Value::Dict(parcels) = &answer["kept"] {
            self.parcels.extend(parcels.clone());
        }
        result
    }
}
