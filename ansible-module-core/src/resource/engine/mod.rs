//! Carrying plans out, for one resource as for a set: read, plan everything, write, and read back.

mod diff;
mod item;
mod read_back;
mod write;

use std::collections::HashSet;

use indexmap::IndexMap;

pub use item::Item;

use super::data::reading::Reading;
use super::plan::{self, Step, Wanted};
use super::properties::to_options;
use super::{Changes, ItemStatus, Policy, ResourceSet, State, Stored, UpdatePassword};
use crate::declaration::StructDecl;
use crate::mask;
use crate::spec::Spec;
use crate::task::Context;
use crate::types::ModuleArgs;
use crate::validate::survey::collect_secrets;
use crate::{Dict, Error, Result};

/// One that exists.
pub struct Found<S: ResourceSet> {
    pub key: S::Key,
    pub properties: S::Properties,
    pub reading: Reading,
}

/// What a task asks of one item.
pub struct Demand<'a, S: ResourceSet> {
    pub key: &'a S::Key,
    pub state: State,
    pub properties: &'a S::Properties,
}

/// An item with what its operation is to be given.
struct Job<S: ResourceSet> {
    key: S::Key,
    item: Item,
    changes: Option<Changes<S::Properties>>,
}

/// What became of every item.
pub struct Finished {
    pub items: Vec<Item>,
    /// A failure that is no single item's.
    pub error: Option<Error>,
}

pub struct Engine<'a, S: ResourceSet> {
    ctx: &'a mut Context,
    set: &'a mut S,
    policy: Policy,
    /// The one key to read, in place of the whole list.
    only: Option<&'a S::Key>,
    spec: Spec,
}

impl<'a, S: ResourceSet> Engine<'a, S> {
    const DECLARED: &'static StructDecl = S::Properties::DECL;

    pub fn new(
        ctx: &'a mut Context,
        set: &'a mut S,
        policy: Policy,
        only: Option<&'a S::Key>,
    ) -> Self {
        ctx.make_public(Self::DECLARED.option_names());
        let spec = Spec::from(Self::DECLARED);
        Self {
            ctx,
            set,
            policy,
            only,
            spec,
        }
    }

    /// Fails only if the first reading does.
    pub fn run(mut self, demands: &[Demand<'_, S>]) -> Result<Finished> {
        let mut unlisted = self.read()?;
        let mut jobs = Vec::new();
        for demand in demands {
            let before = unlisted.get_mut(demand.key).map(std::mem::take);
            jobs.push(self.plan(demand.key, before, Some(demand)));
        }
        if self.policy.purge {
            let listed: HashSet<&S::Key> = demands.iter().map(|demand| demand.key).collect();
            for (key, before) in unlisted {
                if !listed.contains(&key) && self.set.may_purge(&key) {
                    jobs.push(self.plan(&key, Some(before), None));
                }
            }
        }

        let mut error = None;
        if !has_failure(&jobs) {
            error = self.carry_out(&mut jobs, demands.len()).err();
        }
        let items = jobs.into_iter().map(|job| job.item).collect();
        Ok(Finished { items, error })
    }

    /// Everything that exists, typed and by option name. Its secrets are masked from here on.
    pub fn read_typed(&mut self) -> Result<Vec<Found<S>>> {
        let found: Vec<(S::Key, Stored<S::Properties>)> = match self.only {
            Some(key) => match self.set.read(key)? {
                Some(stored) => vec![(key.clone(), stored)],
                None => Vec::new(),
            },
            None => self.set.list()?,
        };
        let mut all = Vec::new();
        for (key, stored) in found {
            let (properties, mut reading) = stored.into_parts();
            let mut stored_secrets = mask::Secrets::default();
            collect_secrets(&self.spec, &reading.options, &mut stored_secrets);
            mask::learn(stored_secrets);
            for name in plan::write_only(Self::DECLARED, &reading.options).keys() {
                reading.options.remove(name);
            }
            all.push(Found {
                key,
                properties,
                reading,
            });
        }
        Ok(all)
    }

    fn read(&mut self) -> Result<IndexMap<S::Key, Reading>> {
        let mut readings = IndexMap::new();
        for Found { key, reading, .. } in self.read_typed()? {
            if readings.contains_key(&key) {
                return Err(Error::msg(format!("the server lists {key} twice")));
            }
            readings.insert(key, reading);
        }
        Ok(readings)
    }

    /// An item without a `demand` is to be purged.
    fn plan(
        &mut self,
        key: &S::Key,
        before: Option<Reading>,
        demand: Option<&Demand<'_, S>>,
    ) -> Job<S> {
        let mut job = Job {
            key: key.clone(),
            item: Item::new(Self::DECLARED, key.to_string(), before),
            changes: None,
        };
        let wanted = match demand {
            Some(Demand {
                state: State::Present,
                properties,
                ..
            }) => Some(*properties),
            _ => None,
        };
        if let Err(error) = self.decide(&mut job, wanted) {
            job.item.fail(error);
        }
        job
    }

    fn decide(&mut self, job: &mut Job<S>, wanted: Option<&S::Properties>) -> Result<()> {
        let Job { key, item, changes } = job;
        if let Some(properties) = wanted {
            item.wanted = Some(self.wanted(key, properties, item.before.is_some())?);
        }
        let before = item.before.as_ref();
        let step = plan::decide(Self::DECLARED, before, item.wanted.as_ref(), &self.policy)?;

        *changes = match (&step, before) {
            (Step::Create(write) | Step::Replace { write, .. }, _) => {
                Some(Changes::to_create(write, before)?)
            }
            (Step::Update(write), Some(current)) => Some(Changes::to_update(
                write,
                current,
                &self.enforced_passwords(item),
            )?),
            _ => None,
        };
        if let Some(changes) = changes {
            self.set.check_changes(key, changes)?;
        }
        if step == Step::Keep {
            item.status = ItemStatus::Done;
        } else if self.ctx.diff_mode() {
            item.diff = Some(self.diff(item, &step, changes.as_ref())?);
        }
        item.step = Some(step);
        Ok(())
    }

    fn wanted(&mut self, key: &S::Key, properties: &S::Properties, exists: bool) -> Result<Wanted> {
        let options = to_options(properties);
        collect_secrets(&self.spec, &options, &mut self.ctx.option_secrets);
        let sets_passwords = exists
            && self.policy.update_password == UpdatePassword::Always
            && !plan::write_only(Self::DECLARED, &options).is_empty()
            && !self.set.password_works(key, properties)?;
        Ok(Wanted {
            options,
            sets_passwords,
        })
    }

    /// Even one that works has to be in a whole object, or the server may erase it.
    fn enforced_passwords(&self, item: &Item) -> Dict {
        match (&item.wanted, self.policy.update_password) {
            (Some(wanted), UpdatePassword::Always) => {
                plan::write_only(Self::DECLARED, &wanted.options)
            }
            _ => Dict::new(),
        }
    }

    fn diff(
        &self,
        item: &Item,
        step: &Step,
        changes: Option<&Changes<S::Properties>>,
    ) -> Result<Dict> {
        let before = match (&item.before, &item.wanted) {
            (Some(before), Some(wanted)) => Some(plan::comparable(
                before,
                &wanted.options,
                self.policy.append,
            )?),
            (Some(before), None) => Some(before.options.clone()),
            (None, _) => None,
        };
        // By way of the typed form, in which a set is sorted.
        let after = changes.map(|changes| to_options(changes.known_after()));
        Ok(diff::of(
            Self::DECLARED,
            &item.name,
            step,
            before.as_ref(),
            after.as_ref(),
        ))
    }

    /// The jobs from `listed` on are the purge.
    fn carry_out(&mut self, jobs: &mut [Job<S>], listed: usize) -> Result<()> {
        let was_changed = self.ctx.changed;
        let earlier_diffs = self.ctx.diffs.len();

        let (asked_for, purge) = jobs.split_at_mut(listed);
        self.write_all(asked_for, self.policy.keep_going);
        if !purge.is_empty() && self.policy.wait.is_some() {
            // On a server that takes its time, a failure shows only now.
            self.read_back(asked_for)?;
        }
        if !has_failure(asked_for) {
            self.write_all(purge, false);
        }
        let has_read_back = self.read_back(jobs)?;

        if has_read_back {
            let has_deleted = jobs.iter().any(|job| job.item.has_deleted());
            for job in jobs.iter_mut() {
                let has_lost_neighbour = has_deleted && !job.item.has_deleted();
                self.judge(&mut job.item, has_lost_neighbour);
            }
        }
        // A write was put on record before it was tried, and may since have proved to be none.
        self.ctx.changed = was_changed;
        self.ctx.diffs.truncate(earlier_diffs);
        for job in jobs {
            if job.item.changed {
                self.ctx.record(job.item.diff.take());
            }
        }
        Ok(())
    }
}

fn has_failure<S: ResourceSet>(jobs: &[Job<S>]) -> bool {
    jobs.iter().any(|job| job.item.status == ItemStatus::Failed)
}
