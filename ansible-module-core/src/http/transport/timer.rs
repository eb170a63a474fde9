//! Waiting for the network, within the option `timeout`.
//!
//! This stands in for `reqwest::blocking`, which can only time an upload as a whole, and reports any
//! failure in the middle of one as "receiver is gone".

use std::io::{self, ErrorKind};
use std::pin::pin;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::runtime::{self, Runtime};
use tokio::time::{Instant, timeout_at};

/// Its thread runs the connections, and notices when a server closes an idle one.
static RUNTIME: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
});

/// What the option `timeout` limits.
#[derive(Clone, Copy, PartialEq)]
pub enum Timeout {
    /// The request, from connecting to the end of the response.
    Whole,
    /// Each stretch in which nothing is sent or received.
    Silence,
}

/// The time that is left to one request. Its clones share it.
#[derive(Clone)]
pub struct Timer {
    timeout: Timeout,
    limit: Duration,
    start: Arc<Mutex<Instant>>,
}

impl Timer {
    pub fn start(timeout: Timeout, seconds: u32) -> Self {
        Self {
            timeout,
            limit: Duration::from_secs(seconds.into()),
            start: Arc::new(Mutex::new(Instant::now())),
        }
    }

    pub fn note_progress(&self) {
        if self.timeout == Timeout::Silence {
            *self.lock_start() = Instant::now();
        }
    }

    /// Blocks until the future is ready, or the time is up.
    pub fn wait<T>(&self, future: impl Future<Output = T>) -> io::Result<T> {
        let runtime = RUNTIME
            .as_ref()
            .map_err(|error| io::Error::other(format!("cannot start the HTTP client: {error}")))?;

        // Unlike `Runtime::block_on`, this also works inside a runtime of the module's own.
        let _context = runtime.enter();
        pollster::block_on(tokio::task::unconstrained(self.until_deadline(future)))
    }

    async fn until_deadline<T>(&self, future: impl Future<Output = T>) -> io::Result<T> {
        // The time that the caller took since the last wait was no silence of the server's.
        self.note_progress();

        let mut future = pin!(future);
        // An upload moves the deadline while we wait.
        while Instant::now() < self.deadline() {
            if let Ok(value) = timeout_at(self.deadline(), &mut future).await {
                return Ok(value);
            }
        }

        let seconds = self.limit.as_secs();
        let message = match self.timeout {
            Timeout::Whole => format!("timed out after {seconds} seconds"),
            Timeout::Silence => format!("timed out after {seconds} seconds of silence"),
        };
        Err(io::Error::new(ErrorKind::TimedOut, message))
    }

    fn deadline(&self) -> Instant {
        *self.lock_start() + self.limit
    }

    fn lock_start(&self) -> MutexGuard<'_, Instant> {
        self.start.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_works_inside_the_modules_own_runtime() {
        let own = runtime::Builder::new_current_thread().build().unwrap();
        let timer = Timer::start(Timeout::Whole, 30);
        let answer = own.block_on(async { timer.wait(async { tokio::spawn(async { 7 }).await }) });
        assert_eq!(answer.unwrap().unwrap(), 7);
    }
}
