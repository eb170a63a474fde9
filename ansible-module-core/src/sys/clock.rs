//! Local time, which the standard library does not offer.

/// Now, as `2030-01-31@23:59:59`.
pub fn timestamp() -> String {
    // SAFETY: `tm` is plain data, and both pointers are valid for the call.
    let now = unsafe {
        let seconds = libc::time(std::ptr::null_mut());
        let mut now: libc::tm = std::mem::zeroed();
        libc::localtime_r(&seconds, &mut now);
        now
    };
    let year = now.tm_year + 1900;
    let month = now.tm_mon + 1;
    format!(
        "{year}-{month:02}-{:02}@{:02}:{:02}:{:02}",
        now.tm_mday, now.tm_hour, now.tm_min, now.tm_sec
    )
}
