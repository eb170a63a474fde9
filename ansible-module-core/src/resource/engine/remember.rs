//! Telling the later tasks of a dry run what this one would have done.

use std::collections::HashSet;

use super::plan;
use super::prediction::{self, Event, Prediction};
use super::state::{Engine, ItemOf};
use crate::resource::data::forms::{answer_name, to_answer, undeclared};
use crate::resource::data::reading::Reading;
use crate::resource::references::stand_in_id;
use crate::resource::{Operation, PasswordCheck, Resource, Stored, key};
use crate::task::panic;
use crate::{Dict, Result};

impl<R: Resource> Engine<'_, R> {
    /// What of a real object has to stay as it is for a prediction to hold. The server may change the rest by itself.
    pub(super) fn basis_of(&self, options: &Dict) -> Dict {
        let mut basis = Dict::new();
        if self.ctx.memory.is_none() {
            return basis;
        }
        for field in Self::DECLARED.flat_fields() {
            if !field.property.computed || field.name == "id" {
                basis.insert_some(field.name, options[field.name].clone());
            }
        }
        basis
    }

    /// Adds the write that the item has just skipped.
    pub(super) fn add_prediction(&mut self, item: &ItemOf<R>) {
        let (Some(_), Some(plan)) = (&self.ctx.memory, &item.plan) else {
            return;
        };
        let creates = matches!(plan.operation, Operation::Create | Operation::Replace);
        let old_key = item.old_key.clone().filter(|_| item.has_old_key);

        let mut passwords = Dict::new();
        if matches!(plan.operation, Operation::Update | Operation::Rename)
            && let Some(earlier) = self.recalled.latest.get(item.key_before())
        {
            passwords = earlier.passwords.clone();
        }
        passwords.extend(plan::write_only(Self::DECLARED, &plan.patch));

        let mut bases = Vec::new();
        let mut seen = HashSet::new();
        for key in old_key.iter().chain([&item.key]) {
            let more = match (self.recalled.latest.get(key), &item.before) {
                (Some(earlier), _) => earlier.bases.clone(),
                (None, Some(before)) if key == item.key_before() => {
                    vec![(key.clone(), Some(before.basis.clone()))]
                }
                (None, _) => vec![(key.clone(), None)],
            };
            bases.extend(more.into_iter().filter(|(key, _)| seen.insert(key.clone())));
        }

        let before = item.before.as_ref();
        let deleted = before.filter(|_| creates || item.latest.is_none());
        let after = item.latest.as_ref().map(|after| match before {
            Some(before) if !creates => self.updated(before, &after.options),
            _ => self.created(&item.key, before, &after.options),
        });
        self.recalled
            .new_events
            .push(Event::Object(Box::new(Prediction {
                key: item.key.clone(),
                old_key,
                bases,
                after,
                creates,
                deleted_id: deleted.map(|deleted| self.id(deleted)).unwrap_or_default(),
                passwords,
            })));
    }

    /// Adds that the objects would have been put in this order.
    pub(super) fn add_order(&mut self, wanted: Vec<R::Key>) {
        if self.ctx.memory.is_some() {
            let real = self.recalled.real_order.clone();
            self.recalled.new_events.push(Event::Order { wanted, real });
        }
    }

    /// Notes all that has been added.
    pub(super) fn remember(&mut self) -> Result<()> {
        let events = std::mem::take(&mut self.recalled.new_events);
        match &mut self.ctx.memory {
            Some(memory) if !events.is_empty() => prediction::remember(
                memory,
                &self.server.identity(),
                &self.server.address,
                &events,
            ),
            _ => Ok(()),
        }
    }

    /// It has what would be sent, and what the declaration says of a value that is missing. Nothing else is known.
    fn created(&self, key: &R::Key, replaced: Option<&Reading>, given: &Dict) -> Reading {
        let given = self.references.to_ids(given);
        let old_object = replaced.and_then(|replaced| replaced.object.clone());
        let mut object = undeclared(Self::DECLARED, &old_object.unwrap_or_default());
        object.extend(to_answer(Self::DECLARED, &given));
        let implied = Reading::of(Self::DECLARED, &object.clone().into());
        let mut options = implied.unwrap_or_default().options;
        options.extend(given);
        Reading {
            options,
            object: Some(object),
            stand_in_id: Some(stand_in_id(&key::text(key))),
            ..Reading::default()
        }
    }

    /// It keeps its id, and all else that the module does not declare.
    fn updated(&self, before: &Reading, after: &Dict) -> Reading {
        let options = self.references.to_ids(after);
        let mut object = before.object.clone();
        if let Some(object) = &mut object {
            let answer = to_answer(Self::DECLARED, &options);
            for field in Self::DECLARED.flat_fields() {
                if before.options[field.name] != after[field.name] {
                    object.insert(answer_name(field), answer[answer_name(field)].clone());
                }
            }
        }
        Reading {
            options,
            object,
            stand_in_id: before.stand_in_id.clone(),
            ..Reading::default()
        }
    }

    /// [`Resource::check_password`], for an object that an earlier task may have made, renamed or given a password.
    pub(super) fn check_password(
        &mut self,
        key: &R::Key,
        stored: &Stored<R::Properties>,
        wanted: &R::Properties,
        passwords: &Dict,
    ) -> Result<PasswordCheck> {
        let Some(earlier) = self.recalled.latest.get(key) else {
            return self.resource.check_password(key, stored, wanted);
        };
        let (real_key, _) = &earlier.bases[0];
        let is_new = earlier
            .after
            .as_ref()
            .is_some_and(|after| after.stand_in_id.is_some());
        if earlier.passwords.is_empty() && !is_new {
            return self.resource.check_password(real_key, stored, wanted);
        }
        if passwords
            .iter()
            .any(|(name, password)| earlier.passwords[name] != *password)
        {
            return Ok(PasswordCheck::Differs);
        }
        // It would work, but a module without a check would send it all the same. The server's answer means nothing.
        let _ = panic::catch(|| self.resource.check_password(real_key, stored, wanted));
        if stored.lacks_password_check() {
            Ok(PasswordCheck::Differs)
        } else {
            Ok(PasswordCheck::Works)
        }
    }
}
