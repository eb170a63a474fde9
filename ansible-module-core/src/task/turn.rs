//! The lock by which tasks on one machine take turns at the same object, so that none undoes another's change.

use std::io::ErrorKind;
use std::ops::Range;
use std::time::{Duration, Instant};

use crate::sys::range_lock::{BITS, RangeLock};
use crate::{ErrorContext, Result};

/// Any local user can hold a turn, so the wait for one must end.
const LONGEST_WAIT: Duration = Duration::from_secs(10 * 60);
/// Short and even, so that a task which has waited long has the same chance as a new one.
const PAUSE: Duration = Duration::from_millis(10);

/// The right to read and change something. It ends when this is dropped, or the process dies.
///
/// A dry run should take none. A second `take` of the same thing waits even in the same thread.
#[must_use = "the turn ends when this is dropped"]
pub struct Turn {
    lock: RangeLock,
}

impl Turn {
    /// Waits for the turn at one `member` of a group or, with `None`, at all of them.
    ///
    /// Both names appear in the error if the wait is too long.
    pub fn take(group: &str, member: Option<&str>) -> Result<Self> {
        Self::take_within(LONGEST_WAIT, group, member)
    }

    /// Whether this machine has the lock. A chroot without `/dev` has not, nor Linux before 3.15.
    pub fn is_possible() -> bool {
        let Err(error) = RangeLock::open().and_then(|lock| lock.remove(&(0..1))) else {
            return true;
        };
        // Any other error is for `take` to report.
        !matches!(
            error.kind(),
            ErrorKind::NotFound
                | ErrorKind::PermissionDenied
                | ErrorKind::InvalidInput
                | ErrorKind::Unsupported
        )
    }

    fn take_within(limit: Duration, group: &str, member: Option<&str>) -> Result<Self> {
        let lock = RangeLock::open().context("cannot open the lock by which tasks take turns")?;
        let turn = Self { lock };
        if turn.extend_within(limit, group, member)? {
            return Ok(turn);
        }

        let what = match member {
            Some(member) => format!("{member} ({group})"),
            None => group.to_owned(),
        };
        let waited = humantime::format_duration(limit);
        Err(format!(
            "timed out after {waited} waiting for another task on this machine to finish with {what}"
        )
        .into())
    }

    /// Makes this the turn at something else as well, if that is free within the `limit`.
    pub fn extend_within(
        &self,
        limit: Duration,
        group: &str,
        member: Option<&str>,
    ) -> Result<bool> {
        let range = range_of(group, member);
        let started = Instant::now();
        loop {
            let added = self.lock.try_add(&range);
            if added.context("cannot set the lock by which tasks take turns")? {
                return Ok(true);
            }
            if started.elapsed() >= limit {
                return Ok(false);
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// Ends the turn at one of the things that this holds.
    pub fn give_back(&self, group: &str, member: Option<&str>) {
        // If this fails, the turn ends on drop.
        let _ = self.lock.remove(&range_of(group, member));
    }
}

/// A group is a range of numbers, and a member is one of those.
fn range_of(group: &str, member: Option<&str>) -> Range<u64> {
    const HALF: u32 = BITS / 2;

    let start = hash(group, HALF) << HALF;
    match member {
        Some(member) => {
            let number = start + hash(member, HALF);
            number..number + 1
        }
        None => start..start + (1 << HALF),
    }
}

/// FNV-1a, folded to so many bits. Executables from any compiler must agree on it, which rules out the standard hasher.
fn hash(name: &str, bits: u32) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in name.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    (hash ^ (hash >> 32)) % (1 << bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::random_suffix;

    fn is_free(group: &str, member: Option<&str>) -> bool {
        Turn::take_within(Duration::ZERO, group, member).is_ok()
    }

    #[test]
    fn a_member_excludes_itself_and_its_whole_group() {
        let group = random_suffix();
        let turn = Turn::take(&group, Some("ann")).unwrap();
        assert!(!is_free(&group, Some("ann")));
        assert!(!is_free(&group, None));
        assert!(is_free(&group, Some("bob")));
        assert!(is_free(&random_suffix(), Some("ann")));

        drop(turn);
        assert!(is_free(&group, None));
    }

    #[test]
    fn a_whole_group_excludes_its_members() {
        let group = random_suffix();
        let _turn = Turn::take(&group, None).unwrap();
        assert!(!is_free(&group, Some("ann")));
        assert!(is_free(&random_suffix(), None));
    }

    #[test]
    fn a_wait_ends_when_the_turn_is_free_or_the_time_is_up() {
        let group = random_suffix();
        let turn = Turn::take(&group, Some("ann")).unwrap();
        let late = Turn::take_within(Duration::from_millis(20), &group, Some("ann"));
        assert_eq!(
            late.err().unwrap().to_string(),
            format!(
                "timed out after 20ms waiting for another task on this machine to finish with ann ({group})"
            )
        );

        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| Turn::take(&group, Some("ann")).is_ok());
            std::thread::sleep(PAUSE * 3);
            assert!(!waiter.is_finished());
            drop(turn);
            assert!(waiter.join().unwrap());
        });
    }
}
