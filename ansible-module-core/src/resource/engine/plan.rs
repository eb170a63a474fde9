//! Deciding what an object needs. It is a pure function of what was read, what is wanted and the policy.

use crate::declaration::StructDecl;
use crate::resource::data::reading::Reading;
use crate::resource::data::{compare, patch, rules};
use crate::resource::{Operation, Policy};
use crate::{Dict, Error, Result, Value};

/// What a task asks of an object.
pub enum Wanted {
    /// That it exists, with these properties.
    Present(Dict),
    Absent,
    /// That it has only these properties, since it cannot cease to exist.
    Reset(Dict),
}

pub struct Plan {
    pub operation: Operation,
    /// The properties to set.
    pub patch: Dict,
    /// All properties afterwards, or `None` if the object does not exist then.
    pub after: Option<Dict>,
    /// The properties that cannot be changed, and so call for a replacement.
    pub fixed: Vec<String>,
}

/// What has to be written even though no property differs.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub passwords: bool,
    pub new_key: bool,
}

impl Plan {
    fn new(operation: Operation, patch: Dict, after: Option<Dict>) -> Self {
        Self {
            operation,
            patch,
            after,
            fixed: Vec::new(),
        }
    }

    pub fn keep(current: Option<&Reading>) -> Self {
        let after = current.map(|current| current.options.clone());
        Self::new(Operation::Keep, Dict::new(), after)
    }
}

/// `current` is `None` if the object does not exist.
pub fn decide(
    declared: &StructDecl,
    current: Option<&Reading>,
    wanted: &Wanted,
    extras: Extras,
    policy: &Policy,
) -> Result<Plan> {
    match (current, wanted) {
        (None, Wanted::Absent | Wanted::Reset(_)) => Ok(Plan::keep(None)),
        (Some(_), Wanted::Absent) => Ok(Plan::new(Operation::Delete, Dict::new(), None)),
        (Some(current), Wanted::Reset(defaults)) => Ok(reset(declared, current, defaults)),
        (None, Wanted::Present(options)) => {
            rules::check_lists(declared, &Dict::new(), options)?;
            creation(declared, options.clone())
        }
        (Some(current), Wanted::Present(options)) => {
            change(declared, current, options, extras, policy)
        }
    }
}

fn reset(declared: &StructDecl, current: &Reading, defaults: &Dict) -> Plan {
    if compare::is_reset(declared, current, defaults) {
        return Plan::keep(Some(current));
    }
    Plan::new(Operation::Delete, Dict::new(), Some(defaults.clone()))
}

fn creation(declared: &StructDecl, patch: Dict) -> Result<Plan> {
    require_all(rules::missing(declared, None, &patch))?;
    let after = patch::apply(declared, &Dict::new(), &patch);
    Ok(Plan::new(Operation::Create, patch, Some(after)))
}

fn change(
    declared: &StructDecl,
    current: &Reading,
    wanted: &Dict,
    extras: Extras,
    policy: &Policy,
) -> Result<Plan> {
    let compared = comparable(current, wanted, policy.append)?;
    rules::check_lists(declared, &compared, wanted)?;
    let mut patch = compare::between(declared, &compared, wanted, policy.append);
    if extras.passwords {
        patch.extend(write_only(declared, wanted));
    }

    let cleared = rules::cleared(declared, &compared, &patch).join(", ");
    let fixed = rules::fixed(declared, &compared, &patch);
    if !fixed.unknown.is_empty() {
        let names = fixed.unknown.join(", ");
        return Err(Error::msg(format!(
            "cannot change {names} after creation, and the server shows no value to compare; leave it out of the task"
        )));
    }
    if !fixed.differing.is_empty() && !policy.recreate {
        let names = fixed.differing.join(", ");
        return Err(Error::msg(format!(
            "cannot change {names} after creation; delete the resource and create it again, \
             which `recreate` does if the module has that option"
        )));
    }
    if !cleared.is_empty() {
        return Err(Error::msg(format!(
            "cannot clear {cleared}, which the resource needs"
        )));
    }
    if !fixed.differing.is_empty() {
        let mut plan = replacement(declared, current, &patch, wanted)
            .map_err(|error| error.context("cannot replace it"))?;
        plan.operation = Operation::Replace;
        plan.fixed = fixed.differing;
        return Ok(plan);
    }
    if patch.is_empty() && !extras.new_key {
        return Ok(Plan::keep(Some(current)));
    }
    require_all(rules::missing(declared, Some(&compared), &patch))?;
    let after = patch::apply(declared, &current.options, &patch);
    let operation = if extras.new_key {
        Operation::Rename
    } else {
        Operation::Update
    };
    Ok(Plan::new(operation, patch, Some(after)))
}

/// A creation with the old properties and the changes, and with all that the task gives of those that are hidden.
fn replacement(
    declared: &StructDecl,
    current: &Reading,
    patch: &Dict,
    wanted: &Dict,
) -> Result<Plan> {
    // It could be neither kept nor trusted as the reason.
    if let Some(misfit) = current.misfits.first() {
        return Err(misfit.error());
    }
    let mut whole = patch::apply(declared, &current.options, patch);
    for field in declared.flat_fields() {
        if field.property.computed {
            whole.remove(field.name);
        } else if !field.property.is_compared()
            && let Some(value) = wanted.get(field.name)
        {
            whole.insert(field.name, value.clone());
        }
    }
    let lost = rules::hidden_and_lacking(declared, &whole).join(", ");
    if !lost.is_empty() {
        return Err(Error::msg(format!(
            "{lost} would be lost, since the server does not show it; give it in the task"
        )));
    }
    creation(declared, whole)
}

/// The current properties, with each unknown choice that the task is to overwrite. Any other value that does not fit
/// is an error if the task names it.
pub fn comparable(current: &Reading, wanted: &Dict, append: bool) -> Result<Dict> {
    let mut compared = current.options.clone();
    for misfit in &current.misfits {
        if !misfit.is_given_in(wanted) {
            continue;
        }
        match &misfit.unknown_choice {
            // Appending would have to send the unknown member back.
            Some(Value::List(_)) if append => return Err(misfit.error()),
            Some(value) => misfit.put_into(&mut compared, value.clone()),
            None => return Err(misfit.error()),
        }
    }
    Ok(compared)
}

/// The write-only properties among these.
pub fn write_only(declared: &StructDecl, options: &Dict) -> Dict {
    let mut found = Dict::new();
    for field in declared.flat_fields() {
        if field.property.write_only
            && let Some(value) = options.get(field.name)
        {
            found.insert(field.name, value.clone());
        }
    }
    found
}

fn require_all(missing: Vec<String>) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(", ");
    Err(Error::msg(format!(
        "missing required arguments for creation: {names}"
    )))
}
