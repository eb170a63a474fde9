//! POSIX access control lists, in the form that Linux stores them in.

use std::ffi::CStr;
use std::io;
use std::path::Path;

use crate::sys::xattr;

pub const ACCESS: &CStr = c"system.posix_acl_access";
const DEFAULT: &CStr = c"system.posix_acl_default";

// A header, and then entries of a tag (2 bytes), permissions (2) and an id (4).
const HEADER_SIZE: usize = 4;
const ENTRY_SIZE: usize = 8;
const TAG: usize = 0;
const PERMISSIONS: usize = 2;

// The tags of the entries that a mode shows.
const OWNER: u8 = 0x01;
const OWNING_GROUP: u8 = 0x04;
const MASK: u8 = 0x10;
const OTHER: u8 = 0x20;

/// The widest mode that the default ACL of `directory` gives something new, if it has one.
pub fn default_mode(directory: &Path) -> io::Result<Option<u32>> {
    let Some(acl) = xattr::get(directory, DEFAULT)? else {
        return Ok(None);
    };
    let permissions = |tag: u8| {
        let mut entries = acl.get(HEADER_SIZE..)?.chunks_exact(ENTRY_SIZE);
        let entry = entries.find(|entry| entry[TAG] == tag)?;
        Some(u32::from(entry[PERMISSIONS]))
    };
    let owner = permissions(OWNER).unwrap_or(0);
    let group = permissions(MASK).or(permissions(OWNING_GROUP)).unwrap_or(0);
    let other = permissions(OTHER).unwrap_or(0);
    Ok(Some((owner << 6) | (group << 3) | other))
}

/// Setting an ACL also sets the permissions, to the old ones. This shuts the mask and "other" entries,
/// which the final `chmod` opens as far as is wanted.
pub fn close(acl: &mut [u8]) {
    let entries = acl.get_mut(HEADER_SIZE..).unwrap_or_default();
    for entry in entries.chunks_exact_mut(ENTRY_SIZE) {
        if entry[TAG] == MASK || entry[TAG] == OTHER {
            entry[PERMISSIONS] = 0;
        }
    }
}
