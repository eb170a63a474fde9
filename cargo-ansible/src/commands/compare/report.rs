//! The verdict on a report that playbooks have written under `ansible_rust_twin: compare`.

use std::path::Path;

use ansible_module_core::{ErrorContext, Result};
use serde::Deserialize;

use crate::terminal::{self, status, warning};
use crate::yaml;

/// One task on one host.
#[derive(Deserialize)]
struct Entry {
    module: String,
    host: String,
    task: String,
    differences: Vec<String>,
    not_compared: Vec<String>,
    was_compared: bool,
}

/// Returns whether some task was compared, and none differs.
pub fn judge(path: &Path) -> Result<bool> {
    let (mut compared, mut differing, mut with_gaps) = (0, 0, 0);
    for (index, line) in yaml::read_text(path)?.lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let entry: Entry = serde_json::from_str(line)
            .with_context(|| format!("cannot read line {} of {}", index + 1, path.display()))?;
        let place = format!("{}: {} on {}", entry.task, entry.module, entry.host);
        for difference in &entry.differences {
            terminal::print(&format!("{place}: {difference}\n"))?;
        }
        for gap in &entry.not_compared {
            warning(format!("{place}: not compared: {gap}"));
        }
        compared += usize::from(entry.was_compared);
        differing += usize::from(!entry.differences.is_empty());
        with_gaps += usize::from(!entry.not_compared.is_empty());
    }
    status(
        "Compared",
        format!(
            "tasks: {compared}, with differences: {differing}, not wholly compared: {with_gaps}"
        ),
    );
    Ok(compared > 0 && differing == 0)
}
