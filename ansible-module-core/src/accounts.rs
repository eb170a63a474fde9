//! The host's users and groups, as Python's `pwd` and `grp` give them.
//!
//! A static executable cannot ask the C library for accounts from LDAP and the like. These calls read
//! `/etc/passwd` and `/etc/group`, and then ask the host's `getent`.
//!
//! ```
//! use ansible_module_core::accounts::{Group, User};
//! use ansible_module_core::prelude::*;
//!
//! let root = User::named("root").context("there is no such user")?;
//! let keys = root.home().join(".ssh/authorized_keys");
//! let group = Group::with_id(root.gid()).context("there is no such group")?;
//! println!("{} belongs to {}:{}", keys.display(), root.name(), group.name());
//! # Ok::<(), Error>(())
//! ```

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::sys::accounts::{self, Database, Entry};

/// A user of the host.
#[doc(alias = "getpwnam", alias = "getpwuid", alias = "pwd")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    name: String,
    uid: u32,
    gid: u32,
    comment: String,
    home: PathBuf,
    shell: PathBuf,
}

impl User {
    /// The user with this name, if there is one. A number is taken as a name too.
    pub fn named(name: &str) -> Option<Self> {
        Self::from_entry(&Database::Users.named(name)?)
    }

    /// The user with this number, if there is one.
    pub fn with_id(uid: u32) -> Option<Self> {
        Self::from_entry(&Database::Users.with_id(uid)?)
    }

    /// The user whom the module runs as, unless that number has no account, as in some containers.
    pub fn current() -> Option<Self> {
        Self::with_id(accounts::own_uid())
    }

    fn from_entry(entry: &Entry) -> Option<Self> {
        let path = |column| PathBuf::from(OsStr::from_bytes(entry.field(column).unwrap_or(b"")));
        Some(Self {
            name: entry.text(accounts::NAME),
            uid: entry.number(accounts::ID)?,
            gid: entry.number(accounts::PRIMARY_GROUP)?,
            comment: entry.text(accounts::COMMENT),
            home: path(accounts::HOME),
            shell: path(accounts::SHELL),
        })
    }

    /// The login name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The user's number.
    pub fn uid(&self) -> u32 {
        self.uid
    }

    /// The number of the user's primary group.
    pub fn gid(&self) -> u32 {
        self.gid
    }

    /// The comment, which usually holds the full name.
    #[doc(alias = "gecos")]
    pub fn comment(&self) -> &str {
        &self.comment
    }

    /// The home directory.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The login shell.
    pub fn shell(&self) -> &Path {
        &self.shell
    }
}

/// A group of the host.
#[doc(alias = "getgrnam", alias = "getgrgid", alias = "grp")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    name: String,
    gid: u32,
    members: Vec<String>,
}

impl Group {
    /// The group with this name, if there is one. A number is taken as a name too.
    pub fn named(name: &str) -> Option<Self> {
        Self::from_entry(&Database::Groups.named(name)?)
    }

    /// The group with this number, if there is one.
    pub fn with_id(gid: u32) -> Option<Self> {
        Self::from_entry(&Database::Groups.with_id(gid)?)
    }

    fn from_entry(entry: &Entry) -> Option<Self> {
        let members = entry.text(accounts::MEMBERS);
        Some(Self {
            name: entry.text(accounts::NAME),
            gid: entry.number(accounts::ID)?,
            members: members.split_terminator(',').map(String::from).collect(),
        })
    }

    /// The group's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The group's number.
    pub fn gid(&self) -> u32 {
        self.gid
    }

    /// The names of the users that it lists. Those who have it as their primary group need not be among them.
    pub fn members(&self) -> &[String] {
        &self.members
    }
}
