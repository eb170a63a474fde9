//! Calling the author's operation for one item.

use std::time::Duration;

use super::item::Item;
use super::step::Step;
use crate::error::Refusal;
use crate::resource::data::forms;
use crate::resource::{Changes, Key, Properties, Resource, Stored};
use crate::task::permit;
use crate::{Result, Value};

/// Makes the item's write, and notes how that went. A replaced object has `patience` to go.
pub fn write<K, P, R>(resource: &mut R, item: &mut Item<K, P>, patience: Duration)
where
    K: Key,
    P: Properties,
    R: Resource<Key = K, Properties = P> + ?Sized,
{
    let Some(step) = item.step.take() else {
        return;
    };
    let version = item.before.as_ref().and_then(|read| read.version.clone());
    let (key, old_key) = (&item.key, item.key_before());
    let outcome = permit::lend_at(version, |permit| match step {
        Step::Create(wanted) => resource.create(permit, key, wanted),
        Step::Update(stored, changes) => resource.update(permit, key, &stored, changes),
        Step::Rename(stored, changes) => resource.rename(permit, old_key, key, &stored, changes),
        Step::Delete(stored) => resource.delete(permit, key, &stored),
        Step::Replace(stored, wanted) => {
            delete_old(resource, permit, old_key, &stored, patience)?;
            create_again(resource, permit, item, wanted)
        }
    });

    match outcome {
        Ok(()) => item.succeed(),
        Err(error) => {
            // It may have got part of the way.
            item.changed = true;
            item.needs_reading = true;
            item.fail(error);
            // Someone else may have been quicker. A wrong address gives that status too, so the read-back decides.
            item.is_in_doubt = item.is_delete() && item.refusal() == Some(Refusal::NotFound);
        }
    }
}

fn delete_old<R: Resource + ?Sized>(
    resource: &mut R,
    permit: &permit::Permit,
    key: &R::Key,
    stored: &Stored<R::Properties>,
    patience: Duration,
) -> Result<()> {
    if let Err(error) = resource.delete(permit, key, stored)
        && error.details.refusal != Some(Refusal::NotFound)
    {
        return Err(error);
    }
    // A delete that is carried out late would take the new object with it.
    permit.wait_until("the old one to go", patience, || {
        Ok(resource.read(key)?.is_none())
    })
}

fn create_again<R: Resource + ?Sized>(
    resource: &mut R,
    permit: &permit::Permit,
    item: &Item<R::Key, R::Properties>,
    wanted: Changes<R::Properties>,
) -> Result<()> {
    let Err(mut error) = resource.create(permit, &item.key, wanted) else {
        return Ok(());
    };
    // Whatever the server says of the creation, the old one is no more.
    error.details.refusal = None;
    let declared = <R::Properties as crate::ModuleArgs>::DECL;
    let deleted: Value = match &item.before {
        Some(before) => forms::to_result(declared, &before.options).into(),
        None => Value::Null,
    };
    Err(error
        .context("it was deleted, but not created again")
        .with_field("deleted", deleted))
}
