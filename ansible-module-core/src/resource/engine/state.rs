//! [`Engine`], which holds what every step of a task works with, and reads single objects.

use std::time::Duration;

use super::item::{self, Item, Readings};
use super::plan::{self, Wanted};
use super::recall::Recalled;
use crate::declaration::StructDecl;
use crate::mask::{self, Secrets};
use crate::resource::data::forms::answer_name;
use crate::resource::data::reading::Reading;
use crate::resource::properties::to_options;
use crate::resource::references::References;
use crate::resource::set::Handle;
use crate::resource::{Policy, Resource, Server, State, Stored};
use crate::spec::Spec;
use crate::task::Context;
use crate::task::turn::Turn;
use crate::types::ModuleArgs;
use crate::validate::survey::collect_secrets;
use crate::{Dict, ErrorContext, Result, Value};

/// How long a change has to show, unless the policy waits.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(3);

pub type ItemOf<R> = Item<<R as Resource>::Key, <R as Resource>::Properties>;

pub struct Engine<'a, R: Resource> {
    pub(super) ctx: &'a mut Context,
    pub(super) resource: &'a mut R,
    pub server: Server,
    pub(super) policy: Policy,
    pub(super) references: &'a References,
    pub(super) workers: Vec<Handle<R>>,
    /// Whether any write has been started.
    pub(super) has_written: bool,
    /// Whether an object has been deleted, which may have taken others along.
    pub(super) may_have_cascaded: bool,
    pub(super) recalled: Recalled<R::Key>,
    spec: Spec,
}

impl<'a, R: Resource> Engine<'a, R> {
    pub(super) const DECLARED: &'static StructDecl = R::Properties::DECL;

    pub fn new(
        ctx: &'a mut Context,
        resource: &'a mut R,
        policy: Policy,
        references: &'a References,
    ) -> Self {
        ctx.make_public(Self::DECLARED.option_names());
        Self {
            ctx,
            server: resource.server(),
            resource,
            policy,
            references,
            workers: Vec::new(),
            has_written: false,
            may_have_cascaded: false,
            recalled: Recalled::default(),
            spec: Spec::from(Self::DECLARED),
        }
    }

    /// An item that the task names.
    pub fn item(&self, key: R::Key, state: State, properties: &R::Properties) -> ItemOf<R> {
        let wanted = match state {
            State::Present => {
                let mut options = to_options(properties);
                self.learn_secrets(&options);
                // An export brings these back.
                for field in Self::DECLARED.flat_fields() {
                    if field.property.computed {
                        options.remove(field.name);
                    }
                }
                Wanted::Present(options)
            }
            State::Absent => self.absence(&key),
        };
        Item::new(&self.server, key, wanted)
    }

    pub(super) fn absence(&self, key: &R::Key) -> Wanted {
        match self.resource.defaults(key) {
            Some(defaults) => Wanted::Reset(to_options(&defaults)),
            None => Wanted::Absent,
        }
    }

    /// Waits until no other task on this machine is at that object or, with `None`, at any. A dry run does not.
    pub(super) fn take_turn(&self, member: Option<&str>) -> Result<Option<Turn>> {
        if !self.ctx.may_write() {
            return Ok(None);
        }
        let turn = Turn::take(&self.server.identity(), member)?;
        Ok(Some(turn))
    }

    pub(super) fn note_deletion(&mut self) {
        self.may_have_cascaded = !self.server.is_independent;
    }

    pub(super) fn patience(&self) -> Duration {
        self.policy.wait.unwrap_or(DEFAULT_PATIENCE)
    }

    /// Reads one object by its key.
    pub fn read(&mut self, key: &R::Key) -> Result<Option<Reading>> {
        let mut found = Readings::new();
        found.extend(self.read_on_server(key)?.map(|real| (key.clone(), real)));
        self.recall(&[key], &mut found)?;
        self.note_reliance(Some(&[key]));
        Ok(found.swap_remove(key))
    }

    /// The same without what a dry run has predicted.
    pub(super) fn read_on_server(&mut self, key: &R::Key) -> Result<Option<Reading>> {
        let answer = self.resource.read(key);
        let stored = self.unless_below_new_parent(Some(key), answer)?;
        Ok(stored.map(|stored| self.reading(stored)))
    }

    /// Reads an item by its keys.
    pub(super) fn read_item(&mut self, item: &mut ItemOf<R>) -> Result<()> {
        let mut readings = Readings::new();
        for key in item.keys() {
            let found = self.read(key);
            if let Some(reading) = found.with_context(|| item::name(&self.server, key))? {
                readings.insert(key.clone(), reading);
            }
        }
        item.take_readings(&mut readings);
        Ok(())
    }

    /// What the author has read, in the form that the engine works with. Its secrets are masked from here on.
    pub(super) fn reading(&self, stored: Stored<R::Properties>) -> Reading {
        let mut reading = stored.into_reading();
        self.learn_secrets(&reading.options);
        for name in plan::write_only(Self::DECLARED, &reading.options).keys() {
            reading.options.remove(name);
        }
        reading.basis = self.basis_of(&reading.options);
        self.references.to_names(&mut reading.options);
        reading
    }

    /// The property `id` as the server has it.
    pub(super) fn id(&self, reading: &Reading) -> Value {
        if let Some(stand_in) = &reading.stand_in_id {
            return stand_in.into();
        }
        let field = Self::DECLARED.option("id");
        match (&reading.object, field) {
            (Some(object), Some(field)) if object.contains_key(answer_name(field)) => {
                object[answer_name(field)].clone()
            }
            _ => reading.options["id"].clone(),
        }
    }

    /// A property that is `no_log` need not be a `Secret`, which would do this by itself.
    pub(super) fn learn_secrets(&self, options: &Dict) {
        let mut secrets = Secrets::default();
        collect_secrets(&self.spec, options, &mut secrets);
        mask::learn(secrets);
    }

    /// Puts on record what the items' writes have done.
    pub(super) fn record(&mut self, items: &mut [ItemOf<R>]) {
        for item in items {
            if item.changed {
                self.ctx.record(item.diff.take());
            }
        }
    }
}

impl<R: Resource> Drop for Engine<'_, R> {
    /// After a panic, nobody knows how far a write has got.
    fn drop(&mut self) {
        if self.has_written && std::thread::panicking() {
            self.ctx.record(None);
        }
    }
}
