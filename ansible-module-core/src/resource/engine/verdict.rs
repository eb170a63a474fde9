//! What a new reading says about an object: whether it is as asked, and whether it has lost anything.

use std::collections::HashSet;
use std::fmt;

use super::item::Item;
use super::plan::{self, Wanted};
use crate::resource::data::losses::{self, Loss};
use crate::resource::data::reading::Reading;
use crate::resource::data::{compare, forms, rules};
use crate::resource::key::{self, part_text};
use crate::resource::server::Update;
use crate::resource::{ItemStatus, Key, Operation, Policy, Properties, Server};
use crate::{Dict, Error, Value};

/// How an object is not what the task was to leave.
pub enum Shortfall {
    StillExists,
    StillListed,
    NotReset,
    DoesNotExist,
    UnderOldKey,
    NotListed,
    NotReady,
    Unreadable(Error),
    /// `seen` has the values of those among them that are no secret.
    Differs {
        names: String,
        seen: Dict,
    },
    Lost(String),
}

impl fmt::Display for Shortfall {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StillExists => write!(out, "it still exists"),
            Self::StillListed => write!(out, "the server still lists it"),
            Self::NotReset => write!(out, "it is not back at its defaults"),
            Self::DoesNotExist => write!(out, "it does not exist"),
            Self::UnderOldKey => write!(out, "it still exists under its old name"),
            Self::NotListed => write!(
                out,
                "the server does not list it under this name; spell it as the server does"
            ),
            Self::NotReady => write!(out, "it is not ready"),
            Self::Unreadable(misfit) => write!(out, "{misfit}"),
            Self::Differs { names, seen } => {
                write!(out, "it does not have the wanted {names}, but {seen}")
            }
            Self::Lost(names) => write!(out, "it has lost what it was to keep: {names}"),
        }
    }
}

/// How the item's latest reading is not what the task asks for.
pub fn shortfall<K: Key, P: Properties>(
    item: &Item<K, P>,
    policy: &Policy,
    server: &Server,
) -> Option<Shortfall> {
    // A listing from before the delete would not show what else has gone.
    let is_listing_outdated =
        item.changed && item.is_listed == Some(true) && !server.is_independent;
    // Under another spelling it would be purged, or left out of the order.
    let must_be_listed = policy.purges() || server.is_ordered;
    match (&item.wanted, &item.latest) {
        (Wanted::Absent, None) if is_listing_outdated => Some(Shortfall::StillListed),
        (Wanted::Absent | Wanted::Reset(_), None) => None,
        (Wanted::Absent, Some(_)) => Some(Shortfall::StillExists),
        (Wanted::Reset(defaults), Some(latest)) => {
            (!compare::is_reset(P::DECL, latest, defaults)).then_some(Shortfall::NotReset)
        }
        (Wanted::Present(_), None) => Some(Shortfall::DoesNotExist),
        (Wanted::Present(_), Some(_)) if item.under_old_key.is_some() => {
            Some(Shortfall::UnderOldKey)
        }
        (Wanted::Present(_), Some(_)) if must_be_listed && item.is_listed == Some(false) => {
            Some(Shortfall::NotListed)
        }
        (Wanted::Present(wanted), Some(latest)) => difference::<P>(latest, wanted, policy.append),
    }
}

fn difference<P: Properties>(latest: &Reading, wanted: &Dict, append: bool) -> Option<Shortfall> {
    let compared = match plan::comparable(latest, wanted, append) {
        Ok(compared) => compared,
        Err(misfit) => return Some(Shortfall::Unreadable(misfit)),
    };
    let left = compare::between(P::DECL, &compared, wanted, append);
    if left.is_empty() {
        return None;
    }
    let shown = forms::to_result(P::DECL, &compared);
    let mut seen = Dict::new();
    for name in left.keys() {
        if let Some(value) = shown.get(name) {
            seen.insert(name, value.clone());
        }
    }
    let names = rules::changed(P::DECL, &left).join(", ");
    Some(Shortfall::Differs { names, seen })
}

/// What a write has done beside its task.
#[derive(Default)]
pub struct Damage {
    pub lost: Vec<Loss>,
    /// The keys that a replacement's body had, and that the server has not taken, such as its own counters.
    pub not_taken: Vec<Loss>,
}

pub fn damage<K: Key, P: Properties>(item: &Item<K, P>, server: &Server) -> Damage {
    let mut damage = Damage::default();
    let (Some(before), Some(plan), Some(latest)) = (&item.before, &item.plan, &item.latest) else {
        return damage;
    };
    let (Some(planned), Wanted::Present(wanted), true) = (&plan.after, &item.wanted, item.changed)
    else {
        return damage;
    };
    // A replacement's patch has every property.
    let is_replaced = plan.operation == Operation::Replace;
    let touched = if is_replaced { wanted } else { &plan.patch };
    let erased = losses::erased(P::DECL, before, touched, latest);
    if is_replaced && server.update != Update::ByHand {
        damage.not_taken = erased;
    } else {
        damage.lost = erased;
    }
    for loss in losses::altered(P::DECL, planned, latest) {
        let is_same = |erased: &Loss| is_within(&erased.name, &loss.name);
        damage.not_taken.retain(|erased| !is_same(erased));
        if !damage.lost.iter().any(is_same) {
            damage.lost.push(loss);
        }
    }

    let is_allowed = |loss: &Loss| {
        server
            .may_lose
            .iter()
            .any(|name| is_within(&loss.name, name))
    };
    damage.lost.retain(|loss| !is_allowed(loss));
    damage.not_taken.retain(|loss| !is_allowed(loss));
    damage
}

/// Whether a dotted name is `outer`, or lies below it.
fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The names and ids of what the task has deleted. A server may rightly remove what pointed to those.
pub struct Deleted(HashSet<String>);

impl Deleted {
    pub fn among<K: Key, P: Properties>(items: &[Item<K, P>]) -> Self {
        let mut names = HashSet::new();
        for item in items {
            let is_deleted = matches!(
                item.operation(),
                Some(Operation::Delete | Operation::Replace | Operation::Rename)
            );
            if !is_deleted || item.status == ItemStatus::NotTried {
                continue;
            }
            names.insert(key::text(item.key_before()));
            let object = item.before.iter().flat_map(|before| &before.object);
            for (key, value) in object.flatten() {
                if key.eq_ignore_ascii_case("id") {
                    names.insert(part_text(value));
                }
            }
        }
        Self(names)
    }

    /// Whether what an object has lost pointed to those. Of a list, every member has to.
    pub fn explains(&self, lost: &Value) -> bool {
        match lost {
            Value::List(members) => {
                !members.is_empty() && members.iter().all(|member| self.is_named_in(member))
            }
            other => self.is_named_in(other),
        }
    }

    fn is_named_in(&self, value: &Value) -> bool {
        match value {
            Value::List(items) => items.iter().any(|item| self.is_named_in(item)),
            Value::Dict(entries) => entries.values().any(|entry| self.is_named_in(entry)),
            single => self.0.contains(&part_text(single)),
        }
    }
}
