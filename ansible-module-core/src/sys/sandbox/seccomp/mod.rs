//! The seccomp filter, which holds up each system call that could change the host.

mod caller;
mod calls;
mod supervisor;

use std::collections::BTreeMap;
use std::ffi::{c_long, c_ulong};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use super::Writable;
use crate::Result;
use crate::sys::check;
use calls::{Call, When};
pub use supervisor::Supervisor;

/// Installs the filter on the calling thread. `supervise_writes` extends it to what Landlock covers.
///
/// There is no supervisor before Linux 5.7, or in a container that has one of its own. Then no file's
/// attributes can change, and no open for reading can empty one, not even in a writable place.
pub fn install(writable: &Writable, supervise_writes: bool) -> Result<Option<Supervisor>> {
    let mut calls = calls::beyond_landlock();
    if supervise_writes {
        calls.extend(calls::writes());
    }
    if let Ok(listener) = install_with_listener(&compile(&calls)?) {
        return Ok(Some(Supervisor::new(listener, calls, writable.clone())));
    }
    seccompiler::apply_filter(&compile(&calls::beyond_landlock())?)?;
    Ok(None)
}

const DENY: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

/// A program that denies the calls. It kills a 32-bit process, whose calls have other numbers.
fn compile(calls: &[Call]) -> Result<BpfProgram> {
    let mut rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for call in calls {
        rules
            .entry(call.number)
            .or_default()
            .extend(conditions(call.when)?);
    }
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, DENY, architecture)?;

    let mut program = reject_x32();
    program.extend(BpfProgram::try_from(filter)?);
    Ok(program)
}

/// A call matches if any of these rules does, or if there are none.
fn conditions(when: When) -> Result<Vec<SeccompRule>> {
    let rule = |argument, operator, value| {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator, value)?;
        SeccompRule::new(vec![condition])
    };
    let mut rules = Vec::new();
    match when {
        When::Always => {}
        When::OneOf(argument, values) => {
            for &value in values {
                rules.push(rule(argument, SeccompCmpOp::Eq, value)?);
            }
        }
        When::AnyFlag(argument, flags) => {
            for &flag in flags {
                let flag = flag as u64;
                rules.push(rule(argument, SeccompCmpOp::MaskedEq(flag), flag)?);
            }
        }
        When::TruncatesOnReading(argument) => {
            // Both bits together ask for neither. musl's `O_ACCMODE` has a third.
            let both = libc::O_WRONLY | libc::O_RDWR;
            for access in [libc::O_RDONLY, both] {
                let mask = SeccompCmpOp::MaskedEq((both | libc::O_TRUNC) as u64);
                rules.push(rule(argument, mask, (access | libc::O_TRUNC) as u64)?);
            }
        }
    }
    Ok(rules)
}

/// x32 programs pass for x86_64 ones, with a high bit in each call's number. seccompiler has no rule for a range.
fn reject_x32() -> BpfProgram {
    const X32_BIT: u32 = 0x4000_0000;
    const OFFSET_OF_NUMBER: u32 = 0;
    let instruction = |code: u32, k: u32, skip_if_false: u8| sock_filter {
        code: code as u16,
        jt: 0,
        jf: skip_if_false,
        k,
    };
    vec![
        instruction(
            libc::BPF_LD | libc::BPF_W | libc::BPF_ABS,
            OFFSET_OF_NUMBER,
            0,
        ),
        instruction(libc::BPF_JMP | libc::BPF_JSET, X32_BIT, 1),
        instruction(libc::BPF_RET, DENY.into(), 0),
    ]
}

/// Installs the program so that it asks where it would deny. By hand, since seccompiler has no notifications.
fn install_with_listener(denying: &BpfProgram) -> io::Result<OwnedFd> {
    let mut asking = denying.clone();
    for instruction in &mut asking {
        if u32::from(instruction.code) == libc::BPF_RET && instruction.k == u32::from(DENY) {
            instruction.k = libc::SECCOMP_RET_USER_NOTIF;
        }
    }
    let program = libc::sock_fprog {
        len: asking.len() as u16,
        filter: asking.as_mut_ptr().cast(),
    };
    // The second flag does nothing here, but a kernel that knows it can also let a call continue.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    let [off, on]: [c_ulong; 2] = [0, 1];

    // SAFETY: `program` describes `asking`, which has C's layout, and nothing else owns the new descriptor.
    unsafe {
        check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, on, off, off, off))?;
        let mode = c_long::from(libc::SECCOMP_SET_MODE_FILTER);
        let listener = check(libc::syscall(libc::SYS_seccomp, mode, flags, &program))?;
        Ok(OwnedFd::from_raw_fd(listener as RawFd))
    }
}
