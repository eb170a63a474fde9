//! The permissions that this process withholds from new files.

use rustix::fs::Mode;

pub fn current() -> u32 {
    // The system call can only read it by changing it, which other threads would notice.
    from_proc().unwrap_or_else(from_system_call)
}

fn from_proc() -> Option<u32> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let digits = status
        .lines()
        .find_map(|line| line.strip_prefix("Umask:"))?;
    u32::from_str_radix(digits.trim(), 8).ok()
}

fn from_system_call() -> u32 {
    let old = rustix::process::umask(Mode::RWXG | Mode::RWXO);
    rustix::process::umask(old);
    // It has 16 bits on some systems.
    old.bits() as _
}
