//! The system calls that change the host, and what each one acts on.
// Only x86_64 adds the older forms of calls to each list.
#![cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]

use std::ffi::{c_int, c_long};

use Effect::{Alters, Clock, Creates, Host, Moves, Opaque, Opens, Removes};

// `libc` lacks these on some targets. From 424 on, all architectures use the same numbers.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_OPEN_TREE_ATTR: c_long = 467;
const SYS_FILE_SETATTR: c_long = 469;
const SYS_RENAMEAT: c_long = if cfg!(target_arch = "x86_64") {
    264
} else {
    38
};
const SYS_KEXEC_FILE_LOAD: c_long = if cfg!(target_arch = "x86_64") {
    320
} else {
    294
};

/// The requests that alter a file, or set the hardware clock, through a descriptor that is open for reading.
const ALTERING_IOCTLS: &[u64] = &[
    0x4008_6602, // FS_IOC_SETFLAGS
    0x4004_6602, // FS_IOC32_SETFLAGS
    0x401c_5820, // FS_IOC_FSSETXATTR
    0x4008_7602, // FS_IOC_SETVERSION
    0x4008_6604, // EXT4_IOC_SETVERSION
    0x4080_6685, // FS_IOC_ENABLE_VERITY
    0x800c_6613, // FS_IOC_SET_ENCRYPTION_POLICY
    0x4024_700a, // RTC_SET_TIME
];

const WRITING_FLAGS: &[c_int] = &[libc::O_WRONLY, libc::O_RDWR, libc::O_CREAT, libc::O_TRUNC];

pub struct Call {
    pub number: c_long,
    pub when: When,
    pub effect: Effect,
}

/// A condition on the argument at a position.
#[derive(Clone, Copy)]
pub enum When {
    Always,
    OneOf(u8, &'static [u64]),
    AnyFlag(u8, &'static [c_int]),
    /// The flags of `open` do not ask to write a file, and yet to empty it.
    TruncatesOnReading(u8),
}

#[derive(Clone, Copy)]
pub enum Effect {
    /// Changes a file's attributes or length.
    Alters(Operand),
    /// Opens a file for writing, or creates it if need be. The flags at this position, if there are any, say which.
    Opens(Operand, Option<usize>),
    Creates(Operand),
    Removes(Operand),
    /// Renames or links one file to another name.
    Moves(Operand, Operand),
    /// Reads or adjusts the clock, as the `timex` at this position says.
    Clock(usize),
    /// Changes the host in this way.
    Host(&'static str),
    /// Hides what it does from the filter. Programs do without it on older kernels too.
    Opaque,
}

/// The positions of the arguments that name a file.
#[derive(Clone, Copy)]
pub struct Operand {
    /// The file itself, or the directory that a relative path starts from.
    pub descriptor: Option<usize>,
    pub path: Option<usize>,
    pub link: LastLink,
}

/// Whether a link at the end of the path is followed.
#[derive(Clone, Copy)]
pub enum LastLink {
    Followed,
    NotFollowed,
    /// Unless the argument at this position has `AT_SYMLINK_NOFOLLOW`.
    FollowedUnlessFlag(usize),
}

/// What Landlock does not stop, or not in all its versions.
pub fn beyond_landlock() -> Vec<Call> {
    let mut calls = vec![
        call(libc::SYS_fchmod, Alters(descriptor(0))),
        call(libc::SYS_fchmodat, Alters(at(0, 1))),
        call(SYS_FCHMODAT2, Alters(at(0, 1).flags(3))),
        call(libc::SYS_fchown, Alters(descriptor(0))),
        call(libc::SYS_fchownat, Alters(at(0, 1).flags(4))),
        call(libc::SYS_utimensat, Alters(at(0, 1).flags(3))),
        call(libc::SYS_setxattr, Alters(path(0))),
        call(libc::SYS_lsetxattr, Alters(path(0).itself())),
        call(libc::SYS_fsetxattr, Alters(descriptor(0))),
        call(SYS_SETXATTRAT, Alters(at(0, 1).flags(2))),
        call(libc::SYS_removexattr, Alters(path(0))),
        call(libc::SYS_lremovexattr, Alters(path(0).itself())),
        call(libc::SYS_fremovexattr, Alters(descriptor(0))),
        call(SYS_REMOVEXATTRAT, Alters(at(0, 1).flags(2))),
        call(SYS_FILE_SETATTR, Alters(at(0, 1).flags(4))),
        call(libc::SYS_truncate, Alters(path(0))),
        call(libc::SYS_openat, Opens(at(0, 1), Some(2))).only(When::TruncatesOnReading(2)),
        call(libc::SYS_ioctl, Alters(descriptor(0))).only(When::OneOf(1, ALTERING_IOCTLS)),
        call(libc::SYS_mount, Host("mounting")),
        call(libc::SYS_umount2, Host("unmounting")),
        call(libc::SYS_pivot_root, Host("mounting")),
        call(libc::SYS_open_tree, Host("mounting")),
        call(SYS_OPEN_TREE_ATTR, Host("mounting")),
        call(libc::SYS_move_mount, Host("mounting")),
        call(libc::SYS_fsopen, Host("mounting")),
        call(libc::SYS_fsconfig, Host("mounting")),
        call(libc::SYS_fsmount, Host("mounting")),
        call(libc::SYS_fspick, Host("mounting")),
        call(libc::SYS_mount_setattr, Host("mounting")),
        call(libc::SYS_swapon, Host("adding swap")),
        call(libc::SYS_swapoff, Host("removing swap")),
        call(libc::SYS_acct, Host("process accounting")),
        call(libc::SYS_sethostname, Host("setting the host's name")),
        call(libc::SYS_setdomainname, Host("setting the host's name")),
        call(libc::SYS_settimeofday, Host("setting the clock")),
        call(libc::SYS_clock_settime, Host("setting the clock")),
        call(libc::SYS_adjtimex, Clock(0)),
        call(libc::SYS_clock_adjtime, Clock(1)),
        call(libc::SYS_init_module, Host("loading a kernel module")),
        call(libc::SYS_finit_module, Host("loading a kernel module")),
        call(libc::SYS_delete_module, Host("removing a kernel module")),
        call(libc::SYS_kexec_load, Host("loading a kernel")),
        call(SYS_KEXEC_FILE_LOAD, Host("loading a kernel")),
        call(libc::SYS_reboot, Host("rebooting")),
        call(libc::SYS_io_uring_setup, Opaque),
        call(libc::SYS_io_uring_enter, Opaque),
        call(libc::SYS_io_uring_register, Opaque),
    ];
    #[cfg(target_arch = "x86_64")]
    calls.extend([
        call(libc::SYS_open, Opens(path(0), Some(1))).only(When::TruncatesOnReading(1)),
        call(libc::SYS_chmod, Alters(path(0))),
        call(libc::SYS_chown, Alters(path(0))),
        call(libc::SYS_lchown, Alters(path(0).itself())),
        call(libc::SYS_utime, Alters(path(0))),
        call(libc::SYS_utimes, Alters(path(0))),
        call(libc::SYS_futimesat, Alters(at(0, 1))),
    ]);
    calls
}

/// What Landlock stops where it is there.
pub fn writes() -> Vec<Call> {
    let from = at(0, 1).itself();
    let to = at(2, 3).itself();
    let mut calls = vec![
        call(libc::SYS_openat, Opens(at(0, 1), Some(2))).only(When::AnyFlag(2, WRITING_FLAGS)),
        call(libc::SYS_mkdirat, Creates(at(0, 1).itself())),
        call(libc::SYS_mknodat, Creates(at(0, 1).itself())),
        call(libc::SYS_unlinkat, Removes(at(0, 1).itself())),
        call(libc::SYS_symlinkat, Creates(at(1, 2).itself())),
        call(libc::SYS_linkat, Moves(from, to)),
        call(SYS_RENAMEAT, Moves(from, to)),
        call(libc::SYS_renameat2, Moves(from, to)),
        call(libc::SYS_openat2, Opaque),
    ];
    #[cfg(target_arch = "x86_64")]
    calls.extend([
        call(libc::SYS_open, Opens(path(0), Some(1))).only(When::AnyFlag(1, WRITING_FLAGS)),
        call(libc::SYS_creat, Opens(path(0), None)),
        call(libc::SYS_mkdir, Creates(path(0).itself())),
        call(libc::SYS_mknod, Creates(path(0).itself())),
        call(libc::SYS_unlink, Removes(path(0).itself())),
        call(libc::SYS_rmdir, Removes(path(0).itself())),
        call(libc::SYS_symlink, Creates(path(1).itself())),
        call(libc::SYS_link, Moves(path(0).itself(), path(1).itself())),
        call(libc::SYS_rename, Moves(path(0).itself(), path(1).itself())),
    ]);
    calls
}

fn call(number: c_long, effect: Effect) -> Call {
    Call {
        number,
        when: When::Always,
        effect,
    }
}

impl Call {
    fn only(self, when: When) -> Self {
        Self { when, ..self }
    }
}

fn descriptor(position: usize) -> Operand {
    Operand {
        descriptor: Some(position),
        path: None,
        link: LastLink::Followed,
    }
}

fn path(position: usize) -> Operand {
    Operand {
        descriptor: None,
        path: Some(position),
        link: LastLink::Followed,
    }
}

fn at(directory: usize, path: usize) -> Operand {
    Operand {
        path: Some(path),
        ..descriptor(directory)
    }
}

impl Operand {
    fn itself(self) -> Self {
        Self {
            link: LastLink::NotFollowed,
            ..self
        }
    }

    fn flags(self, position: usize) -> Self {
        Self {
            link: LastLink::FollowedUnlessFlag(position),
            ..self
        }
    }
}
