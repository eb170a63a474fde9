//! The flags of `lsattr` and `chattr`.

use std::path::Path;

use crate::command::Command;
use crate::{Permit, Result};

/// The flags that a user can change. The others describe how the file is stored.
const CHANGEABLE: &str = "aAcCdDFijmPsStTux";

/// One bit for each of `CHANGEABLE`.
pub type Flags = u32;

fn bit(letter: char) -> Option<Flags> {
    CHANGEABLE.find(letter).map(|position| 1 << position)
}

pub fn letters(flags: Flags) -> String {
    CHANGEABLE.replace(|letter| bit(letter).is_none_or(|bit| flags & bit == 0), "")
}

pub fn current(path: &Path) -> Result<Flags> {
    let listing = Command::new("lsattr")
        .args(["-d", "--"])
        .arg(path)
        .query()?;
    Ok(listing
        .stdout()
        .chars()
        .take_while(|letter| *letter != ' ')
        .filter_map(bit)
        .sum())
}

pub fn wanted(request: &str, current: Flags) -> Result<Flags> {
    let mut named = 0;
    for letter in request
        .trim_start_matches(['+', '-', '='])
        .chars()
        .filter(|letter| *letter != 'e')
    {
        named |= bit(letter).ok_or_else(|| {
            format!("attributes has the unknown flag '{letter}'; chattr takes {CHANGEABLE}")
        })?;
    }
    Ok(match request.chars().next() {
        Some('+') => current | named,
        Some('-') => current & !named,
        _ => named,
    })
}

pub fn set(permit: &Permit, path: &Path, wanted: Flags) -> Result<()> {
    let current = current(path)?;
    for (sign, flags) in [('-', current & !wanted), ('+', wanted & !current)] {
        if flags != 0 {
            Command::new("chattr")
                .arg(format!("{sign}{}", letters(flags)))
                .arg(std::path::absolute(path)?)
                .run(permit)?;
        }
    }
    Ok(())
}
