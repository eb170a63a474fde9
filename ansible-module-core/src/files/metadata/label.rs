//! SELinux labels, such as `system_u:object_r:etc_t:s0`.

use std::ffi::CStr;
use std::path::Path;

use super::options::FileOptions;
use crate::command::Command;
use crate::files::disk::entry::Entry;
use crate::files::disk::pinned::pin;
use crate::sys::xattr;
use crate::{ErrorContext, Result};

const XATTR: &CStr = c"security.selinux";
/// User, role, type and level. The level may hold colons of its own.
const PARTS: usize = 4;

/// The parts of a label that a task asks for.
#[derive(Clone, Default)]
pub struct Label {
    parts: [Option<String>; PARTS],
}

pub struct Relabelling {
    pub current: String,
    pub wanted: String,
}

impl Label {
    pub fn wanted(options: &FileOptions, path: &Path) -> Result<Self> {
        let mut parts = [
            options.seuser.clone(),
            options.serole.clone(),
            options.setype.clone(),
            options.selevel.clone(),
        ];
        for (index, part) in parts.iter_mut().enumerate() {
            if part.as_deref() == Some("_default") {
                *part = part_from_policy(path, index)?;
            }
        }
        Ok(Self { parts })
    }

    /// How the label of `entry` must change, if it must. Without SELinux a file has none, and none is wanted.
    pub fn relabelling(&self, entry: &Entry) -> Result<Option<Relabelling>> {
        if self.is_empty() {
            return Ok(None);
        }
        let current = match &entry.label {
            Some(predicted) => Some(predicted.clone()),
            None => on_disk(&entry.on_disk)?,
        };
        let Some(current) = current else {
            return Ok(None);
        };
        let wanted = self.laid_over(&current);
        if wanted == current {
            return Ok(None);
        }
        Ok(Some(Relabelling { current, wanted }))
    }

    pub fn set(&self, path: &Path) -> Result<()> {
        if !self.is_empty()
            && let Some(entry) = Entry::read(path)?
            && let Some(relabelling) = self.relabelling(&entry)?
        {
            let stored = format!("{}\0", relabelling.wanted);
            xattr::set(&pin(path)?, XATTR, stored.as_bytes())
                .context("cannot set the SELinux label")?;
        }
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.parts.iter().all(Option::is_none)
    }

    /// `current`, with the wanted parts in place of its own.
    fn laid_over(&self, current: &str) -> String {
        let mut parts = Vec::new();
        for (current, wanted) in current.splitn(PARTS, ':').zip(&self.parts) {
            parts.push(wanted.as_deref().unwrap_or(current));
        }
        parts.join(":")
    }
}

/// The label of `path` itself, if it has one.
pub fn on_disk(path: &Path) -> Result<Option<String>> {
    let Some(stored) = xattr::get(path, XATTR)? else {
        return Ok(None);
    };
    let label = String::from_utf8_lossy(&stored);
    Ok(Some(label.trim_end_matches('\0').to_owned()))
}

/// One part of the label that the policy gives `path`, if SELinux is enabled.
fn part_from_policy(path: &Path, index: usize) -> Result<Option<String>> {
    if !Path::new("/sys/fs/selinux/enforce").exists() {
        return Ok(None);
    }
    let answer = Command::new("matchpathcon").arg("-n").arg(path).query()?;
    let label = answer.stdout();
    Ok(label.trim().splitn(PARTS, ':').nth(index).map(String::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_that_are_not_asked_for_stay() {
        let label = Label {
            parts: [None, None, Some("web_t".into()), None],
        };
        assert_eq!(label.laid_over("u:r:etc_t:s0:c1"), "u:r:web_t:s0:c1");
    }
}
