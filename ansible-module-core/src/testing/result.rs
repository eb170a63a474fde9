//! The result of a task that a test has run.

use std::fmt::{self, Debug};

use crate::{Dict, Value};

/// What Ansible would have been told, masked. Index it by field name: `result["version"]`.
pub struct TaskResult {
    pub(super) fields: Dict,
    /// The return values and facts, not masked.
    pub(super) real_values: Dict,
    /// The first return value or fact that held a secret before masking, unless that is allowed.
    pub(super) returned_secret: Option<String>,
    /// The first field that shows a forbidden secret after masking.
    pub(super) shown_secret: Option<String>,
}

impl TaskResult {
    /// Whether the task reported a change.
    pub fn changed(&self) -> bool {
        self["changed"] == Value::Bool(true)
    }

    /// Whether the task failed.
    pub fn failed(&self) -> bool {
        self["failed"] == Value::Bool(true)
    }

    /// The message, or the empty string.
    pub fn msg(&self) -> &str {
        self["msg"].as_str().unwrap_or_default()
    }

    /// A return value, or `ansible_facts`, with its secrets in clear, as `register` holds it.
    ///
    /// Before ansible-core 2.22, `register` holds a mask in place of an option's own secret.
    pub fn registered(&self, name: &str) -> &Value {
        self.real_values.get(name).unwrap_or(&self.fields[name])
    }

    /// The warnings.
    pub fn warnings(&self) -> Vec<&str> {
        self["warnings"]
            .items()
            .iter()
            .filter_map(Value::as_str)
            .collect()
    }
}

/// Gives null for a missing field.
impl std::ops::Index<&str> for TaskResult {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        &self.fields[name]
    }
}

/// The result as JSON.
impl fmt::Display for TaskResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.fields, out)
    }
}

impl Debug for TaskResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
