//! The flags of `lsattr` and `chattr`.

use std::path::Path;

use super::entry::Entry;
use crate::Result;
use crate::command::Command;
use crate::task::Permit;

/// The flags that a user can change. The others describe how the file is stored.
const CHANGEABLE: &str = "aAcCdDFijmPsStTux";

/// One bit for each of `CHANGEABLE`.
pub type Flags = u32;

fn bit(letter: char) -> Option<Flags> {
    CHANGEABLE.find(letter).map(|position| 1 << position)
}

pub fn letters(flags: Flags) -> String {
    let mut letters = String::new();
    for (position, letter) in CHANGEABLE.char_indices() {
        if flags & (1 << position) != 0 {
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
    let listing = Command::new("lsattr")
        .args(["-d", "--"])
        .arg(path)
        .query()?;
    Ok(parse_listing(&listing.stdout()))
}

/// Reads a line such as `----i---------e------- /etc/hosts`.
fn parse_listing(line: &str) -> Flags {
    let column = line.chars().take_while(|letter| *letter != ' ');
    column.filter_map(bit).sum()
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
                let message = format!(
                    "attributes has the unknown flag '{letter}'; chattr takes {CHANGEABLE}"
                );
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
    let current = on_disk(path)?;
    chattr(permit, path, '-', current & !wanted)?;
    chattr(permit, path, '+', wanted & !current)
}

fn chattr(permit: &Permit, path: &Path, sign: char, flags: Flags) -> Result<()> {
    if flags != 0 {
        Command::new("chattr")
            .arg(format!("{sign}{}", letters(flags)))
            .arg(std::path::absolute(path)?)
            .run(permit)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_adds_removes_or_sets() {
        let current = parse_listing("-----ad-------e--- /etc/issue");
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
