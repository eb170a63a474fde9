//! The system log. The C library's client would add a tenth to a static executable.

use std::io::Write;
use std::os::unix::net::{UnixDatagram, UnixStream};

const SOCKETS: [&str; 3] = ["/dev/log", "/var/run/log", "/var/run/syslog"];
const FACILITIES: [&str; 12] = [
    "KERN", "USER", "MAIL", "DAEMON", "AUTH", "SYSLOG", "LPR", "NEWS", "UUCP", "CRON", "AUTHPRIV",
    "FTP",
];
const LEVEL_INFO: usize = 6;
/// A larger datagram may be refused whole.
const MAX_LENGTH: usize = 64 << 10;

/// `facility` is a name such as `LOG_USER`. The daemon adds the time, and a host without one logs nothing.
pub fn log(identity: &str, facility: &str, message: &str) {
    let name = facility.trim_start_matches("LOG_");
    let local = name
        .strip_prefix("LOCAL")
        .and_then(|digit| digit.parse().ok())
        .filter(|digit: &usize| *digit < 8);
    let code = local
        .map(|digit| 16 + digit)
        .or_else(|| FACILITIES.iter().position(|known| *known == name));
    let mut line = format!(
        "<{}>{identity}: {message}",
        code.unwrap_or(1) * 8 + LEVEL_INFO
    )
    .replace('\0', "\\0")
    .into_bytes();
    line.truncate(MAX_LENGTH);
    for path in SOCKETS {
        let sent = UnixDatagram::unbound().and_then(|socket| socket.send_to(&line, path));
        if sent.is_ok()
            || UnixStream::connect(path)
                .and_then(|mut stream| stream.write_all(&[&line[..], b"\0"].concat()))
                .is_ok()
        {
            return;
        }
    }
}
