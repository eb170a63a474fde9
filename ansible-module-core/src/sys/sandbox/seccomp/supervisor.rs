//! Deciding on each system call that the filter has held up.
//!
//! A program could swap a path between the decision and the call. The sandbox is against mistakes, not attacks.

use std::ffi::{c_int, c_long};
use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use super::caller::Caller;
use super::calls::{Call, Effect};
use crate::sys::check;
use crate::sys::sandbox::writable::{Writable, is_harmless_device};

pub struct Supervisor {
    listener: OwnedFd,
    calls: Vec<Call>,
    writable: Writable,
}

enum Decision {
    Allow,
    /// The call would have failed with this `errno` anyway, and programs tell that from a denial.
    Fail(c_int),
    /// With this `errno`, and a description of the call.
    Deny(c_int, String),
}

impl Supervisor {
    pub(super) fn new(listener: OwnedFd, calls: Vec<Call>, writable: Writable) -> Self {
        Self {
            listener,
            calls,
            writable,
        }
    }

    /// Answers until `stop` can be read. After that, every call that the filter holds up fails.
    pub fn serve_until(self, stop: &PipeReader, on_denial: impl Fn(&str)) {
        while self.wait_for_call(stop) {
            // This fails if a signal has interrupted the caller meanwhile.
            let Ok(request) = self.receive() else {
                continue;
            };
            let decision = self.decide(&request).unwrap_or_else(|error| {
                let what = format!("a call whose arguments cannot be read: {error}");
                Decision::Deny(libc::EPERM, what)
            });
            if let Decision::Deny(_, what) = &decision {
                on_denial(what);
            }
            self.answer(request.id, decision);
        }
    }

    fn decide(&self, request: &libc::seccomp_notif) -> io::Result<Decision> {
        let caller = Caller {
            thread: request.pid as libc::pid_t,
            arguments: request.data.args,
        };
        let number = c_long::from(request.data.nr);
        let call = self.calls.iter().find(|call| call.number == number);
        // The path of an operand, unless it may be written.
        let protected = |operand| -> io::Result<Option<PathBuf>> {
            let path = caller.file(operand)?;
            Ok(path.filter(|path| !self.writable.contains(path)))
        };

        let decision = match call.map_or(Effect::Opaque, |call| call.effect) {
            Effect::Alters(file) => match protected(file)? {
                Some(path) if is_missing(&path) => Decision::Fail(libc::ENOENT),
                path => allow_unless(path, libc::EPERM),
            },
            Effect::Opens(file, flags) => match protected(file)? {
                // This is how `flock` opens its file.
                Some(path) if caller.opens_only_to_read(flags) && path.exists() => Decision::Allow,
                Some(path) if is_harmless_device(&path) => Decision::Allow,
                path => allow_unless(path, libc::EACCES),
            },
            Effect::Creates(file) => match protected(file)? {
                Some(path) if path.symlink_metadata().is_ok() => Decision::Fail(libc::EEXIST),
                path => allow_unless(path, libc::EACCES),
            },
            Effect::Removes(file) => match protected(file)? {
                Some(path) if is_missing(&path) => Decision::Fail(libc::ENOENT),
                path => allow_unless(path, libc::EACCES),
            },
            Effect::Moves(from, to) => {
                allow_unless(protected(from)?.or(protected(to)?), libc::EACCES)
            }
            Effect::Clock(position) if !caller.adjusts_clock(position)? => Decision::Allow,
            Effect::Clock(_) => Decision::Deny(libc::EPERM, "adjusting the clock".into()),
            Effect::Host(what) => Decision::Deny(libc::EPERM, what.into()),
            Effect::Opaque => Decision::Deny(libc::ENOSYS, format!("system call {number}")),
        };
        Ok(decision)
    }

    /// Gives false when it is time to stop.
    fn wait_for_call(&self, stop: &PipeReader) -> bool {
        let mut events = [self.listener.as_raw_fd(), stop.as_raw_fd()].map(|fd| libc::pollfd {
            fd,
            events: libc::POLLIN,
            revents: 0,
        });
        loop {
            // SAFETY: the pointer and the count describe `events`.
            match check(unsafe { libc::poll(events.as_mut_ptr(), 2, -1) }) {
                Ok(_) => return events[1].revents == 0,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(_) => return false,
            }
        }
    }

    fn receive(&self) -> io::Result<libc::seccomp_notif> {
        let receive = libc::_IOWR::<libc::seccomp_notif>(b'!'.into(), 0);
        // SAFETY: zeros are a valid `seccomp_notif`, which is what SECCOMP_IOCTL_NOTIF_RECV fills in.
        unsafe {
            let mut request: libc::seccomp_notif = std::mem::zeroed();
            check(libc::ioctl(
                self.listener.as_raw_fd(),
                receive,
                &mut request,
            ))?;
            Ok(request)
        }
    }

    fn answer(&self, id: u64, decision: Decision) {
        let (error, flags) = match decision {
            Decision::Allow => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Decision::Fail(errno) | Decision::Deny(errno, _) => (-errno, 0),
        };
        let mut response = libc::seccomp_notif_resp {
            id,
            val: 0,
            error,
            flags,
        };
        let send = libc::_IOWR::<libc::seccomp_notif_resp>(b'!'.into(), 1);
        // SAFETY: SECCOMP_IOCTL_NOTIF_SEND takes a `seccomp_notif_resp`. It fails only if the caller is gone.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), send, &mut response) };
    }
}

fn allow_unless(protected: Option<PathBuf>, errno: c_int) -> Decision {
    match protected {
        Some(path) => Decision::Deny(errno, format!("a change to {}", path.display())),
        None => Decision::Allow,
    }
}

fn is_missing(path: &Path) -> bool {
    path.symlink_metadata()
        .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}
