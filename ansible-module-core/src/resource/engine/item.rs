//! One object on its way through a task.

use super::plan::{self, Plan, Wanted};
use super::step::Step;
use crate::error::Refusal;
use crate::resource::data::reading::Reading;
use crate::resource::{ItemStatus, Key, Operation, Properties, Server, key};
use crate::{Dict, Error};

/// What was read, by key. An object that does not exist has no entry.
pub type Readings<K> = indexmap::IndexMap<K, Reading>;

pub struct Item<K, P> {
    pub key: K,
    /// The key that it may still have.
    pub old_key: Option<K>,
    /// What messages call it, such as `user ann`.
    pub name: String,
    pub wanted: Wanted,
    /// Whether the task does not list it.
    pub is_purged: bool,

    /// The latest that is known or predicted of it.
    pub latest: Option<Reading>,
    /// What was last read under `old_key`.
    pub under_old_key: Option<Reading>,
    /// Whether the latest listing has it under its own key, or `None` if no listing is as new as its last write.
    pub is_listed: Option<bool>,
    /// Whether `latest` may be outdated.
    pub needs_reading: bool,

    /// The reading that the plan rests on.
    pub before: Option<Reading>,
    /// Whether that reading is the one under `old_key`.
    pub has_old_key: bool,
    /// Whether an update has to send the write-only properties. That is asked only once.
    pub sets_passwords: Option<bool>,
    /// `None` if it is invalid.
    pub plan: Option<Plan>,
    /// The call that is still to be made.
    pub step: Option<Step<P>>,
    pub diff: Option<Dict>,

    pub status: ItemStatus,
    pub changed: bool,
    pub error: Option<Error>,
    /// Whether its write has failed in a way that leaves open whether the object is as wanted.
    pub is_in_doubt: bool,
    pub has_lost_data: bool,
}

impl<K: Key, P: Properties> Item<K, P> {
    pub fn new(server: &Server, key: K, wanted: Wanted) -> Self {
        Self {
            name: name(server, &key),
            key,
            old_key: None,
            wanted,
            is_purged: false,
            latest: None,
            under_old_key: None,
            is_listed: None,
            needs_reading: false,
            before: None,
            has_old_key: false,
            sets_passwords: None,
            plan: None,
            step: None,
            diff: None,
            status: ItemStatus::NotTried,
            changed: false,
            error: None,
            is_in_doubt: false,
            has_lost_data: false,
        }
    }

    /// The keys under which it may be found.
    pub fn keys(&self) -> impl Iterator<Item = &K> {
        [&self.key].into_iter().chain(&self.old_key)
    }

    /// The key under which `before` was found.
    pub fn key_before(&self) -> &K {
        match &self.old_key {
            Some(old_key) if self.has_old_key => old_key,
            _ => &self.key,
        }
    }

    /// Takes what was found under its keys.
    pub fn take_readings(&mut self, readings: &mut Readings<K>) {
        self.latest = readings.swap_remove(&self.key);
        if let Some(old_key) = &self.old_key {
            self.under_old_key = readings.swap_remove(old_key);
        }
        self.needs_reading = false;
    }

    /// Whether the latest reading differs from the one that the plan rests on.
    pub fn has_moved(&self) -> bool {
        let now = self.latest.as_ref().or(self.under_old_key.as_ref());
        let has_old_key = self.latest.is_none() && self.under_old_key.is_some();
        now != self.before.as_ref() || has_old_key != self.has_old_key
    }

    /// Whether it has another `ETag` than the reading that the plan rests on.
    pub fn has_new_version(&self) -> bool {
        let version = |reading: &Option<Reading>| reading.as_ref()?.version.clone();
        version(&self.latest) != version(&self.before)
    }

    pub fn operation(&self) -> Option<Operation> {
        self.plan.as_ref().map(|plan| plan.operation)
    }

    pub fn is_delete(&self) -> bool {
        self.operation() == Some(Operation::Delete)
    }

    pub fn fail(&mut self, error: Error) {
        self.status = ItemStatus::Failed;
        self.error = Some(error);
    }

    pub fn refusal(&self) -> Option<Refusal> {
        self.error.as_ref()?.details.refusal
    }

    /// Whether its write has met what someone else has done, so that a new plan may succeed.
    pub fn has_conflict(&self) -> bool {
        match self.refusal() {
            Some(Refusal::Conflict) => true,
            Some(Refusal::NotFound) => matches!(
                self.operation(),
                Some(Operation::Update | Operation::Rename)
            ),
            Some(Refusal::Other) | None => false,
        }
    }

    /// Whether it has failed, and neither a new plan nor a new reading can mend that.
    pub fn has_failed_for_good(&self) -> bool {
        self.status == ItemStatus::Failed && !self.has_conflict() && !self.is_in_doubt
    }

    /// Whether its plan updates a write-only property, of which no reading tells.
    pub fn sends_password(&self) -> bool {
        let Some(plan) = &self.plan else {
            return false;
        };
        matches!(plan.operation, Operation::Update | Operation::Rename)
            && !plan::write_only(P::DECL, &plan.patch).is_empty()
    }

    /// Notes that its write has been made or, in a dry run, would have been.
    pub fn succeed(&mut self) {
        self.status = ItemStatus::Done;
        self.error = None;
        self.is_in_doubt = false;
        self.changed = true;
        self.is_listed = None;
        self.needs_reading = true;
        self.under_old_key = None;
        self.latest = self.predicted();
    }

    fn predicted(&self) -> Option<Reading> {
        let mut options = self.plan.as_ref()?.after.clone()?;
        for name in plan::write_only(P::DECL, &options).keys() {
            options.remove(name);
        }
        Some(Reading {
            options,
            ..Reading::default()
        })
    }
}

/// Such as `user ann`.
pub fn name(server: &Server, key: &impl Key) -> String {
    if key::parts(key).is_empty() {
        return server.kind.clone();
    }
    format!("{} {}", server.kind, key::text(key))
}

pub fn has_failure<K, P>(items: &[Item<K, P>]) -> bool {
    items.iter().any(|item| item.status == ItemStatus::Failed)
}
