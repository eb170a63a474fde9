//! How often a request is repeated, and after what pause.

use std::time::{Duration, Instant, SystemTime};

use reqwest::header::{HeaderMap, RETRY_AFTER};

const MAX_ATTEMPTS: u32 = 3;
/// The attempts are counted anew at each address, and while other requests get through, so there is a limit over all.
const MAX_RETRIES: u32 = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

pub struct Retries {
    attempt: u32,
    /// When the first of those attempts began.
    since: Instant,
    /// How often the request has been repeated in all.
    total: u32,
    longest_pause: Duration,
}

impl Retries {
    pub fn new(timeout_seconds: u32) -> Self {
        Self {
            attempt: 1,
            since: Instant::now(),
            total: 0,
            longest_pause: Duration::from_secs(timeout_seconds.into()),
        }
    }

    /// How long to leave the server alone. `None` if it has `asked` for more than we wait.
    pub fn pause(&self, asked: Option<Duration>) -> Option<Duration> {
        let pause = asked.unwrap_or(FIRST_PAUSE * self.attempt);
        (pause <= self.longest_pause).then_some(pause)
    }

    /// The pause before the next attempt, if there is to be one.
    pub fn next(&self, asked: Option<Duration>) -> Option<Duration> {
        if self.attempt >= MAX_ATTEMPTS || self.total >= MAX_RETRIES {
            return None;
        }
        self.pause(asked)
    }

    /// Sleeps, and counts the attempt that follows.
    pub fn wait(&mut self, pause: Duration) {
        std::thread::sleep(pause);
        self.attempt += 1;
        self.total += 1;
    }

    pub fn since(&self) -> Instant {
        self.since
    }

    pub fn count_attempts_anew(&mut self) {
        self.attempt = 1;
        self.since = Instant::now();
    }
}

/// The pause that a `Retry-After` header asks for.
pub fn asked(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?;
    if let Ok(seconds) = text.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(text).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}
