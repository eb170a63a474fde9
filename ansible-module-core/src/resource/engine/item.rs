//! One resource on its way through a task, and what a new reading of it says about the change.

use crate::declaration::StructDecl;
use crate::resource::data::reading::Reading;
use crate::resource::data::{compare, forms, losses, rules};
use crate::resource::plan::{self, Step, Wanted};
use crate::resource::{ItemStatus, Operation, Policy};
use crate::{Dict, Error, Value};

pub struct Item {
    pub declared: &'static StructDecl,
    /// What messages call it. It may be empty.
    pub name: String,
    /// `None` if it did not exist.
    pub before: Option<Reading>,
    /// `None` if it should not exist.
    pub wanted: Option<Wanted>,
    /// `None` if it is invalid.
    pub step: Option<Step>,
    pub diff: Option<Dict>,
    pub status: ItemStatus,
    pub changed: bool,
    pub error: Option<Error>,
    /// The latest that is known or predicted of it.
    pub after: Option<Reading>,
}

impl Item {
    pub fn new(declared: &'static StructDecl, name: String, before: Option<Reading>) -> Self {
        Self {
            declared,
            name,
            after: before.clone(),
            before,
            wanted: None,
            step: None,
            diff: None,
            status: ItemStatus::NotTried,
            changed: false,
            error: None,
        }
    }

    pub fn operation(&self) -> Option<Operation> {
        Some(match self.step.as_ref()? {
            Step::Keep => Operation::Keep,
            Step::Create(_) => Operation::Create,
            Step::Update(_) => Operation::Update,
            Step::Replace { .. } => Operation::Replace,
            Step::Delete => Operation::Delete,
        })
    }

    /// Whether the thing that was there has been deleted, for good or to be replaced.
    pub fn has_deleted(&self) -> bool {
        self.changed && matches!(self.step, Some(Step::Delete | Step::Replace { .. }))
    }

    pub fn fail(&mut self, error: Error) {
        self.status = ItemStatus::Failed;
        self.error = Some(error);
    }

    /// A message about it, with its name in front.
    pub fn named(&self, message: &str) -> String {
        if self.name.is_empty() {
            message.to_owned()
        } else {
            format!("{}: {message}", self.name)
        }
    }

    /// Takes the state that its step leads to.
    pub fn predict(&mut self) {
        match &self.step {
            Some(Step::Create(write) | Step::Update(write) | Step::Replace { write, .. }) => {
                let mut options = write.after.clone();
                for name in plan::write_only(self.declared, &write.after).keys() {
                    options.remove(name);
                }
                self.after = Some(Reading {
                    options,
                    ..Reading::default()
                });
            }
            Some(Step::Delete) => self.after = None,
            Some(Step::Keep) | None => {}
        }
    }

    /// Whether the server has turned its write down, which a new reading may then show to have changed nothing.
    pub fn was_refused(&self) -> bool {
        self.changed
            && self
                .error
                .as_ref()
                .is_some_and(|error| error.details.is_refusal)
    }

    /// Whether `after` proves that it is as it was.
    pub fn is_untouched(&self) -> bool {
        match (&self.before, &self.after, &self.step) {
            (None, None, _) => true,
            // A password may have been set all the same, and no reading would show it.
            (_, _, Some(Step::Update(write)))
                if !plan::write_only(self.declared, &write.patch).is_empty() =>
            {
                false
            }
            (Some(before), Some(after), _) => {
                before.options == after.options && before.object == after.object
            }
            _ => false,
        }
    }

    /// How `after` is not yet what the step was to bring about.
    pub fn shortfall(&self, policy: &Policy) -> Option<Shortfall> {
        let (wanted, after) = match (&self.wanted, &self.after) {
            (None, None) => return None,
            (None, Some(_)) => return Some(Shortfall::StillExists),
            (Some(_), None) => return Some(Shortfall::DoesNotExist),
            (Some(wanted), Some(after)) => (&wanted.options, after),
        };
        let compared = match plan::comparable(after, wanted, policy.append) {
            Ok(compared) => compared,
            Err(misfit) => return Some(Shortfall::Unreadable(misfit)),
        };
        let left = compare::between(self.declared, &compared, wanted, policy.append);
        if left.is_empty() {
            return None;
        }
        let shown = forms::to_result(self.declared, &compared);
        let mut seen = Dict::new();
        for name in left.keys() {
            if let Some(value) = shown.get(name) {
                seen.insert(name, value.clone());
            }
        }
        let names = rules::changed(self.declared, &left).join(", ");
        Some(Shortfall::Differs { names, seen })
    }

    /// What an update or a replacement has done beside its task.
    pub fn side_effects(&self, policy: &Policy) -> SideEffects {
        let (Some(before), Some(wanted), Some(after)) = (&self.before, &self.wanted, &self.after)
        else {
            return SideEffects::default();
        };
        let compared = plan::comparable(before, &wanted.options, policy.append).unwrap_or_default();
        let patch = compare::between(self.declared, &compared, &wanted.options, policy.append);

        let mut effects = SideEffects {
            gone: losses::gone(self.declared, before, &patch, after),
            altered: losses::altered(self.declared, before, &patch, after),
        };
        for names in [&mut effects.gone, &mut effects.altered] {
            names.retain(|name| {
                !policy
                    .may_lose
                    .iter()
                    .any(|allowed| is_within(name, allowed))
            });
        }
        effects
    }

    /// Its properties as a module returns them, or null.
    pub fn shown(&self, reading: Option<&Reading>) -> Value {
        reading
            .map(|reading| forms::to_result(self.declared, &reading.options))
            .into()
    }
}

fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

#[derive(Default)]
pub struct SideEffects {
    pub gone: Vec<String>,
    pub altered: Vec<String>,
}

pub enum Shortfall {
    StillExists,
    DoesNotExist,
    Unreadable(Error),
    /// `seen` has the values of those among them that are no secret.
    Differs {
        names: String,
        seen: Dict,
    },
}

impl Shortfall {
    /// As a warning after a change.
    pub fn warning(&self) -> String {
        match self {
            Self::StillExists => "The resource still exists after it was deleted.".into(),
            Self::DoesNotExist => "The resource does not exist after the change.".into(),
            Self::Unreadable(misfit) => format!("After the change, {misfit}."),
            Self::Differs { names, .. } => {
                format!(
                    "After the change, these properties are still not as the task asks: {names}."
                )
            }
        }
    }

    /// As what was last seen before a timeout.
    pub fn last_seen(&self) -> String {
        match self {
            Self::StillExists => "it still exists".into(),
            Self::DoesNotExist => "it does not exist yet".into(),
            Self::Unreadable(misfit) => misfit.to_string(),
            Self::Differs { names, seen } => {
                format!("it does not have the wanted {names} yet, but {seen}")
            }
        }
    }
}
