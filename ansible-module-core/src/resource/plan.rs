//! Deciding what a resource needs. It is a pure function of what was read, what is wanted and the policy.

use super::Policy;
use super::data::reading::Reading;
use super::data::{compare, patch, rules};
use crate::declaration::StructDecl;
use crate::{Dict, Error, Result, Value};

#[derive(Debug, PartialEq)]
pub enum Step {
    Keep,
    Create(Write),
    Update(Write),
    /// Delete it and create it again, `because` these properties cannot be changed.
    Replace {
        write: Write,
        because: Vec<String>,
    },
    Delete,
}

#[derive(Debug, PartialEq)]
pub struct Write {
    /// The properties to set.
    pub patch: Dict,
    /// All properties afterwards.
    pub after: Dict,
}

/// What a task asks of a resource that is to exist.
pub struct Wanted {
    pub options: Dict,
    /// Whether an update has to send the write-only properties.
    pub sets_passwords: bool,
}

/// `current` is `None` if the resource does not exist, and `wanted` if it should not.
pub fn decide(
    declared: &StructDecl,
    current: Option<&Reading>,
    wanted: Option<&Wanted>,
    policy: &Policy,
) -> Result<Step> {
    match (current, wanted) {
        (None, None) => Ok(Step::Keep),
        (Some(_), None) => Ok(Step::Delete),
        (None, Some(wanted)) => Ok(Step::Create(creation(declared, wanted.options.clone())?)),
        (Some(current), Some(wanted)) => change(declared, current, wanted, policy),
    }
}

fn creation(declared: &StructDecl, patch: Dict) -> Result<Write> {
    require_all(rules::missing(declared, None, &patch))?;
    let after = patch::apply(declared, &Dict::new(), &patch);
    Ok(Write { patch, after })
}

fn change(
    declared: &StructDecl,
    current: &Reading,
    wanted: &Wanted,
    policy: &Policy,
) -> Result<Step> {
    let compared = comparable(current, &wanted.options, policy.append)?;
    let mut patch = compare::between(declared, &compared, &wanted.options, policy.append);
    if wanted.sets_passwords {
        patch.extend(write_only(declared, &wanted.options));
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
            "cannot change {names} after creation; delete the resource and create it again"
        )));
    }
    if !cleared.is_empty() {
        return Err(Error::msg(format!(
            "cannot clear {cleared}, which the resource needs"
        )));
    }
    if !fixed.differing.is_empty() {
        let write = replacement(declared, current, &patch, &wanted.options)?;
        return Ok(Step::Replace {
            write,
            because: fixed.differing,
        });
    }
    if patch.is_empty() {
        return Ok(Step::Keep);
    }
    require_all(rules::missing(declared, Some(&compared), &patch))?;
    let after = patch::apply(declared, &current.options, &patch);
    Ok(Step::Update(Write { patch, after }))
}

/// The old properties with the changes applied, and all that the task gives of those that cannot be compared.
fn replacement(
    declared: &StructDecl,
    current: &Reading,
    patch: &Dict,
    wanted: &Dict,
) -> Result<Write> {
    // It could be neither kept nor trusted as the reason.
    if let Some(misfit) = current.misfits.first() {
        return Err(misfit.error().context("cannot replace it"));
    }
    let mut whole = patch::apply(declared, &current.options, patch);
    for field in declared.flat_fields() {
        if !field.property.is_compared()
            && let Some(value) = wanted.get(field.name)
        {
            whole.insert(field.name, value.clone());
        }
    }
    creation(declared, whole).map_err(|error| error.context("cannot replace it"))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resource::Properties;
    use crate::{ModuleArgs, Secret, json};

    #[derive(ModuleArgs, Properties)]
    struct Disk {
        /// Size.
        #[property(required_to_create)]
        size: Option<u32>,
        /// Zone.
        #[property(fixed)]
        zone: Option<String>,
        /// Key.
        #[property(write_only)]
        key: Option<Secret<String>>,
    }

    /// The step in a few words. Null stands for a disk that does not, or should not, exist.
    fn step(current: Value, wanted: Value, policy: Policy) -> String {
        let current = Reading::of(Disk::DECL, &current).ok();
        let wanted = wanted.as_dict().map(|options| Wanted {
            options: options.clone(),
            sets_passwords: false,
        });
        match decide(Disk::DECL, current.as_ref(), wanted.as_ref(), &policy) {
            Ok(Step::Keep) => "keep".into(),
            Ok(Step::Create(write)) => format!("create {}", write.patch),
            Ok(Step::Update(write)) => format!("update {}", write.patch),
            Ok(Step::Replace { write, .. }) => format!("replace {}", write.patch),
            Ok(Step::Delete) => "delete".into(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_case_has_its_step() {
        let disk = || json!({"size": 1, "zone": "a"});
        let (plain, recreate) = (Policy::new(), Policy::new().recreate(true));
        for (current, wanted, policy, expected) in [
            (json!(null), json!(null), plain, "keep"),
            (disk(), json!(null), plain, "delete"),
            (
                json!(null),
                json!({"size": 1}),
                plain,
                r#"create {"size": 1}"#,
            ),
            (
                json!(null),
                json!({}),
                plain,
                "missing required arguments for creation: size",
            ),
            (disk(), json!({"zone": "a", "key": "k"}), recreate, "keep"),
            (
                disk(),
                json!({"size": 2, "zone": "a"}),
                recreate,
                r#"update {"size": 2}"#,
            ),
            (
                disk(),
                json!({"zone": "b"}),
                plain,
                "cannot change zone after creation; delete",
            ),
            (
                disk(),
                json!({"zone": "b", "key": "k"}),
                recreate,
                r#"replace {"size": 1, "zone": "b", "key": "k"}"#,
            ),
            (
                json!({"size": 1}),
                json!({"zone": "b"}),
                recreate,
                "cannot change zone after creation, and the server shows no",
            ),
            (
                json!({"zone": "a"}),
                json!({"zone": "b"}),
                recreate,
                "cannot replace it: missing required",
            ),
            (
                json!({"size": "big", "zone": "a"}),
                json!({"zone": "b"}),
                recreate,
                "cannot replace it: the server's value of `size`",
            ),
        ] {
            let found = step(current.clone(), wanted.clone(), policy);
            assert!(
                found.starts_with(expected),
                "{current} to {wanted}: {found}"
            );
        }
    }
}
