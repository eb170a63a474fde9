//! Users and groups, from `/etc/passwd` and `/etc/group` or else from the name service.
//!
//! The tables are read by hand because `getpwnam` would load libraries, which a static executable cannot.

#[cfg(target_os = "macos")]
use super::directory::entry as ask_name_service;
#[cfg(not(target_os = "macos"))]
use super::name_service::getent as ask_name_service;

// The columns of both tables.
pub const NAME: usize = 0;
pub const ID: usize = 2;
// Those of `passwd`.
pub const PRIMARY_GROUP: usize = 3;
pub const COMMENT: usize = 4;
pub const HOME: usize = 5;
pub const SHELL: usize = 6;
// That of `group`.
pub const MEMBERS: usize = 3;

#[derive(Clone, Copy)]
pub enum Database {
    Users,
    Groups,
}

impl Database {
    /// The id for a name. A number stands for itself.
    pub fn id(self, name: &str) -> Option<u32> {
        if let Ok(number) = name.parse() {
            return Some(number);
        }
        self.named(name)?.number(ID)
    }

    /// The name for an id, or else its digits.
    pub fn name(self, id: u32) -> String {
        match self.with_id(id) {
            Some(entry) => entry.text(NAME),
            None => id.to_string(),
        }
    }

    pub fn named(self, name: &str) -> Option<Entry> {
        let entry = self.find(NAME, name)?;
        // `getent` also takes an id, but nobody is called `0`.
        let is_id = name.trim_start().parse::<i64>().is_ok() && entry.text(NAME) != name;
        if is_id { None } else { Some(entry) }
    }

    pub fn with_id(self, id: u32) -> Option<Entry> {
        self.find(ID, &id.to_string())
    }

    fn find(self, column: usize, key: &str) -> Option<Entry> {
        let database = match self {
            Self::Users => "passwd",
            Self::Groups => "group",
        };
        let table = std::fs::read(format!("/etc/{database}")).unwrap_or_default();
        if let Some(entry) = find_in_table(&table, column, key) {
            return Some(entry);
        }
        let answer = ask_name_service(database, key)?;
        entries(&answer).next()
    }
}

/// The home directory of the user with this name.
pub fn home_of(user: &str) -> Option<Vec<u8>> {
    let entry = Database::Users.named(user)?;
    Some(entry.field(HOME)?.to_vec())
}

/// The home directory of the user whom this process runs as.
pub fn own_home() -> Option<Vec<u8>> {
    let entry = Database::Users.with_id(own_uid())?;
    Some(entry.field(HOME)?.to_vec())
}

pub fn own_uid() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn own_gid() -> u32 {
    rustix::process::getegid().as_raw()
}

/// One line of a table. It stays in bytes, since a home's path need not be UTF-8.
pub struct Entry {
    line: Vec<u8>,
}

impl Entry {
    pub fn field(&self, column: usize) -> Option<&[u8]> {
        self.line.split(|byte| *byte == b':').nth(column)
    }

    pub fn text(&self, column: usize) -> String {
        String::from_utf8_lossy(self.field(column).unwrap_or_default()).into_owned()
    }

    pub fn number(&self, column: usize) -> Option<u32> {
        self.text(column).parse().ok()
    }
}

fn entries(table: &[u8]) -> impl Iterator<Item = Entry> {
    let lines = table.split(|byte| *byte == b'\n');
    lines.map(|line| Entry {
        line: line.to_vec(),
    })
}

/// The first entry with `key` in this column. A line without an id is skipped.
fn find_in_table(table: &[u8], column: usize, key: &str) -> Option<Entry> {
    entries(table)
        .find(|entry| entry.field(ID).is_some() && entry.field(column) == Some(key.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &[u8] = b"web\n\nweb:x:33:34::/srv/caf\xe9:/bin/sh\nalias:x:33:34::/:/bin/sh\n";

    #[test]
    fn a_short_line_is_skipped_and_bytes_are_kept() {
        let entry = find_in_table(TABLE, NAME, "web").unwrap();
        assert_eq!(entry.field(HOME).unwrap(), b"/srv/caf\xe9");
    }

    #[test]
    fn the_first_entry_with_an_id_wins() {
        let entry = find_in_table(TABLE, ID, "33").unwrap();
        assert_eq!(entry.field(NAME).unwrap(), b"web");
    }

    #[test]
    fn only_the_whole_of_the_right_column_matches() {
        assert!(find_in_table(TABLE, NAME, "we").is_none());
        assert!(find_in_table(TABLE, NAME, "").is_none());
        assert!(find_in_table(TABLE, ID, "34").is_none());
    }

    #[test]
    fn an_id_is_not_a_user_name() {
        assert!(home_of("root").is_some());
        assert_eq!(home_of("0"), None);
    }
}
