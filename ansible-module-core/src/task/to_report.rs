//! What a task collects for its result while it runs. Nothing here is masked yet.

use indexmap::IndexSet;

use crate::spec::Removal;
use crate::{Dict, Value};

#[derive(Default)]
pub struct ToReport {
    pub changed: bool,
    pub diffs: Vec<Dict>,
    /// What the author has given in place of `diffs`.
    pub own_diff: Option<Value>,
    pub warnings: IndexSet<String>,
    pub deprecations: Vec<(String, Removal)>,
    pub facts: Dict,
    /// What the task returns if it fails.
    pub kept_output: Dict,
    pub invocation: Option<Dict>,
    /// Result keys that come from the source code, which masking leaves alone.
    pub public_keys: IndexSet<String>,
    /// For the launcher: the sessions to be `kept`, by their slots, and the slots that are `wanted`.
    pub sealed_sessions: Dict,
}
