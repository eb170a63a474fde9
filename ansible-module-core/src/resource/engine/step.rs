//! Turning a plan into the arguments of the author's operation. Whatever can fail does so here, in a dry run too.

use super::plan::Plan;
use crate::resource::data::reading::Reading;
use crate::resource::data::{bodies, forms, hashes, masks, rules};
use crate::resource::properties::from_options;
use crate::resource::references::References;
use crate::resource::server::Update;
use crate::resource::{Changes, Operation, Properties, Server, Stored};
use crate::{Dict, Error, Result};

/// The call that an object needs.
pub enum Step<P> {
    Create(Changes<P>),
    Update(Stored<P>, Changes<P>),
    Rename(Stored<P>, Changes<P>),
    /// Delete it, and create it again.
    Replace(Stored<P>, Changes<P>),
    Delete(Stored<P>),
}

impl<P> Step<P> {
    pub fn changes(&self) -> Option<&Changes<P>> {
        match self {
            Self::Create(changes)
            | Self::Update(_, changes)
            | Self::Rename(_, changes)
            | Self::Replace(_, changes) => Some(changes),
            Self::Delete(_) => None,
        }
    }
}

/// The step of a plan, or `None` if there is nothing to do.
///
/// `passwords` are the write-only properties that the object is to have afterwards, whether or not they change.
pub fn of<P: Properties>(
    plan: &Plan,
    current: Option<&Reading>,
    passwords: &Dict,
    server: &Server,
    references: &References,
) -> Result<Option<Step<P>>> {
    if plan.operation == Operation::Keep {
        return Ok(None);
    }
    let patch = references.to_ids(&plan.patch);
    let after = references.to_ids(&plan.after.clone().unwrap_or_default());
    let changes = |before: Option<P>, mut body: Dict| -> Result<Changes<P>> {
        references.dress(&mut body);
        let is_update = before.is_some();
        let object = current.and_then(|current| current.object.clone());
        if let Some(object) = &object {
            hashes::remove_outdated(P::DECL, &mut body, object);
        }
        Ok(Changes {
            stored_object: is_update.then(|| object.unwrap_or_default()),
            lacks_id: current.is_some_and(|current| current.stand_in_id.is_some()),
            values: from_options(patch.clone())?,
            before,
            after: from_options(after.clone())?,
            body,
        })
    };
    let Some(current) = current else {
        let body = bodies::merge_patch(P::DECL, &Reading::default(), &patch);
        return Ok(Some(Step::Create(changes(None, body)?)));
    };

    let current = with_ids(current, references);
    let stored = Stored::new(current.clone())?;
    let step = match plan.operation {
        Operation::Delete => Step::Delete(stored),
        Operation::Replace => {
            let body = successor_body::<P>(&current, &after)?;
            Step::Replace(stored, changes(None, body)?)
        }
        operation => {
            let body = update_body::<P>(&current, &patch, passwords, server)?;
            let changes = changes(Some(from_options(current.replaced_by(&patch))?), body)?;
            if operation == Operation::Rename {
                Step::Rename(stored, changes)
            } else {
                Step::Update(stored, changes)
            }
        }
    };
    Ok(Some(step))
}

/// The reading as the author's `read` gave it.
pub fn with_ids(reading: &Reading, references: &References) -> Reading {
    Reading {
        options: references.to_ids(&reading.options),
        ..reading.clone()
    }
}

fn successor_body<P: Properties>(old: &Reading, after: &Dict) -> Result<Dict> {
    let mut body = bodies::successor(P::DECL, &old.object.clone().unwrap_or_default(), after);
    let masked = masks::remove(&mut body, &old.object).join(", ");
    if !masked.is_empty() {
        return Err(Error::msg(format!(
            "cannot replace it: `{masked}` would be lost, since the server shows only asterisks for it"
        )));
    }
    Ok(body)
}

fn update_body<P: Properties>(
    current: &Reading,
    patch: &Dict,
    passwords: &Dict,
    server: &Server,
) -> Result<Dict> {
    let merge_patch = bodies::merge_patch(P::DECL, current, patch);
    let mut body = match server.update {
        Update::Merges => merge_patch,
        Update::ReplacesKeys => bodies::whole_keys(&whole::<P>(current)?, &merge_patch),
        Update::ReplacesObject => {
            let mut object = whole::<P>(current)?;
            // Even one that works has to be there, or the server may erase it.
            object.extend(forms::to_server(P::DECL, passwords));
            if !server.keeps_passwords {
                require_hidden::<P>(current, passwords)?;
            }
            bodies::whole_object(&object, &merge_patch)
        }
        Update::ByHand => {
            // It would be `None` in `Changes::after`, and writing that would erase it.
            let mut misfits = current.misfits.iter();
            if let Some(misfit) = misfits.find(|misfit| !misfit.is_given_in(patch)) {
                return Err(misfit.error().context("an update could erase a value"));
            }
            return Ok(merge_patch);
        }
    };
    let masked = masks::remove(&mut body, &current.object).join(", ");
    if !masked.is_empty() && !server.keeps_passwords {
        return Err(Error::msg(format!(
            "an update could erase `{masked}`, since the server shows only asterisks for it"
        )));
    }
    Ok(body)
}

/// The stored object, under the keys of a request.
fn whole<P: Properties>(current: &Reading) -> Result<Dict> {
    if current.object.is_none() {
        return Err(Error::msg(
            "an update could erase the keys that the module does not declare; it must read with `Stored::from_server`",
        ));
    }
    Ok(bodies::stored(P::DECL, current))
}

/// No reading would show that a hidden value has been erased.
fn require_hidden<P: Properties>(current: &Reading, passwords: &Dict) -> Result<()> {
    let mut sent = current.options.clone();
    sent.extend(passwords.clone());
    let lacking = rules::hidden_and_lacking(P::DECL, &sent).join(", ");
    if lacking.is_empty() {
        return Ok(());
    }
    Err(Error::msg(format!(
        "an update could erase {lacking}, since the server replaces the whole object and does not show that; \
         a password must be in the task, with update_password=always"
    )))
}
