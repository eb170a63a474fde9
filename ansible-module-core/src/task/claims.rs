//! Which files a task has read, and at which it holds the turn.
//!
//! This is only the record. `files` fills it in, and checks it before it overwrites a file.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::turn::Turn;
use crate::Result;

const GROUP: &str = "a file";

/// Two tasks may each hold a file that the other wants. After this long, the one that waits gives up all that it holds.
const PATIENCE: Duration = Duration::from_secs(30);
/// Of two such tasks, one wants a path that sorts before one that it holds. That one gives up sooner.
const PATIENCE_OUT_OF_ORDER: Duration = Duration::from_secs(1);

/// Gives the checksum of the file at a place, or `None` if there is none.
type Look = fn(&Path) -> io::Result<Option<String>>;

thread_local! {
    /// `files::read` has no `Context`, so it finds the task's record here.
    static OF_THREAD: RefCell<Weak<Mutex<Record>>> = const { RefCell::new(Weak::new()) };
}

/// One task's record. A clone shares it, and the turns end with the last one.
#[derive(Clone, Default)]
pub struct Claims(Arc<Mutex<Record>>);

/// A place is an absolute path with no link before its last name.
#[derive(Default)]
pub struct Record {
    turn: Option<Turn>,
    held: BTreeSet<PathBuf>,
    /// The checksum of what was read at each place, or `None` where there was no file.
    read: BTreeMap<PathBuf, Option<String>>,
}

impl Claims {
    /// From now on, this is what [`Self::of_thread`] gives.
    pub fn listen_to_thread(&self) {
        OF_THREAD.set(Arc::downgrade(&self.0));
    }

    pub fn of_thread() -> Option<Self> {
        OF_THREAD.with_borrow(Weak::upgrade).map(Self)
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Record {
    pub fn holds(&self, place: &Path) -> bool {
        self.held.contains(place)
    }

    /// Waits for the turn at `place`.
    pub fn hold(&mut self, place: &Path, look: Look) -> Result<()> {
        let patience = match self.held.last() {
            Some(last) if place < last.as_path() => PATIENCE_OUT_OF_ORDER,
            _ => PATIENCE,
        };
        self.hold_with(patience, place, look)
    }

    fn hold_with(&mut self, patience: Duration, place: &Path, look: Look) -> Result<()> {
        let name = place.to_string_lossy();
        let is_added = match &self.turn {
            Some(turn) => turn.extend_within(patience, GROUP, Some(&name))?,
            None => false,
        };
        if !is_added {
            // Others may now edit a file that this task has written, and may write again.
            for held in &self.held {
                if !self.read.contains_key(held) {
                    self.read.insert(held.clone(), look(held)?);
                }
            }
            self.release_all();
            // A chroot may have no lock. The check of what was read still keeps a change from being lost.
            if !Turn::is_possible() {
                return Ok(());
            }
            self.turn = Some(Turn::take(GROUP, Some(&name))?);
        }
        self.held.insert(place.to_path_buf());
        Ok(())
    }

    pub fn release(&mut self, place: &Path) {
        self.held.remove(place);
        if let Some(turn) = &self.turn {
            turn.give_back(GROUP, Some(&place.to_string_lossy()));
        }
    }

    pub fn release_all(&mut self) {
        self.turn = None;
        self.held.clear();
    }

    pub fn note_read(&mut self, place: PathBuf, checksum: Option<String>) {
        self.read.insert(place, checksum);
    }

    pub fn read_at(&self, place: &Path) -> Option<&Option<String>> {
        self.read.get(place)
    }

    /// Forgets what was read at `place` and below it.
    pub fn forget(&mut self, place: &Path) {
        let from_here = self.read.range(place.to_path_buf()..);
        let gone: Vec<PathBuf> = from_here
            .map(|(path, _)| path.clone())
            .take_while(|path| path.starts_with(place))
            .collect();
        for path in gone {
            self.read.remove(&path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::random_suffix;

    #[test]
    fn two_tasks_that_want_each_others_file_both_finish() {
        let [a, b] = [random_suffix(), random_suffix()].map(PathBuf::from);
        let [mut first, mut second] = [Record::default(), Record::default()];
        first.hold(&a, |_| Ok(None)).unwrap();
        second.hold(&b, |_| Ok(None)).unwrap();

        std::thread::scope(|scope| {
            scope.spawn(|| {
                second.hold(&a, |_| Ok(None)).unwrap();
                assert!(second.holds(&b));
                second.release_all();
            });
            first.hold_with(Duration::ZERO, &b, |_| Ok(None)).unwrap();
        });
        assert!(first.holds(&b));
        assert!(!first.holds(&a));
    }
}
