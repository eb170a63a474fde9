//! The count and the time of each phase of a list, for `-vvv`.

use std::time::Instant;

pub struct Phases {
    started: Instant,
    pub lines: Vec<String>,
}

impl Phases {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            lines: Vec::new(),
        }
    }

    /// Of the phases that had nothing to do, only the first gets a line.
    pub fn end(&mut self, verb: &str, count: usize) {
        let elapsed = self.started.elapsed();
        if count > 0 || self.lines.is_empty() {
            self.lines.push(format!("{verb} {count} in {elapsed:.1?}"));
        }
        self.started = Instant::now();
    }
}
