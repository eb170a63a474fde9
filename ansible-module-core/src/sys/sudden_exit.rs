//! A result even for a module that never returns from `run`.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicI32, Ordering};

/// The descriptor that takes the result, or -1 while nothing is watched.
static OUTPUT: AtomicI32 = AtomicI32::new(-1);

/// While it lives, `exit` and `abort` print a fixed failure. Nothing more is safe at that point.
pub struct Watch;

impl Watch {
    pub fn start(output: &File) -> Self {
        OUTPUT.store(output.as_raw_fd(), Ordering::SeqCst);
        // SAFETY: both handlers call only what is safe in a signal handler.
        unsafe {
            libc::atexit(on_exit);
            libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t);
        }
        Self
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        OUTPUT.store(-1, Ordering::SeqCst);
    }
}

extern "C" fn on_exit() {
    fail(
        "{\"failed\": true, \"msg\": \"the module called exit; return Ok or Err from run instead\"}\n",
    );
}

extern "C" fn on_abort(_: std::ffi::c_int) {
    fail(
        "{\"failed\": true, \"msg\": \"the module aborted, as after a stack overflow or running out of memory\"}\n",
    );
}

fn fail(result: &str) {
    let output = OUTPUT.swap(-1, Ordering::SeqCst);
    if output >= 0 {
        // SAFETY: the descriptor is open while the watch lives. Leaving at once also avoids a core dump with secrets.
        unsafe {
            libc::write(output, result.as_ptr().cast(), result.len());
            libc::_exit(1);
        }
    }
}
