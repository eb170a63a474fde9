//! Having the kernel keep a thread, and all that it starts, from changing the host.
//!
//! Landlock stops writes to files. seccomp stops what Landlock lets through, such as `chmod` and `reboot`.
//! Since a seccomp filter cannot see a path, it asks a [`Supervisor`] on a thread outside the sandbox.

#[cfg_attr(not(target_os = "linux"), path = "no_landlock.rs")]
mod landlock;
#[cfg_attr(
    not(all(
        target_os = "linux",
        target_endian = "little",
        target_pointer_width = "64",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "no_seccomp.rs"
)]
mod seccomp;
mod writable;

use std::path::Path;

use self::landlock::FileRules;
pub use seccomp::Supervisor;
pub use writable::Writable;

/// What became of restricting a thread.
pub struct Restriction {
    /// Some calls wait for its answer, so another thread must run it.
    pub supervisor: Option<Supervisor>,
    /// What this host could not give.
    pub gaps: Vec<String>,
}

/// Restricts the calling thread as far as the kernel can. This cannot be undone.
pub fn restrict_thread(writable: &Writable) -> Restriction {
    let mut gaps = Vec::new();
    let file_rules = FileRules::new();

    // Landlock cannot allow a single name to be created or removed. The supervisor can.
    let supervise_writes = file_rules.is_err() || !writable.has_only_directories();
    let supervisor = match seccomp::install(writable, supervise_writes) {
        Ok(supervisor) => supervisor,
        Err(error) => {
            gaps.push(format!("seccomp is not available ({error})"));
            None
        }
    };

    let enforced = file_rules.and_then(|rules| rules.enforce(writable, supervisor.is_some()));
    if let Err(error) = enforced {
        gaps.push(format!("Landlock is not available ({error})"));
    }
    Restriction { supervisor, gaps }
}

/// Sets `TMPDIR` for the whole process, which must not have started a thread yet.
pub fn set_temp_dir(directory: &Path) {
    // SAFETY: no other thread can be reading the environment.
    unsafe { std::env::set_var("TMPDIR", directory) };
}
