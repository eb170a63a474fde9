//! Slowing down all threads of a client when the server answers one of them with 429.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const FIRST_GAP: Duration = Duration::from_millis(20);
const LONGEST_GAP: Duration = Duration::from_secs(1);

/// After a pause the threads must not all come back at once, so their requests are spaced out. The gap doubles with
/// each 429, and shrinks with each success.
#[derive(Default)]
pub struct Pace(Mutex<State>);

#[derive(Default)]
struct State {
    /// No request starts before this.
    next_start: Option<Instant>,
    gap: Duration,
    last_widened: Option<Instant>,
    last_success: Option<Instant>,
}

impl Pace {
    /// Blocks until a request may start.
    pub fn wait_for_turn(&self) {
        loop {
            let mut state = self.state();
            let now = Instant::now();
            match state.next_start {
                Some(start) if start > now => {
                    drop(state);
                    std::thread::sleep(start - now);
                }
                _ => {
                    state.next_start = Some(now + state.gap);
                    return;
                }
            }
        }
    }

    /// A request that was `sent` then has got 429, and the server is to be left alone for `pause`.
    pub fn slow_down(&self, sent: Instant, pause: Duration) {
        let mut state = self.state();
        let now = Instant::now();
        state.next_start = state.next_start.max(Some(now + pause));
        // The requests that were in flight together count once.
        if state.last_widened.is_none_or(|widened| widened <= sent) {
            state.gap = (state.gap * 2).clamp(FIRST_GAP, LONGEST_GAP);
            state.last_widened = Some(now);
        }
    }

    pub fn note_success(&self) {
        let mut state = self.state();
        state.gap = state.gap * 15 / 16;
        state.last_success = Some(Instant::now());
    }

    pub fn has_succeeded_since(&self, time: Instant) -> bool {
        self.state().last_success > Some(time)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
