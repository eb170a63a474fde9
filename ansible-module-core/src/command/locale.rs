//! The locale that programs run in.

use std::path::Path;
use std::sync::OnceLock;

/// Where glibc and the BSDs keep `C.UTF-8`. A static executable cannot ask the host's C library.
const UTF8_DIRECTORIES: [&str; 3] = [
    "/usr/lib/locale/C.utf8",
    "/usr/lib/locale/C.UTF-8",
    "/usr/share/locale/C.UTF-8",
];

/// One with untranslated messages, and with UTF-8 if the host has it. Naming a missing one draws warnings.
pub fn untranslated() -> &'static str {
    static HAS_UTF8: OnceLock<bool> = OnceLock::new();
    if *HAS_UTF8.get_or_init(host_has_utf8) {
        "C.UTF-8"
    } else {
        "C"
    }
}

fn host_has_utf8() -> bool {
    let exists = |path: &str| Path::new(path).exists();
    // musl has it built in.
    let musl = format!("/lib/ld-musl-{}.so.1", std::env::consts::ARCH);
    UTF8_DIRECTORIES.into_iter().any(exists) || exists(&musl)
}
