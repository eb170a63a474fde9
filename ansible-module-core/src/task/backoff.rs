//! The pauses between the looks at something that takes its time.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_RANDOM_PAUSE: Duration = Duration::from_secs(1);

pub struct Backoff {
    started: Instant,
    timeout: Duration,
    pause: Duration,
}

impl Backoff {
    pub fn new(timeout: Duration) -> Self {
        Self {
            started: Instant::now(),
            timeout,
            pause: FIRST_PAUSE,
        }
    }

    /// Sleeps until the next look is due. Returns false at once if the time is up.
    pub fn pause(&mut self) -> bool {
        let left = self.timeout.saturating_sub(self.started.elapsed());
        if left.is_zero() {
            return false;
        }
        std::thread::sleep(self.pause.min(left));
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        true
    }

    /// Sleeps for a part of the next pause, so that writers who have collided do not collide again.
    pub fn pause_a_random_part(&mut self) {
        let part = RandomState::new().hash_one(self.pause) as f64 / u64::MAX as f64;
        std::thread::sleep(self.pause.mul_f64(part));
        self.pause = LONGEST_RANDOM_PAUSE.min(self.pause * 2);
    }

    /// How a message about the timeout starts.
    pub fn timed_out(&self) -> String {
        format!(
            "timed out after {}",
            humantime::format_duration(self.timeout)
        )
    }
}
