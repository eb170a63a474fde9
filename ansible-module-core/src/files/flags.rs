//! The flags of `lsattr` and `chattr`.

use std::collections::BTreeSet;
use std::path::Path;

use crate::command::Command;
use crate::{Permit, Result};

/// The flags that a user can change. The others describe how the file is stored.
const CHANGEABLE: &str = "aAcCdDFijmPsStTux";

pub type Flags = BTreeSet<char>;

pub fn current(path: &Path) -> Result<Flags> {
    let listing = Command::new("lsattr").args(["-d", "--"]).arg(path).query()?;
    Ok(listing
        .stdout()
        .chars()
        .take_while(|flag| *flag != ' ')
        .filter(|flag| CHANGEABLE.contains(*flag))
        .collect())
}

pub fn wanted(request: &str, current: &Flags) -> Result<Flags> {
    let named =
        Flags::from_iter(request.trim_start_matches(['+', '-', '=']).chars().filter(|flag| *flag != 'e'));
    if let Some(unknown) = named.iter().find(|flag| !CHANGEABLE.contains(**flag)) {
        return Err(format!("attributes has the unknown flag '{unknown}'; chattr takes {CHANGEABLE}").into());
    }
    Ok(match request.chars().next() {
        Some('+') => current | &named,
        Some('-') => current - &named,
        _ => named,
    })
}

pub fn set(permit: &Permit, path: &Path, wanted: &Flags) -> Result<()> {
    let current = current(path)?;
    let changes = [('+', wanted - &current), ('-', &current - wanted)]
        .into_iter()
        .filter(|(_, flags)| !flags.is_empty());
    let changes =
        Vec::from_iter(changes.map(|(sign, flags)| String::from_iter([sign].into_iter().chain(flags))));
    if !changes.is_empty() {
        Command::new("chattr").args(changes).arg(std::path::absolute(path)?).run(permit)?;
    }
    Ok(())
}
