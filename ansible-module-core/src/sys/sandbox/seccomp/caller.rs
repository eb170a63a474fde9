//! The thread that waits in a system call, and what its arguments mean.

use std::ffi::{CStr, OsStr, c_int};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::calls::{LastLink, Operand};
use crate::sys::check;
use crate::sys::places::{destination, entry};

/// The smallest that a page of memory can be, and the longest that a path can be.
const PAGE: usize = 4096;

/// Paths that mean something else to each process, and where they lead under its folder in `/proc`.
const OWN_PATHS: [(&str, &str); 6] = [
    ("/proc/self", ""),
    ("/proc/thread-self", ""),
    ("/dev/fd", "fd"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

pub struct Caller {
    pub thread: libc::pid_t,
    pub arguments: [u64; 6],
}

impl Caller {
    /// The resolved path of the file, or `None` for something without a name, such as a pipe.
    pub fn file(&self, operand: Operand) -> io::Result<Option<PathBuf>> {
        let text = match operand.path {
            Some(position) if self.arguments[position] != 0 => self.text(position)?,
            _ => Vec::new(),
        };
        let path = self.seen_from_outside(operand, Path::new(OsStr::from_bytes(&text)));

        let means_directory = text == b"." || text.ends_with(b"/.") || text.ends_with(b"/");
        if !text.is_empty() && !means_directory && !self.follows(operand.link) {
            return Ok(Some(entry(&path)));
        }
        let resolved = destination(&path);
        let is_nameless = path.exists() && matches!(resolved.try_exists(), Ok(false));
        Ok(if is_nameless { None } else { Some(resolved) })
    }

    /// Whether the `timex` at a position asks for more than the clock's state.
    pub fn adjusts_clock(&self, position: usize) -> io::Result<bool> {
        let memory = self.memory(position)?;
        let modes = memory.first_chunk().ok_or(io::ErrorKind::InvalidData)?;
        Ok(!matches!(
            u32::from_ne_bytes(*modes),
            0 | libc::ADJ_OFFSET_SS_READ
        ))
    }

    /// Whether the flags of `open`, at a position, would leave an existing file as it is.
    pub fn opens_only_to_read(&self, flags: Option<usize>) -> bool {
        let writing = libc::O_WRONLY | libc::O_RDWR | libc::O_TRUNC;
        flags.is_some_and(|position| self.arguments[position] as c_int & writing == 0)
    }

    fn follows(&self, link: LastLink) -> bool {
        match link {
            LastLink::Followed => true,
            LastLink::NotFollowed => false,
            LastLink::FollowedUnlessFlag(position) => {
                self.arguments[position] as c_int & libc::AT_SYMLINK_NOFOLLOW == 0
            }
        }
    }

    /// A path that leads another process to the same file.
    fn seen_from_outside(&self, operand: Operand, path: &Path) -> PathBuf {
        let folder = PathBuf::from(format!("/proc/{}", self.thread));
        let descriptor = operand
            .descriptor
            .map(|position| self.arguments[position] as c_int);
        let start = match descriptor {
            None | Some(libc::AT_FDCWD) => folder.join("cwd"),
            Some(descriptor) => folder.join(format!("fd/{descriptor}")),
        };

        let mut full = start.join(path);
        for (own, meaning) in OWN_PATHS {
            if let Ok(rest) = path.strip_prefix(own) {
                full = folder.join(meaning).join(rest);
            }
        }
        // This drops the slash that joining an empty path leaves.
        full.components().collect()
    }

    fn text(&self, position: usize) -> io::Result<Vec<u8>> {
        let memory = self.memory(position)?;
        let text = CStr::from_bytes_until_nul(&memory).map_err(io::Error::other)?;
        Ok(text.to_bytes().to_vec())
    }

    /// Up to a page's length of what the argument at a position points to.
    fn memory(&self, position: usize) -> io::Result<Vec<u8>> {
        let span = |start: usize, length: usize| libc::iovec {
            iov_base: start as *mut _,
            iov_len: length,
        };
        // In two parts, since the next page may not be mapped.
        let address = self.arguments[position] as usize;
        let to_page_end = PAGE - address % PAGE;
        let theirs = [
            span(address, to_page_end),
            span(address.wrapping_add(to_page_end), PAGE - to_page_end),
        ];

        let mut bytes = vec![0_u8; PAGE];
        let ours = span(bytes.as_mut_ptr() as usize, bytes.len());
        // SAFETY: `ours` describes `bytes`, and the kernel checks the other addresses.
        let length =
            check(unsafe { libc::process_vm_readv(self.thread, &ours, 1, theirs.as_ptr(), 2, 0) })?;
        bytes.truncate(length as usize);
        Ok(bytes)
    }
}
