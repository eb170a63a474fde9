use std::ffi::CString;

/// Logs at the level INFO. `facility` is a name such as `LOG_USER`.
pub fn log(identity: &str, facility: &str, message: &str) {
    const FACILITIES: [&str; 12] = [
        "KERN", "USER", "MAIL", "DAEMON", "AUTH", "SYSLOG", "LPR", "NEWS", "UUCP", "CRON", "AUTHPRIV", "FTP",
    ];
    let name = facility.trim_start_matches("LOG_");
    let local =
        name.strip_prefix("LOCAL").and_then(|digit| digit.parse().ok()).filter(|digit: &usize| *digit < 8);
    let code = local.map(|digit| 16 + digit).or_else(|| FACILITIES.iter().position(|known| *known == name));
    let [identity, message] =
        [identity, message].map(|text| CString::new(text.replace('\0', "\\0")).unwrap_or_default());
    // SAFETY: both strings end in NUL and outlive `closelog`, and the format takes one string.
    unsafe {
        libc::openlog(identity.as_ptr(), 0, (code.unwrap_or(1) << 3) as libc::c_int);
        libc::syslog(libc::LOG_INFO, c"%s".as_ptr(), message.as_ptr());
        libc::closelog();
    }
}
