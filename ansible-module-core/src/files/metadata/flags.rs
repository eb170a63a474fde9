//! The flags of `lsattr` and `chattr`.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::files::disk::entry::Entry;
use crate::files::disk::pinned::pin;
use crate::sys::file_flags;
use crate::task::Permit;
use crate::{ErrorContext, Result};

/// Bits, as the kernel numbers them.
pub type Flags = u32;

const APPEND_ONLY: Flags = 0x20;
const IMMUTABLE: Flags = 0x10;
/// A file with one of these cannot be renamed.
pub const LOCKS: Flags = APPEND_ONLY | IMMUTABLE;

/// The flags that a user can change. The others describe how the file is stored.
const CHANGEABLE: [(char, Flags); 17] = [
    ('a', APPEND_ONLY),
    ('A', 0x80),
    ('c', 0x4),
    ('C', 0x80_0000),
    ('d', 0x40),
    ('D', 0x1_0000),
    ('F', 0x4000_0000),
    ('i', IMMUTABLE),
    ('j', 0x4000),
    ('m', 0x400),
    ('P', 0x2000_0000),
    ('s', 0x1),
    ('S', 0x8),
    ('t', 0x8000),
    ('T', 0x2_0000),
    ('u', 0x2),
    ('x', 0x200_0000),
];

fn all_changeable() -> Flags {
    CHANGEABLE.iter().map(|(_, bit)| bit).sum()
}

fn bit(letter: char) -> Option<Flags> {
    let (_, bit) = CHANGEABLE.iter().find(|(known, _)| *known == letter)?;
    Some(*bit)
}

pub fn letters(flags: Flags) -> String {
    let mut letters = String::new();
    for (letter, bit) in CHANGEABLE {
        if flags & bit != 0 {
            letters.push(letter);
        }
    }
    letters
}

pub fn of(entry: &Entry) -> Result<Flags> {
    match entry.flags {
        Some(predicted) => Ok(predicted),
        None => on_disk(&entry.on_disk),
    }
}

pub fn on_disk(path: &Path) -> Result<Flags> {
    let flags = open(path).and_then(|file| file_flags::get(&file));
    Ok(flags.context("cannot read the chattr flags")? & all_changeable())
}

/// Opening a device can have effects of its own, and only files and directories have flags.
fn open(path: &Path) -> io::Result<File> {
    let path = pin(path)?;
    let metadata = path.symlink_metadata()?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    File::options().read(true).custom_flags(flags).open(path)
}

/// The flags that a request such as `+i` gives a file that has the `current` ones.
pub fn wanted(request: &str, current: Flags) -> Result<Flags> {
    let mut named = 0;
    for letter in request.trim_start_matches(['+', '-', '=']).chars() {
        match bit(letter) {
            Some(bit) => named |= bit,
            // `lsattr` shows "extents" on most files, so people copy it into their tasks.
            None if letter == 'e' => {}
            None => {
                let known = letters(all_changeable());
                let message =
                    format!("attributes has the unknown flag '{letter}'; chattr takes {known}");
                return Err(message.into());
            }
        }
    }
    Ok(match request.chars().next() {
        Some('+') => current | named,
        Some('-') => current & !named,
        _ => named,
    })
}

pub fn set(permit: &Permit, path: &Path, wanted: Flags) -> Result<()> {
    let file = open(path).context("cannot read the chattr flags")?;
    set_on(permit, &file, wanted)
}

pub fn set_on(_permit: &Permit, file: &File, wanted: Flags) -> Result<()> {
    let changeable = all_changeable();
    let current = file_flags::get(file)?;
    if current & changeable == wanted {
        return Ok(());
    }

    let doing = || format!("cannot set the chattr flags to '{}'", letters(wanted));
    file_flags::set(file, (current & !changeable) | wanted).with_context(doing)?;
    // Some file systems pass over a flag in silence.
    if file_flags::get(file)? & changeable != wanted {
        return Err(format!("{}: the file system ignores some of them", doing()).into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_adds_removes_or_sets() {
        let current = wanted("ad", 0).unwrap();
        for (request, expected) in [
            ("+i", "adi"),
            ("-ai", "d"),
            ("=i", "i"),
            ("ie", "i"),
            ("=", ""),
        ] {
            assert_eq!(
                letters(wanted(request, current).unwrap()),
                expected,
                "{request}"
            );
        }
    }

    #[test]
    fn an_unknown_flag_is_named() {
        let error = wanted("+iq", 0).unwrap_err();
        assert!(error.to_string().contains("unknown flag 'q'"), "{error}");
    }
}
