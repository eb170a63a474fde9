//! When a file was last modified and read.

use std::path::Path;
use std::time::SystemTime;

use super::denial;
use crate::files::disk::pinned::pin;
use crate::sys::clock::{self, NewTime};
use crate::{ErrorContext, Result};

/// What a modification or access time should be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timestamp {
    /// Whatever it is.
    #[default]
    Preserve,
    /// The time of the run. This is a change every time.
    Now,
    /// This time.
    At(SystemTime),
}

impl Timestamp {
    /// Reads a time as Ansible's `file` does: `now`, `preserve`, or the host's local time in a `strptime` format.
    ///
    /// ```
    /// use ansible_module_core::files::Timestamp;
    ///
    /// let format = "%Y%m%d%H%M.%S";
    /// assert!(matches!(Timestamp::parse("203001312359.59", format)?, Timestamp::At(_)));
    /// assert_eq!(Timestamp::parse("now", format)?, Timestamp::Now);
    /// # Ok::<(), ansible_module_core::Error>(())
    /// ```
    pub fn parse(text: &str, format: &str) -> Result<Self> {
        match text {
            "preserve" => Ok(Self::Preserve),
            "now" => Ok(Self::Now),
            _ => clock::parse(text, format).map(Self::At).with_context(|| {
                format!("'{text}' is not now, preserve, or a time in the format {format}")
            }),
        }
    }

    /// What a diff shows, unless the `current` time will do.
    pub(crate) fn difference(self, current: Option<SystemTime>) -> Option<String> {
        match self {
            Self::Now => Some("now".to_owned()),
            Self::At(wanted) if current != Some(wanted) => Some(clock::format(wanted)),
            Self::At(_) | Self::Preserve => None,
        }
    }

    /// What becomes of the `current` time. `None` is a moment during the run.
    pub(crate) fn applied_to(self, current: Option<SystemTime>) -> Option<SystemTime> {
        match self {
            Self::Preserve => current,
            Self::Now => None,
            Self::At(wanted) => Some(wanted),
        }
    }

    fn for_system(self) -> NewTime {
        match self {
            Self::Preserve => NewTime::Unchanged,
            Self::Now => NewTime::Now,
            Self::At(wanted) => NewTime::At(wanted),
        }
    }
}

impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        Self::At(time)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Times {
    pub modified: Timestamp,
    pub accessed: Timestamp,
}

impl Times {
    pub fn set(self, path: &Path) -> Result<()> {
        if self == Self::default() {
            return Ok(());
        }
        let (accessed, modified) = (self.accessed.for_system(), self.modified.for_system());
        clock::set_file_times(&pin(path)?, accessed, modified)
            .map_err(|error| denial::of_entry(error, path))
            .context("cannot set the times")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: &str = "%Y%m%d%H%M.%S";

    #[test]
    fn a_local_time_is_shown_as_it_was_given() {
        for (text, shown) in [
            ("203001312359.59", "2030-01-31@23:59:59"),
            ("203007010000.00", "2030-07-01@00:00:00"),
            ("196001021200.00", "1960-01-02@12:00:00"),
        ] {
            let time = Timestamp::parse(text, FORMAT).unwrap();
            assert_eq!(time.difference(None).unwrap(), shown);
        }
    }

    #[test]
    fn what_is_no_time_is_rejected() {
        for text in ["", "Now", "203002310000.00", "203001312359.59 UTC", "\0"] {
            let error = Timestamp::parse(text, FORMAT).unwrap_err();
            assert!(error.to_string().contains(FORMAT), "{error}");
        }
    }
}
