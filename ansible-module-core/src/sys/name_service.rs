//! The host's name service. A static executable cannot load its libraries, so `getent` asks for us.

use std::process::{Command, Stdio};

/// Fixed places, so that a task's `PATH` has no say. The last is NixOS's.
const GETENT_PATHS: [&str; 3] = [
    "/usr/bin/getent",
    "/bin/getent",
    "/run/current-system/sw/bin/getent",
];

/// What `getent DATABASE KEY` prints, if it finds the key.
pub fn getent(database: &str, key: &str) -> Option<Vec<u8>> {
    if key.is_empty() || key.starts_with('-') {
        return None;
    }
    for program in GETENT_PATHS {
        let mut command = Command::new(program);
        command.args([database, key]).stderr(Stdio::inherit());
        match command.output() {
            Ok(output) if output.status.success() => return Some(output.stdout),
            Ok(_) => return None,
            Err(_) => continue,
        }
    }
    None
}

/// Keeps a static glibc to its built-in sources of host names: loading the host's libraries could crash it.
#[cfg(feature = "http")]
pub fn use_built_in_host_lookup() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    {
        // The `libc` crate does not declare this one.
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
