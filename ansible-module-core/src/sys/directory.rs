//! Users and groups through the C library, for macOS, which has neither `getent` nor its users in `/etc/passwd`.
//!
//! By hand, since `libc` is here already and a crate for these four calls would serve macOS alone.

use std::ffi::{CStr, CString, c_char, c_int};
use std::mem::MaybeUninit;
use std::ptr;

/// What `getent DATABASE KEY` would print for `passwd` or `group`.
pub fn entry(database: &str, key: &str) -> Option<Vec<u8>> {
    if database == "passwd" {
        user(key)
    } else {
        group(key)
    }
}

fn user(key: &str) -> Option<Vec<u8>> {
    let name = CString::new(key).ok()?;
    let mut strings = Vec::new();
    // SAFETY: `look_up` passes pointers that are valid for the call, and `name` ends in NUL.
    let user = look_up(&mut strings, |entry, buffer, size, found| unsafe {
        match key.parse() {
            Ok(id) => libc::getpwuid_r(id, entry, buffer, size, found),
            Err(_) => libc::getpwnam_r(name.as_ptr(), entry, buffer, size, found),
        }
    })?;
    let text = [user.pw_name, user.pw_gecos, user.pw_dir, user.pw_shell];
    // SAFETY: all point at text in `strings`.
    let [name, comment, home, shell] = text.map(|text| unsafe { CStr::from_ptr(text).to_bytes() });
    let ids = format!("{}:{}", user.pw_uid, user.pw_gid);
    // A colon would start another column.
    let comment = String::from_utf8_lossy(comment).replace(':', " ");
    Some([name, b"*", ids.as_bytes(), comment.as_bytes(), home, shell].join(&b':'))
}

fn group(key: &str) -> Option<Vec<u8>> {
    let name = CString::new(key).ok()?;
    let mut strings = Vec::new();
    // SAFETY: `look_up` passes pointers that are valid for the call, and `name` ends in NUL.
    let group = look_up(&mut strings, |entry, buffer, size, found| unsafe {
        match key.parse() {
            Ok(id) => libc::getgrgid_r(id, entry, buffer, size, found),
            Err(_) => libc::getgrnam_r(name.as_ptr(), entry, buffer, size, found),
        }
    })?;
    // SAFETY: it points at text in `strings`.
    let name = unsafe { CStr::from_ptr(group.gr_name) };
    let mut members = Vec::new();
    // SAFETY: the list ends in a null pointer, and the others point at text in `strings`. macOS may not align it.
    unsafe {
        let mut next = group.gr_mem;
        while !next.is_null() && !next.read_unaligned().is_null() {
            members.push(CStr::from_ptr(next.read_unaligned()).to_bytes());
            next = next.add(1);
        }
    }
    let id = group.gr_gid.to_string();
    Some([name.to_bytes(), b"*", id.as_bytes(), &members.join(&b',')].join(&b':'))
}

/// Calls a function such as `getpwnam_r` until `strings` is large enough for the entry's text.
fn look_up<Entry>(
    strings: &mut Vec<c_char>,
    call: impl Fn(*mut Entry, *mut c_char, usize, *mut *mut Entry) -> c_int,
) -> Option<Entry> {
    let mut entry = MaybeUninit::uninit();
    let mut found = ptr::null_mut();
    let mut size = 16;
    loop {
        strings.resize(size, 0);
        match call(entry.as_mut_ptr(), strings.as_mut_ptr(), size, &mut found) {
            libc::ERANGE => size *= 4,
            // SAFETY: the function has filled the entry in.
            0 if !found.is_null() => return Some(unsafe { entry.assume_init() }),
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_and_an_id_give_the_same_entry() {
        let root = entry("passwd", "root").unwrap();
        assert!(root.starts_with(b"root:*:0:0:"));
        assert_eq!(user("0").unwrap(), root);

        let wheel = String::from_utf8(entry("group", "0").unwrap()).unwrap();
        let (name, _members) = wheel.split_once(":*:0:").unwrap();
        assert_eq!(group(name).unwrap(), wheel.as_bytes());
        assert_eq!((user("no such user"), group("no such group")), (None, None));
    }
}
