//! The C functions that every module needs. The `libc` crate has them too, but would add an eighth to the
//! compile time of a minimal module, so only the Cargo features bring it in.

use std::ffi::{c_char, c_int, c_void};

pub const SIGABRT: c_int = 6;

unsafe extern "C" {
    pub fn atexit(handler: extern "C" fn()) -> c_int;
    pub fn dup2(from: c_int, to: c_int) -> c_int;
    pub fn execv(program: *const c_char, words: *const *const c_char) -> c_int;
    pub safe fn _exit(code: c_int) -> !;
    pub fn fork() -> i32;
    pub safe fn geteuid() -> u32;
    pub fn signal(signal: c_int, handler: usize) -> usize;
    pub fn waitpid(child: i32, status: *mut c_int, options: c_int) -> i32;
    pub fn write(descriptor: c_int, bytes: *const c_void, length: usize) -> isize;
}

#[cfg(target_os = "linux")]
pub mod linux {
    use std::ffi::{c_int, c_long, c_uint};

    /// glibc has a function for it only from 2.27 on. The constants below hold on these architectures.
    pub const SYS_MEMFD_CREATE: Option<c_long> = match std::env::consts::ARCH.as_bytes() {
        b"x86_64" => Some(319),
        b"aarch64" | b"loongarch64" | b"riscv64" => Some(279),
        b"arm" => Some(385),
        b"powerpc64" => Some(360),
        b"s390x" => Some(350),
        b"x86" => Some(356),
        _ => None,
    };
    pub const MFD_CLOEXEC: c_uint = 1;
    pub const F_SETFL: c_int = 4;
    pub const O_APPEND: c_int = 0o2000;

    unsafe extern "C" {
        pub fn fcntl(descriptor: c_int, command: c_int, ...) -> c_int;
        pub fn syscall(number: c_long, ...) -> c_long;
    }
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn constants_agree_with_libc() {
    use linux::{F_SETFL, MFD_CLOEXEC, O_APPEND, SYS_MEMFD_CREATE};
    assert_eq!(
        (SIGABRT, SYS_MEMFD_CREATE, MFD_CLOEXEC, F_SETFL, O_APPEND),
        (
            libc::SIGABRT,
            Some(libc::SYS_memfd_create),
            libc::MFD_CLOEXEC,
            libc::F_SETFL,
            libc::O_APPEND
        )
    );
}
