//! The secrets that a task knows of, by where they come from.

use crate::Value;
use crate::mask::{Learnt, Masker, Secrets};

pub struct KnownSecrets {
    pub of_options: Secrets,
    /// Every `Secret` that the task makes or uses.
    pub learnt: Learnt,
    /// Those that not even the controller is told of.
    pub private: Secrets,
    /// Those in the arguments that the controller knows of. It masks them everywhere but in the host's log.
    pub of_controller: Value,
}

impl KnownSecrets {
    pub fn new(of_controller: Value) -> Self {
        Self {
            of_options: Secrets::default(),
            learnt: Learnt::new(),
            private: Secrets::default(),
            of_controller,
        }
    }

    /// The task's own so far, but for the private ones.
    pub fn reportable(&self) -> Secrets {
        let mut secrets = self.learnt.so_far();
        secrets.remove(&self.private);
        secrets.merge(self.of_options.clone());
        secrets
    }

    /// For all of the task's own so far.
    pub fn masker(&self) -> Masker {
        Masker::new(&self.own())
    }

    /// The same with the controller's, to tell whether content holds any secret.
    pub fn finder(&self) -> Masker {
        let mut all = self.own();
        all.add(&self.of_controller);
        Masker::new(&all)
    }

    fn own(&self) -> Secrets {
        let mut all = self.reportable();
        all.merge(self.private.clone());
        all
    }
}
