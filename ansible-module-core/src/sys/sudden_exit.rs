//! A result, and no core file, even for a module that never returns from `run`.

use std::ffi::c_int;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicI32, Ordering};

/// The descriptor that takes the result, or one of the two states below.
static OUTPUT: AtomicI32 = AtomicI32::new(UNWATCHED);
const UNWATCHED: c_int = -1;
/// One thread is printing the result, and will end the process.
const ENDING: c_int = -2;

const FAULTS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];

/// Room for the kernel's signal frame, which grows with the processor's registers.
const SIGNAL_STACK_SIZE: usize = 64 * 1024;

/// A core file would hold the task's secrets. The programs that a module starts are not affected.
pub fn forbid_core_files() {
    // SAFETY: the call takes only numbers.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong);
    }
}

/// While it lives, `exit`, `abort` and a fault print a fixed failure. Nothing more is safe at that point.
pub struct Watch;

impl Watch {
    pub fn start(output: &File) -> Self {
        OUTPUT.store(output.as_raw_fd(), Ordering::SeqCst);
        // SAFETY: the handler only writes and exits.
        unsafe { libc::atexit(on_exit) };

        set_signal_stack();
        handle(libc::SIGABRT, on_abort);
        for signal in FAULTS {
            handle(signal, on_fault);
        }
        Self
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        OUTPUT.store(UNWATCHED, Ordering::SeqCst);
    }
}

/// After an overflow the thread's own stack has no room for a handler. `std` gives each new thread a spare.
fn set_signal_stack() {
    let memory = Box::leak(Box::<[u8]>::new_uninit_slice(SIGNAL_STACK_SIZE));
    let stack = libc::stack_t {
        ss_sp: memory.as_mut_ptr().cast(),
        ss_size: memory.len(),
        ss_flags: 0,
    };
    // SAFETY: the memory is never freed, and nothing else uses it.
    unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
}

fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: zeros are a valid `sigaction`, and the handlers call only what is safe in one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as libc::sighandler_t;
        action.sa_flags = libc::SA_ONSTACK;
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

extern "C" fn on_exit() {
    if OUTPUT.load(Ordering::SeqCst) != UNWATCHED {
        fail(
            "{\"failed\": true, \"msg\": \"the module called exit; return Ok or Err from run instead\"}\n",
        );
    }
}

extern "C" fn on_abort(_: c_int) {
    fail(
        "{\"failed\": true, \"msg\": \"the module aborted, as after a stack overflow or running out of memory\"}\n",
    );
}

extern "C" fn on_fault(_: c_int) {
    fail(
        "{\"failed\": true, \"msg\": \"the module aborted, as after a stack overflow or an invalid memory access\"}\n",
    );
}

fn fail(result: &str) -> ! {
    let output = OUTPUT.swap(ENDING, Ordering::SeqCst);
    // SAFETY: the descriptor is open while the watch lives, and all three calls are safe in a signal handler.
    unsafe {
        if output == ENDING {
            loop {
                libc::pause();
            }
        }
        if output != UNWATCHED {
            libc::write(output, result.as_ptr().cast(), result.len());
        }
        libc::_exit(1)
    }
}
