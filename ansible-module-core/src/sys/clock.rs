//! Local time and the times of files, as far as the standard library does not offer them.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustix::fs::{AtFlags, CWD, Nsecs, Timespec, Timestamps, UTIME_NOW, UTIME_OMIT, utimensat};

/// What becomes of one of a file's times.
#[derive(Clone, Copy)]
pub enum NewTime {
    Unchanged,
    Now,
    At(SystemTime),
}

/// A local time, as `2030-01-31@23:59:59`.
pub fn format(time: SystemTime) -> String {
    let seconds = timespec(time).tv_sec as _;
    // SAFETY: `tm` is plain data, and both pointers are valid for the call.
    let local = unsafe {
        let mut local: libc::tm = std::mem::zeroed();
        libc::localtime_r(&seconds, &mut local);
        local
    };
    let year = i64::from(local.tm_year) + 1900;
    let month = local.tm_mon + 1;
    format!(
        "{year}-{month:02}-{:02}@{:02}:{:02}:{:02}",
        local.tm_mday, local.tm_hour, local.tm_min, local.tm_sec
    )
}

/// The local time that the whole of `text` gives in a `strptime` format.
pub fn parse(text: &str, format: &str) -> Option<SystemTime> {
    let text = CString::new(text).ok()?;
    let format = CString::new(format).ok()?;

    // SAFETY: `tm` is plain data.
    let mut local: libc::tm = unsafe { std::mem::zeroed() };
    local.tm_mday = 1;
    // SAFETY: both strings end in NUL, and `rest` is null or points into `text`.
    let is_whole = unsafe {
        let rest = libc::strptime(text.as_ptr(), format.as_ptr(), &mut local);
        !rest.is_null() && *rest == 0
    };
    if !is_whole {
        return None;
    }

    let day = local.tm_mday;
    // The time zone decides whether it is summer time.
    local.tm_isdst = -1;
    // SAFETY: the pointer is valid for the call.
    let seconds = unsafe { libc::mktime(&mut local) };
    // `mktime` takes 31 February for a day in March.
    if local.tm_mday != day {
        return None;
    }

    let distance = Duration::from_secs(seconds.unsigned_abs() as _);
    if seconds < 0 {
        UNIX_EPOCH.checked_sub(distance)
    } else {
        UNIX_EPOCH.checked_add(distance)
    }
}

/// Sets the times of `path` itself, which may be a link.
pub fn set_file_times(path: &Path, accessed: NewTime, modified: NewTime) -> io::Result<()> {
    let [last_access, last_modification] = [accessed, modified].map(|time| match time {
        NewTime::Unchanged => special(UTIME_OMIT),
        NewTime::Now => special(UTIME_NOW),
        NewTime::At(time) => timespec(time),
    });
    let times = Timestamps {
        last_access,
        last_modification,
    };
    Ok(utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?)
}

/// Opens a file, but no link, for reading. Where the system allows it, its access time stays as it is.
pub fn open_keeping_access_time(path: &Path) -> io::Result<File> {
    let open = |flags| {
        let flags = flags | libc::O_NOFOLLOW;
        File::options().read(true).custom_flags(flags).open(path)
    };
    // Only the owner and root may ask for this.
    #[cfg(target_os = "linux")]
    if let Ok(file) = open(libc::O_NOATIME) {
        return Ok(file);
    }
    open(0)
}

fn special(marker: Nsecs) -> Timespec {
    Timespec {
        tv_sec: 0,
        tv_nsec: marker,
    }
}

fn timespec(time: SystemTime) -> Timespec {
    const NANOSECONDS: i128 = 1_000_000_000;

    let since_epoch = match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    };
    Timespec {
        tv_sec: since_epoch.div_euclid(NANOSECONDS) as _,
        tv_nsec: since_epoch.rem_euclid(NANOSECONDS) as _,
    }
}
