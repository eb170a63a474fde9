//! Writing a line to the system log.
//!
//! By hand, since libc's `syslog` needs unsafe code and keeps its identity in process-wide state.

use std::io::{self, Write};
use std::os::unix::net::{UnixDatagram, UnixStream};

const SOCKETS: [&str; 3] = ["/dev/log", "/var/run/log", "/var/run/syslog"];
const FACILITY_USER: u8 = 1;
const FACILITY_LOCAL0: u8 = 16;
const LEVEL_INFO: u8 = 6;
/// A larger datagram may be rejected whole.
const MAX_LENGTH: usize = 64 * 1024;

/// `facility` is a name such as `LOG_USER`. The daemon adds the time, and a host without one logs nothing.
pub fn log(identity: &str, facility: &str, message: &str) {
    let line = line(identity, facility, message);
    for path in SOCKETS {
        if send_datagram(path, &line).is_ok() || send_on_stream(path, &line).is_ok() {
            return;
        }
    }
}

fn line(identity: &str, facility: &str, message: &str) -> Vec<u8> {
    let priority = facility_code(facility) * 8 + LEVEL_INFO;
    let text = format!("<{priority}>{identity}: {message}");
    let mut line = text.replace('\0', "\\0").into_bytes();
    line.truncate(MAX_LENGTH);
    line
}

/// The numbers are those of RFC 5424.
fn facility_code(facility: &str) -> u8 {
    let name = facility.trim_start_matches("LOG_");
    if let Some(digit) = name.strip_prefix("LOCAL")
        && let Ok(number) = digit.parse::<u8>()
        && number < 8
    {
        return FACILITY_LOCAL0 + number;
    }
    match name {
        "KERN" => 0,
        "USER" => FACILITY_USER,
        "MAIL" => 2,
        "DAEMON" => 3,
        "AUTH" => 4,
        "SYSLOG" => 5,
        "LPR" => 6,
        "NEWS" => 7,
        "UUCP" => 8,
        "CRON" => 9,
        "AUTHPRIV" => 10,
        "FTP" => 11,
        _ => FACILITY_USER,
    }
}

fn send_datagram(path: &str, line: &[u8]) -> io::Result<()> {
    UnixDatagram::unbound()?.send_to(line, path)?;
    Ok(())
}

/// On a stream, a zero byte ends the message.
fn send_on_stream(path: &str, line: &[u8]) -> io::Result<()> {
    let mut message = line.to_vec();
    message.push(0);
    UnixStream::connect(path)?.write_all(&message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_priority_comes_from_the_facility() {
        assert_eq!(line("m", "LOG_DAEMON", "hi"), b"<30>m: hi");
        assert_eq!(line("m", "LOG_LOCAL7", "hi"), b"<190>m: hi");
        assert_eq!(line("m", "LOG_LOCAL8", "hi"), b"<14>m: hi");
    }

    #[test]
    fn a_line_has_no_zero_byte_and_fits_a_datagram() {
        assert_eq!(line("m", "LOG_USER", "a\0b"), br"<14>m: a\0b");
        let long = "x".repeat(MAX_LENGTH);
        assert_eq!(line("m", "LOG_USER", &long).len(), MAX_LENGTH);
    }
}
