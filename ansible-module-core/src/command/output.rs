//! The exit code and the output of a command that succeeded.

use std::borrow::Cow;

/// What a program answered.
#[derive(Clone, Debug)]
pub struct Output {
    pub(super) rc: i32,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

impl Output {
    /// The exit code.
    pub fn rc(&self) -> i32 {
        self.rc
    }

    /// Standard output as text, with U+FFFD for what is not UTF-8.
    pub fn stdout(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// Standard error as text, with U+FFFD for what is not UTF-8.
    pub fn stderr(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stderr)
    }

    /// Standard output, exactly.
    pub fn stdout_bytes(&self) -> &[u8] {
        &self.stdout
    }
}
