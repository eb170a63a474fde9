//! Users and groups. A static executable cannot load the name service's libraries, so the host's own
//! `getent` answers for what is not in `/etc/passwd` and `/etc/group`.

use std::ffi::CString;
use std::io::Read;
use std::os::fd::AsRawFd;

use super::{c, check};

#[derive(Clone, Copy)]
pub enum Database {
    Users,
    Groups,
}

impl Database {
    /// The id for a name. A number stands for itself.
    pub fn id(self, name: &str) -> Option<u32> {
        name.parse().ok().or_else(|| {
            String::from_utf8_lossy(self.entry(0, name)?.get(2)?)
                .parse()
                .ok()
        })
    }

    /// The name for an id, or else its digits.
    pub fn name(self, id: u32) -> String {
        let digits = id.to_string();
        self.entry(2, &digits).map_or(digits, |entry| {
            String::from_utf8_lossy(&entry[0]).into_owned()
        })
    }

    fn entry(self, column: usize, key: &str) -> Option<Vec<Vec<u8>>> {
        let database = match self {
            Self::Users => "passwd",
            Self::Groups => "group",
        };
        let entries = |table: &[u8]| -> Vec<Vec<Vec<u8>>> {
            let fields = |line: &[u8]| {
                line.split(|byte| *byte == b':')
                    .map(<[u8]>::to_vec)
                    .collect()
            };
            table.split(|byte| *byte == b'\n').map(fields).collect()
        };
        let local = entries(&std::fs::read(format!("/etc/{database}")).unwrap_or_default());
        let matching = |entry: &Vec<Vec<u8>>| entry.len() > 2 && entry[column] == key.as_bytes();
        local
            .into_iter()
            .find(matching)
            .or_else(|| entries(&getent(database, key)?).into_iter().next())
    }
}

/// Started by hand, because every module links this, and `std::process` would add 50 kB to each.
pub fn getent(database: &str, key: &str) -> Option<Vec<u8>> {
    if key.is_empty() || key.starts_with('-') {
        return None;
    }
    let (database, key) = (CString::new(database).ok()?, CString::new(key).ok()?);
    let words = [
        c"getent".as_ptr(),
        database.as_ptr(),
        key.as_ptr(),
        std::ptr::null(),
    ];
    let (mut reader, writer) = std::io::pipe().ok()?;
    // SAFETY: the child makes only calls that are safe after a fork, on strings that end in NUL.
    let child = check(unsafe {
        let child = c::fork();
        if child == 0 {
            c::dup2(writer.as_raw_fd(), 1);
            for program in [
                c"/usr/bin/getent",
                c"/bin/getent",
                c"/run/current-system/sw/bin/getent",
            ] {
                c::execv(program.as_ptr(), words.as_ptr());
            }
            c::_exit(127);
        }
        child
    })
    .ok()?;
    drop(writer);
    let (mut answer, mut status) = (Vec::new(), -1);
    let read = reader.read_to_end(&mut answer);
    // SAFETY: `status` is valid for the call.
    unsafe { c::waitpid(child, &mut status, 0) };
    (read.is_ok() && status == 0).then_some(answer)
}

pub fn own_uid() -> u32 {
    c::geteuid()
}

pub fn home_of(user: &str) -> Option<Vec<u8>> {
    Database::Users
        .entry(0, user)
        .filter(|entry| entry[0] == user.as_bytes())?
        .into_iter()
        .nth(5)
}

pub fn own_home() -> Option<Vec<u8>> {
    Database::Users
        .entry(2, &own_uid().to_string())?
        .into_iter()
        .nth(5)
}

/// Keeps a static glibc to its built-in sources of host names: loading the host's libraries could crash it.
#[cfg(feature = "http")]
pub fn use_built_in_host_lookup() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    {
        unsafe extern "C" {
            fn __nss_configure_lookup(
                database: *const std::ffi::c_char,
                services: *const std::ffi::c_char,
            ) -> std::ffi::c_int;
        }
        static CONFIGURED: std::sync::Once = std::sync::Once::new();
        // SAFETY: both strings end in NUL, and it runs once, before this crate's first lookup.
        CONFIGURED.call_once(|| unsafe {
            __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
        });
    }
}
