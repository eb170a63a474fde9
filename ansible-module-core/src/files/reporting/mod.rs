//! Recording a change, with its diff.

pub mod diff;
pub mod outcome;
